package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// launcher follows the programs that run other commands: shells, scripts,
// xargs, find and one-liners in other languages.
func (w *walker) launcher(c Command, reply Reply, s *state, f frame) (flow, bool) {
	switch name := c.Name(); {
	case isShell(name):
		return w.shell(c, s, f), true
	case name == "xargs":
		return w.each(xargs(c.Args[1:], c.Input()), s, f), true
	case name == "parallel":
		return w.each(parallel(c.Args[1:], c.Input()), s, f), true
	case name == "find":
		found := cmp.Or(reply.Output, Unknown+"\n")
		f.print(found)
		return w.each(ParseFind(c.Args[1:]).commands(strings.FieldsFunc(found, isNewline)), s, f), true
	case name == "at" || name == "batch":
		return w.file("/dev/stdin", s.child(nil), f), true
	case name == "tmux":
		return w.each(tmux(c.Args[1:]), s, f), true
	case name == "git" || name == "gh" || strings.HasPrefix(name, "git-"):
		return flow{}, false
	case strings.Contains(c.Args[0], "/"):
		path := c.Path(c.Args[0])
		if text := c.Read(path); isShellScript(text) {
			return w.fileText(path, text, s.child(c.Args), f), true
		}
	}
	if spawned := c.Program().commands(); len(spawned) > 0 {
		return w.each(spawned, s, f), true
	}
	if inner := embedded(c); inner != nil {
		return w.run(inner, nil, s, f), true
	}
	return flow{}, false
}

// tmux returns the shell code that tmux starts in a pane or types into one.
func tmux(args []string) [][]string {
	opts := ParseOptions(args, "-t -s -n -c -L -S -x -y")
	if !Listed("new new-session new-window neww split-window splitw send send-keys run run-shell", opts.Operand(0)) {
		return nil
	}
	words := slices.DeleteFunc(opts.Operands[1:], func(word string) bool { return word == "Enter" || word == "C-m" })
	return [][]string{{"sh", "-c", strings.Join(words, " ")}}
}

func isShell(name string) bool { return Listed("sh bash zsh dash ksh ash mksh fish", name) }

func isNewline(r rune) bool { return r == '\n' || r == 0 }

// isShellScript reports whether running a file with this text starts a shell.
func isShellScript(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	interpreter, ok := strings.CutPrefix(first, "#!")
	if !ok {
		return text != Unknown
	}
	return slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return isShell(Command{Args: []string{word}}.Name())
	})
}

// shell follows a shell's -c text, script file or standard input.
func (w *walker) shell(c Command, s *state, f frame) flow {
	args := slices.Clone(c.Args[1:])
	for i, arg := range args {
		if arg == "+o" || arg == "+O" || arg == "+e" || arg == "+x" || arg == "+u" {
			args[i] = "-" + arg[1:]
		}
	}
	opts := ParseLeading(args, "-o -O --rcfile --init-file")
	params := opts.Operands
	switch {
	case opts.Has("-n", "--version", "--help"):
		return either(s)
	case opts.Has("-c") && len(params) > 0:
		code := params[0]
		if params = params[1:]; len(params) == 0 {
			params = c.Args[:1]
		}
		return w.script(code, s.child(params), f)
	case len(params) > 0 && !opts.Has("-s") && params[0] != "-":
		return w.file(c.Path(params[0]), s.child(params), f)
	}
	return w.file("/dev/stdin", s.child(slices.Concat(c.Args[:1], params)), f)
}

// file follows the shell code in a file.
func (w *walker) file(path string, s *state, f frame) flow {
	if path == "/dev/stdin" {
		in := f.stdin
		if f.stdin = (input{}); in.file == "" {
			return w.script(in.text, s, f)
		}
		path = in.file
	}
	return w.fileText(path, Command{written: w.written}.Read(path), s, f)
}

func (w *walker) fileText(path, text string, s *state, f frame) flow {
	if text == Unknown {
		f.print(Unknown)
		return either(s)
	}
	if _, typed := w.written[path]; !typed {
		f.script = path
	}
	return w.script(text, s, f)
}

// each follows the commands that one program starts.
func (w *walker) each(commands [][]string, s *state, f frame) flow {
	f.loop, f.stdin = true, input{}
	for _, args := range commands {
		s = s.resume(w.run(args, nil, s, f))
	}
	return either(s)
}

// xargs returns the commands that xargs runs on the given input.
func xargs(args []string, stdin string) [][]string {
	opts := ParseLeading(args, "-I -J -n --max-args -P --max-procs -L -d --delimiter -a --arg-file -s -E")
	command := opts.Operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	if opts.Has("-a", "--arg-file") {
		stdin = Unknown
	}
	mark := opts.Value("-I", "-J", "--replace")
	if mark == "" && opts.Has("-i", "--replace") {
		mark = "{}"
	}
	if mark != "" {
		return substitute(command, mark, strings.FieldsFunc(stdin, isNewline))
	}
	items := strings.Fields(strings.ReplaceAll(stdin, "\x00", " "))
	if n, _ := strconv.Atoi(opts.Value("-n", "--max-args", "-L")); n == 1 {
		return substitute(append(slices.Clip(command), "\x00"), "\x00", items)
	}
	return [][]string{slices.Concat(command, items)}
}

// parallel returns the commands that GNU parallel runs.
func parallel(args []string, stdin string) [][]string {
	command, items := ParseLeading(args, "-j --jobs").Operands, strings.FieldsFunc(stdin, isNewline)
	if i := slices.Index(command, ":::"); i >= 0 {
		command, items = command[:i], command[i+1:]
	}
	code := strings.Join(command, " ")
	if !strings.Contains(code, "{}") {
		code += " {}"
	}
	return substitute([]string{"sh", "-c", code}, "{}", items)
}

// substitute returns command once for each item, with the item in place of mark.
func substitute(command []string, mark string, items []string) [][]string {
	marks := strings.Count(strings.Join(command, " "), mark)
	if len(items) > maxUnrolled || marks*size(items) > MaxLine {
		items = []string{Unknown}
	}
	commands := make([][]string, len(items))
	for i, item := range items {
		for _, arg := range command {
			commands[i] = append(commands[i], strings.ReplaceAll(arg, mark, item))
		}
	}
	return commands
}
