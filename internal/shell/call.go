package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call follows a simple command as the shell sees it: assignments, then an
// alias, a function, a builtin or a program.
func (w *walker) call(call *syntax.CallExpr, writes []string, s *state, f frame) flow {
	args := w.expander(s, f).fields(call.Args)
	inner := s
	for _, a := range call.Assigns {
		if a.Name != nil {
			value := w.expander(inner, f).assigned(a)
			value.Exported = len(args) > 0 || s.vars[allExport].Str != ""
			inner = inner.set(a.Name.Value, value)
		}
	}
	if len(args) == 0 {
		if len(writes) > 0 {
			w.record(nil, writes, s, f)
		}
		return either(inner)
	}
	after, defined := w.defined(args, inner, f)
	if !defined {
		after = w.run(args, writes, inner, f)
	} else if len(writes) > 0 {
		w.record(nil, writes, s, f)
	}
	return flow{restore(after.ok, s, call.Assigns), restore(after.failed, s, call.Assigns)}
}

// restore undoes the assignments that held for one command only.
func restore(after, before *state, assigns []*syntax.Assign) *state {
	if after == nil || len(assigns) == 0 {
		return after
	}
	next := *after
	next.vars = maps.Clone(after.vars)
	for _, a := range assigns {
		if a.Name == nil {
			continue
		}
		delete(next.vars, a.Name.Value)
		if old, ok := before.vars[a.Name.Value]; ok && next.vars != nil {
			next.vars[a.Name.Value] = old
		}
	}
	return &next
}

// defined follows an alias or a function that the line has defined.
func (w *walker) defined(args []string, s *state, f frame) (flow, bool) {
	if text := s.aliases[args[0]]; text != "" {
		inner := *s
		inner.aliases = with(s.aliases, args[0], "")
		return either(s.resume(w.script(text+" "+Quote(args[1:]), &inner, f))), true
	}
	body := s.funcs[args[0]]
	if body == nil {
		return flow{}, false
	}
	params := slices.Concat([]string{s.get("0").Str}, args[1:])
	after := w.stmt(body, s.withParams(params), f)
	for _, end := range []**state{&after.ok, &after.failed} {
		if *end != nil {
			*end = (*end).withParams(s.params)
		}
	}
	return after, true
}

// run follows a builtin or a program, and whatever that runs in turn.
func (w *walker) run(args, writes []string, s *state, f frame) flow {
	if len(args) == 0 || !w.spend(f, 1, size(args)) {
		return either(s)
	}
	f.depth++
	if inner, env, ok := unwrap(args, s); ok {
		after := w.run(inner, writes, env, f)
		if args[0] == "command" || args[0] == "builtin" {
			return after
		}
		return either(s.resume(after))
	}
	s, reply := w.record(args, writes, s, f)
	if after, ok := w.builtin(args, s, f); ok {
		return after
	}
	if reply.Runs != nil {
		return either(s.resume(w.run(reply.Runs, nil, s, f)))
	}
	c := Command{Args: args, Dir: s.dir(), Stdin: f.stdin.text, stdinFile: f.stdin.file, written: w.written}
	if after, ok := w.launcher(c, reply, s, f); ok {
		return either(s.resume(after))
	}
	w.noteFiles(c)
	if reply.Output != "" {
		f.print(reply.Output)
	} else if f.stdout != nil {
		f.print(w.output(c))
	}
	return either(s)
}

// Quote returns shell code that expands to exactly these words.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
