package shell

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// output returns what c prints, for the few commands where that is plain to see.
func (w *walker) output(c Command) string {
	args := c.Args[1:]
	switch c.Name() {
	case "true", "false", ":", "sleep":
		return ""
	case "echo":
		return echo(args)
	case "printf":
		return printf(args)
	case "pwd":
		return c.Dir + "\n"
	case "cat":
		return cat(c)
	case "ls":
		return ls(c)
	case "tee":
		return c.Input()
	case "mktemp":
		path := filepath.Join(os.TempDir(), "mktemp."+strconv.Itoa(len(w.commands)))
		w.makeDir(path)
		return path + "\n"
	}
	operands := ParseOptions(args, "").Operands
	if len(operands) != 1 || !Known(operands[0]) {
		return Unknown
	}
	switch c.Name() {
	case "which", "command":
		return operands[0] + "\n"
	case "dirname":
		return filepath.Dir(operands[0]) + "\n"
	case "basename":
		return filepath.Base(operands[0]) + "\n"
	case "realpath":
		return c.Path(operands[0]) + "\n"
	}
	return Unknown
}

func echo(args []string) string {
	end, escapes := "\n", false
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(args[0], "e")
		args = args[1:]
	}
	if escapes {
		return printf([]string{"%b", strings.Join(args, " ")}) + end
	}
	return strings.Join(args, " ") + end
}

func printf(args []string) string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 || padded(args[0]) {
		return Unknown
	}
	var out strings.Builder
	for format, rest := args[0], args[1:]; out.Len() <= MaxLine; {
		text, used, err := expand.Format(&expand.Config{}, format, rest)
		if err != nil {
			break
		}
		out.WriteString(text)
		if rest = rest[used:]; used == 0 || len(rest) == 0 {
			return out.String()
		}
	}
	return Unknown
}

// padded reports whether a format has a field width, which can be of any size.
func padded(format string) bool {
	for _, verb := range strings.Split(format, "%")[1:] {
		if verb != "" && strings.ContainsRune("0123456789+- ", rune(verb[0])) {
			return true
		}
	}
	return false
}

// ls knows the listing of named files, but leaves directories unread.
func ls(c Command) string {
	opts := ParseOptions(c.Args[1:], "")
	if len(opts.Operands) == 0 || len(opts.Operands) > maxUnrolled || opts.Has("-l") {
		return Unknown
	}
	for i, name := range opts.Operands {
		if info, err := os.Stat(c.Path(name)); err != nil || info.IsDir() && !opts.Has("-d") {
			opts.Operands[i] = Unknown
		}
	}
	return strings.Join(opts.Operands, "\n") + "\n"
}

func cat(c Command) string {
	opts := ParseOptions(c.Args[1:], "")
	switch {
	case len(opts.Flags) > 0 || len(opts.Operands) > 1:
		return Unknown
	case len(opts.Operands) == 0 || opts.Operands[0] == "-":
		return c.Input()
	}
	return c.Read(opts.Operands[0])
}

// noteFiles remembers the files and directories that a program makes, for
// later commands that run or enter them.
func (w *walker) noteFiles(c Command) {
	switch c.Name() {
	case "tee":
		opts := ParseOptions(c.Args[1:], "")
		for _, path := range opts.Operands {
			w.write(c.Path(path), c.Stdin, opts.Has("-a", "--append"))
		}
	case "mkdir":
		for _, path := range ParseOptions(c.Args[1:], "-m").Operands {
			w.makeDir(c.Path(path))
		}
	case "git":
		if g, _ := c.Git(); g.Sub == "init" || g.Sub == "clone" {
			w.makeDir(g.NewRepo())
		}
	}
}

func (w *walker) makeDir(dir string) {
	if w.made == nil {
		w.made = map[string]bool{}
	}
	w.made[dir] = true
}
