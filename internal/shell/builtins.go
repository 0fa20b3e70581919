package shell

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// allExport is the variable that stands for "set -a". No line can name it.
const allExport = "set -a"

// builtin follows the commands that change the shell itself.
func (w *walker) builtin(args []string, s *state, f frame) (flow, bool) {
	name, args := args[0], args[1:]
	switch name {
	case "cd", "pushd", "popd":
		return w.changeDir(name, ParseOptions(args, "").Operands, s), true
	case "test":
		return compare(args, s), true
	case "[":
		return compare(args[:max(0, len(args)-1)], s), true
	case "exit":
		return flow{}, true
	case "eval":
		return w.script(strings.Join(ParseLeading(args, "").Operands, " "), s, f), true
	case "source", ".":
		if len(args) > 1 {
			return either(s.resume(w.file(Join(s.dir(), args[0]), s.withParams(args), f))), true
		} else if len(args) == 1 {
			return w.file(Join(s.dir(), args[0]), s, f), true
		}
	case "trap":
		if code := ParseLeading(args, "").Operands; len(code) > 1 {
			w.script(code[0], s, f.maybe())
		}
	case "alias":
		s = s.withAliases(args)
	case "set", "shift":
		s = s.withSettings(name, args)
	case "unset":
		for _, name := range ParseOptions(args, "").Operands {
			s = s.set(name, expand.Variable{})
		}
	case "read", "mapfile", "readarray", "getopts":
		for _, name := range args {
			if syntax.ValidName(name) && w.spend(f, 1, 0) {
				s = s.set(name, scalar(Unknown))
			}
		}
	default:
		return flow{}, false
	}
	return either(s), true
}

// changeDir follows cd, pushd and popd. They fail, and leave the shell where it
// was, only if the directory is not there.
func (w *walker) changeDir(name string, args []string, s *state) flow {
	target, pushed := s.get("HOME").Str, s.pushed
	switch {
	case name == "popd" && len(pushed) > 0 && len(args) == 0:
		target, pushed = pushed[len(pushed)-1], pushed[:len(pushed)-1]
	case name == "popd", name == "pushd" && len(args) == 0:
		target = Unknown
	case len(args) > 0 && args[0] == "-":
		target = s.get("OLDPWD").Str
	case len(args) > 0:
		target = args[0]
	}
	if name == "pushd" {
		pushed = append(slices.Clip(pushed), s.dir())
	}
	moved := s.set("OLDPWD", scalar(s.dir())).in(target)
	moved.pushed = pushed
	if slices.ContainsFunc(moved.dirs, w.missing) {
		return flow{ok: moved, failed: s}
	}
	return flow{ok: moved}
}

func (w *walker) missing(dir string) bool {
	if !Known(dir) || w.made[dir] {
		return false
	}
	info, err := os.Stat(dir)
	return err != nil || !info.IsDir()
}

func (s *state) withAliases(definitions []string) *state {
	next := *s
	for _, definition := range definitions {
		if name, text, ok := strings.Cut(definition, "="); ok && len(next.aliases) < maxUnrolled {
			next.aliases = with(next.aliases, name, text)
		}
	}
	return &next
}

// withSettings follows set and shift.
func (s *state) withSettings(name string, args []string) *state {
	if name == "shift" {
		n, err := strconv.Atoi(cmp.Or(strings.Join(args, " "), "1"))
		if err != nil || n < 0 || n >= len(s.params) {
			return s.withParams(nil)
		}
		return s.withParams(slices.Concat(s.params[:1], s.params[1+n:]))
	}
	opts := ParseLeading(args, "-o")
	if opts.Has("-a") || slices.Contains(opts.Values("-o"), "allexport") {
		s = s.set(allExport, scalar("on"))
	}
	if len(opts.Operands) > 0 && !strings.HasPrefix(opts.Operands[0], "+") {
		s = s.withParams(slices.Concat([]string{s.get("0").Str}, opts.Operands))
	}
	return s
}

// declare follows export, declare, local and their like.
func (w *walker) declare(cmd *syntax.DeclClause, s *state, f frame) *state {
	exported := cmd.Variant.Value == "export"
	for _, a := range cmd.Args {
		if !w.spend(f, 1, 0) {
			break
		}
		e := w.expander(s, f)
		var name string
		var value expand.Variable
		switch {
		case a.Name == nil:
			word := e.literal(a.Value)
			exported = exported || strings.HasPrefix(word, "-") && strings.Contains(word, "x")
			key, text, _ := strings.Cut(word, "=")
			name, value = key, scalar(text)
		case a.Naked:
			name, value = a.Name.Value, s.get(a.Name.Value)
		default:
			name, value = a.Name.Value, e.assigned(a)
		}
		if value.Exported = exported; syntax.ValidName(name) {
			s = s.set(name, value)
		}
	}
	return s
}
