package shell

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A state is what is known of a shell between two commands. States are never
// changed in place, so branches share them freely. A nil state cannot be reached.
type state struct {
	dirs    []string // where the shell may be
	pushed  []string // pushd's stack
	vars    map[string]expand.Variable
	funcs   map[string]*syntax.Stmt
	aliases map[string]string
	params  []string // $0, $1 and so on; nil if unknown
	past    *step
}

// A flow is the state after a statement, by how it ended.
type flow struct{ ok, failed *state }

func either(s *state) flow { return flow{s, s} }

func (f flow) end() *state { return merge(f.ok, f.failed) }

func (f flow) merge(g flow) flow { return flow{merge(f.ok, g.ok), merge(f.failed, g.failed)} }

// merge returns what holds whether a or b came about.
func merge(a, b *state) *state {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	m := *a
	m.past = sharedSteps(a.past, b.past)
	m.dirs = possibleDirs(slices.Concat(a.dirs, b.dirs))
	m.vars = mergeVars(a.vars, b.vars)
	if !slices.Equal(a.pushed, b.pushed) {
		m.pushed = nil
	}
	if !slices.Equal(a.params, b.params) {
		m.params = nil
	}
	if len(b.funcs) > len(a.funcs) {
		m.funcs = b.funcs
	}
	return &m
}

func possibleDirs(all []string) []string {
	var dirs []string
	for _, dir := range all {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) > maxDirs {
		return append(dirs[:maxDirs-1], Unknown)
	}
	return dirs
}

func mergeVars(a, b map[string]expand.Variable) map[string]expand.Variable {
	merged := make(map[string]expand.Variable, len(a))
	maps.Copy(merged, a)
	maps.Copy(merged, b)
	for name, v := range merged {
		x, y := a[name], b[name]
		if x.Set != y.Set || x.Str != y.Str || !slices.Equal(x.List, y.List) {
			v = scalar(Unknown)
		}
		v.Exported = x.Exported || y.Exported
		merged[name] = v
	}
	return merged
}

func scalar(value string) expand.Variable {
	if len(value) > maxValue {
		value = Unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func array(values []string) expand.Variable {
	if size(values) > maxValue {
		return scalar(Unknown)
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, values...)}
}

func size(words []string) (n int) {
	for _, word := range words {
		n += len(word) + 1
	}
	return n
}

// with returns a copy of m in which key has the given value.
func with[V any](m map[string]V, key string, value V) map[string]V {
	next := make(map[string]V, len(m)+1)
	maps.Copy(next, m)
	next[key] = value
	return next
}

// set returns s with a variable set. A variable that was exported stays so.
func (s *state) set(name string, v expand.Variable) *state {
	old, exists := s.vars[name]
	if !exists && len(s.vars) >= maxVars {
		return s
	}
	v.Exported = v.Exported || old.Exported
	next := *s
	next.vars = with(s.vars, name, v)
	return &next
}

func (s *state) export(name string, v expand.Variable) *state {
	v.Exported = true
	return s.set(name, v)
}

func (s *state) withPast(past *step) *state {
	next := *s
	next.past = past
	return &next
}

func (s *state) withParams(params []string) *state {
	next := *s
	next.params = params
	return &next
}

// in returns s moved to dir, which may be relative.
func (s *state) in(dir string) *state {
	next := *s
	next.dirs = nil
	for _, from := range s.dirs {
		next.dirs = append(next.dirs, Join(from, dir))
	}
	next.dirs = possibleDirs(next.dirs)
	return &next
}

// child returns the state that a shell started from s begins in.
func (s *state) child(params []string) *state {
	vars := maps.Clone(s.vars)
	maps.DeleteFunc(vars, func(_ string, v expand.Variable) bool { return !v.Exported })
	return &state{dirs: s.dirs, vars: vars, params: params, past: s.past}
}

// resume returns s after a subshell that started from it has ended in inner.
func (s *state) resume(inner flow) *state {
	if end := inner.end(); end != nil {
		return s.withPast(end.past)
	}
	return s
}

// dir returns the working directory, if there is only one that it can be.
func (s *state) dir() string {
	if len(s.dirs) != 1 {
		return Unknown
	}
	return s.dirs[0]
}

func (s *state) environ() map[string]string {
	var env map[string]string
	for name, v := range s.vars {
		if v.Exported && v.Set {
			if env == nil {
				env = map[string]string{}
			}
			env[name] = v.String()
		}
	}
	return env
}

// get returns a variable. One that the line has not set is unknown, since the
// shell that will run the line need not share our environment, except for the
// few that a user's processes all agree on.
func (s *state) get(name string) expand.Variable {
	if v, ok := s.vars[name]; ok {
		return v
	}
	switch name {
	case "IFS":
		return expand.Variable{}
	case "PWD":
		return scalar(s.dir())
	case "HOME", "USER", "TMPDIR", "XDG_CONFIG_HOME":
		if value := os.Getenv(name); value != "" {
			return scalar(value)
		}
	}
	if len(s.params) > 0 {
		return s.param(name)
	}
	return scalar(Unknown)
}

func (s *state) param(name string) expand.Variable {
	switch name {
	case "@", "*":
		return array(s.params[1:])
	case "#":
		return scalar(strconv.Itoa(len(s.params) - 1))
	case "BASH_SOURCE":
		return array(s.params[:1])
	}
	n, err := strconv.Atoi(name)
	switch {
	case err != nil || strings.HasPrefix(name, "-"):
		return scalar(Unknown)
	case n >= len(s.params):
		return expand.Variable{}
	}
	return scalar(s.params[n])
}
