package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Limits that keep the work on any line bounded.
const (
	MaxLine      = 1 << 20   // bytes in a line
	maxFile      = 128 << 10 // bytes in a file that is followed
	maxValue     = 64 << 10  // bytes in a variable; more is unknown
	maxSteps     = 4096      // statements and commands; script files get as many again
	maxText      = 16 << 20  // bytes parsed and expanded
	maxDepth     = 128       // nested statements
	maxStack     = 8192      // calls on the stack while parsing
	maxFields    = 4096      // words in a command
	maxVars      = 512       // variables
	maxDirs      = 4         // directories that a command may be in
	maxUnrolled  = 64        // rounds of a for loop or xargs that are followed
	maxWildcards = 32        // braces and wildcards in a word
	maxPath      = 4096      // bytes in a path, or in a value that a pattern works on
	maxListings  = 256       // directories read for wildcards
)

// ErrTooComplex means that a line is past one of the limits on its size.
var ErrTooComplex = errors.New("the line is too long or too complex to follow")

// A Reply is what a caller of Trace knows about a command. The zero Reply is nothing.
type Reply struct {
	// Output is what the command prints, or "" if that is not known.
	Output string
	// Runs is a command that this one goes on to run, such as an alias's expansion.
	Runs []string
}

// Parse lists, in order, the commands that line may run when started in dir.
// Both sides of a condition are listed, and a command is listed again for each
// round of a loop and each directory that it may be in. With an error, Parse
// still returns the commands that it could follow.
func Parse(line, dir string) ([]Command, error) {
	return Trace(line, dir, func(Command) Reply { return Reply{} })
}

// Trace is Parse with help: it shows each command to visit before going on,
// and uses the reply to follow the rest of the line.
func Trace(line, dir string, visit func(Command) Reply) ([]Command, error) {
	if len(line) > MaxLine {
		return nil, ErrTooComplex
	}
	w := walker{visit: visit}
	w.script(line, &state{dirs: []string{dir}}, frame{})
	return w.commands, w.err
}

// A walker follows one line.
type walker struct {
	visit    func(Command) Reply
	commands []Command
	err      error

	written  map[string]string // content of the files that the line has written
	made     map[string]bool   // directories that the line has made
	line     budget
	files    budget // for script files, so that a long one cannot hide the rest of the line
	listings int
}

type budget struct{ steps, text int }

// A frame is the setting in which a statement runs.
type frame struct {
	stdin  input
	stdout *strings.Builder // nil unless captured
	script string
	depth  int

	loop, conditional, background, piped bool
}

// An input is standard input: text, or a file that is read only if it matters.
type input struct{ text, file string }

func (f frame) maybe() frame {
	f.conditional = true
	return f
}

func (f frame) print(s string) {
	if f.stdout == nil {
		return
	}
	if f.stdout.Len()+len(s) > MaxLine {
		s = Unknown
	}
	f.stdout.WriteString(s)
}

// spend charges work to the line's budget, and reports whether it may be done.
func (w *walker) spend(f frame, steps, text int) bool {
	b := &w.line
	if f.script != "" {
		b = &w.files
	}
	b.steps += steps
	b.text += text
	if b.steps > maxSteps || b.text > maxText || f.depth > maxDepth {
		w.fail(f, ErrTooComplex)
		return false
	}
	return true
}

// fail keeps the line's first error. Faults in a script file are not the line's.
func (w *walker) fail(f frame, err error) {
	if w.err == nil && f.script == "" {
		w.err = err
	}
}

// script follows text as shell code.
func (w *walker) script(text string, s *state, f frame) flow {
	if !w.spend(f, 1, 4*len(text)) {
		return either(s)
	}
	stmts, err := statements(text, syntax.LangBash)
	if err != nil {
		if zsh, zshErr := statements(text, syntax.LangZsh); zshErr == nil {
			stmts = zsh
		} else {
			w.fail(f, fmt.Errorf("shell syntax: %w", err))
		}
	}
	return w.list(stmts, s, f)
}

// statements parses text up to its first error, which is as far as a shell would run it.
func statements(text string, lang syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	// The parser may yield again after an error, so the loop must run to its end.
	for stmt, stmtErr := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(source(text)) {
		if err = cmp.Or(err, stmtErr); err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, err
}

// A shallowReader stops the parser, which recurses without limit, before deep
// nesting overflows the stack. The parser reads a kilobyte at a time.
type shallowReader struct{ io.Reader }

// source spares a short text, which cannot nest that deep, the cost of measuring the stack.
func source(text string) io.Reader {
	if len(text) <= 1<<10 {
		return strings.NewReader(text)
	}
	return shallowReader{strings.NewReader(text)}
}

func (r shallowReader) Read(p []byte) (int, error) {
	var caller [1]uintptr
	if runtime.Callers(maxStack, caller[:]) > 0 {
		return 0, ErrTooComplex
	}
	return r.Reader.Read(p)
}

// record lists a command once for each directory that it may run in.
func (w *walker) record(args, writes []string, s *state, f frame) (*state, Reply) {
	c := Command{
		Args: args, Env: s.environ(), Writes: writes, Stdin: f.stdin.text, Script: f.script,
		Loop: f.loop, Conditional: f.conditional || len(s.dirs) > 1, Background: f.background,
		Piped: f.piped, Captured: f.stdout != nil, step: s.past.next(), stdinFile: f.stdin.file, written: w.written,
	}
	var reply Reply
	for i, dir := range s.dirs {
		c.Dir, c.Writes = dir, nil
		for _, path := range writes {
			c.Writes = append(c.Writes, c.Path(path))
		}
		w.commands = append(w.commands, c)
		r := w.visit(c)
		if i > 0 && r.Output != reply.Output {
			r.Output = ""
		}
		if r.Runs == nil {
			r.Runs = reply.Runs
		}
		reply = r
	}
	return s.withPast(c.step), reply
}
