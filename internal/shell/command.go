// Package shell works out what a shell line would do, without running any of it.
package shell

import (
	"path/filepath"
	"strings"
)

// Unknown stands, inside any string of a Command, for text that only running
// the line would reveal. The text around it is still exact.
const Unknown = "\uFFFC"

// Known reports whether all of s is known.
func Known(s string) bool { return !strings.Contains(s, Unknown) }

// A Command is one simple command that a line may run.
type Command struct {
	// Args is the expanded command, less wrappers such as env and timeout.
	// It is empty for a bare redirection.
	Args []string
	// Dir is the working directory.
	Dir string
	// Env holds the environment variables that the line itself sets.
	Env map[string]string
	// Writes lists the files that redirections open for writing.
	Writes []string
	// Stdin is what a pipe, here-document or here-string feeds the command.
	Stdin string
	// Script is the file on disk that holds the command, or "" when the line does.
	Script string

	Loop        bool // may run more than once
	Conditional bool // runs only if an earlier command ends a certain way
	Background  bool // the shell does not wait for it
	Piped       bool // part of a pipeline
	Captured    bool // a pipe, substitution or file takes its output

	step      *step
	stdinFile string
	written   map[string]string
}

// Name returns the program's name without its directory.
func (c Command) Name() string {
	if len(c.Args) == 0 {
		return ""
	}
	return c.Args[0][strings.LastIndexByte(c.Args[0], '/')+1:]
}

// Path returns the file that word names when c is given it.
func (c Command) Path(word string) string { return Join(c.Dir, word) }

// Read returns the content of the text file that word names, which the line
// itself may have written, or Unknown.
func (c Command) Read(word string) string {
	if content, ok := c.written[c.Path(word)]; ok {
		return content
	}
	return ReadText(c.Path(word))
}

// Input returns the command's standard input, reading the file that it comes from, if any.
func (c Command) Input() string {
	if c.stdinFile != "" {
		return c.Read(c.stdinFile)
	}
	return c.Stdin
}

// After reports whether earlier has always run by the time that c does.
func (c Command) After(earlier Command) bool {
	return c.step != earlier.step && sharedSteps(c.step, earlier.step) == earlier.step
}

// Join resolves path against dir. The result is unknown if a part that it rests on is.
func Join(dir, path string) string {
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, Unknown) {
		path = dir + "/" + path
	}
	if len(path) > maxPath {
		return Unknown
	}
	if clean := filepath.Clean(path); Known(path) || !Known(clean) {
		return clean
	}
	return Unknown
}

// A step is a command that has run, linked to those that must have run before it.
type step struct {
	prev  *step
	depth int
}

func (s *step) next() *step {
	if s == nil {
		return &step{}
	}
	return &step{prev: s, depth: s.depth + 1}
}

// sharedSteps returns the part of the past that a and b have in common.
func sharedSteps(a, b *step) *step {
	for a != b {
		switch {
		case a == nil || b == nil:
			return nil
		case a.depth > b.depth:
			a = a.prev
		default:
			b = b.prev
		}
	}
	return a
}
