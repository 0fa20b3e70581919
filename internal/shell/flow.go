package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// list follows statements in order. On the line itself, those after an exit are
// listed too, so that a wrong guess about the exit cannot hide them.
func (w *walker) list(stmts []*syntax.Stmt, s *state, f frame) flow {
	last, exited := flow{ok: s}, false
	for _, stmt := range stmts {
		last = w.stmt(stmt, s, f)
		if end := last.end(); end != nil {
			s = end
		} else {
			exited = true
		}
		if exited && f.script != "" {
			break
		}
	}
	if exited {
		return flow{}
	}
	return last
}

func (w *walker) stmt(stmt *syntax.Stmt, s *state, f frame) flow {
	if !w.spend(f, 1, 0) {
		return either(s)
	}
	f.depth++
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		f.background = true
		w.redirected(stmt, s, f)
		return flow{ok: s}
	}
	after := w.redirected(stmt, s, f)
	if stmt.Negated {
		return flow{after.failed, after.ok}
	}
	return after
}

// command follows anything but a simple command.
func (w *walker) command(cmd syntax.Command, s *state, f frame) flow {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		f.depth-- // a long chain is not deep
		return w.binary(cmd, s, f)
	case *syntax.Block:
		return w.list(cmd.Stmts, s, f)
	case *syntax.Subshell:
		return either(s.resume(w.list(cmd.Stmts, s, f)))
	case *syntax.IfClause:
		return w.ifClause(cmd, s, f)
	case *syntax.CaseClause:
		return w.caseClause(cmd, s, f)
	case *syntax.ForClause:
		return w.forClause(cmd, s, f)
	case *syntax.WhileClause:
		return w.whileClause(cmd, s, f)
	case *syntax.TestClause:
		return compare(w.expander(s, f).comparison(cmd), s)
	case *syntax.DeclClause:
		return flow{ok: w.declare(cmd, s, f)}
	case *syntax.FuncDecl:
		if cmd.Name != nil && len(s.funcs) < maxVars {
			next := *s
			next.funcs = with(s.funcs, cmd.Name.Value, cmd.Body)
			return flow{ok: &next}
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return w.stmt(cmd.Stmt, s, f)
		}
	case *syntax.CoprocClause:
		f.background = true
		w.stmt(cmd.Stmt, s, f)
	case nil:
	default:
		w.expander(s, f).substitutions(cmd)
	}
	return either(s)
}

func (w *walker) binary(cmd *syntax.BinaryCmd, s *state, f frame) flow {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		f.piped = true
		writer := f
		writer.stdout = new(strings.Builder)
		s = s.resume(w.stmt(cmd.X, s, writer))
		f.stdin = input{text: writer.stdout.String()}
		return either(s.resume(w.stmt(cmd.Y, s, f)))
	}
	left := w.stmt(cmd.X, s, f)
	second := func(s *state, f frame) flow { return w.stmt(cmd.Y, s, f) }
	if cmd.Op == syntax.AndStmt {
		return branch(left.ok, s, f, second).merge(flow{failed: left.failed})
	}
	return branch(undone(left.failed, s), s, f, second).merge(flow{ok: left.ok})
}

// undone returns the state after a failure, without counting on what failed.
func undone(failed, before *state) *state {
	if failed == nil {
		return nil
	}
	return failed.withPast(before.past)
}

// branch follows code that runs only from state s. If s cannot be reached, code
// on the line itself is listed all the same, from fallback, and changes nothing.
func branch(s, fallback *state, f frame, code func(*state, frame) flow) flow {
	if s != nil {
		return code(s, f.maybe())
	}
	if f.stdout = nil; f.script == "" {
		code(fallback, f.maybe())
	}
	return flow{}
}

func (w *walker) ifClause(cmd *syntax.IfClause, s *state, f frame) flow {
	cond := w.list(cmd.Cond, s, f)
	then := branch(cond.ok, s, f, func(s *state, f frame) flow { return w.list(cmd.Then, s, f) })
	if cmd.Else == nil {
		return then.merge(flow{ok: cond.failed})
	}
	return then.merge(branch(undone(cond.failed, s), s, f, func(s *state, f frame) flow {
		return w.ifClause(cmd.Else, s, f)
	}))
}

func (w *walker) caseClause(cmd *syntax.CaseClause, s *state, f frame) flow {
	subject := w.expander(s, f).literal(cmd.Word)
	after, settled := flow{ok: s}, false
	for _, item := range cmd.Items {
		from := s
		if matches, known := matchAny(item.Patterns, subject); settled || known && !matches {
			from = nil
		} else if known && item.Op == syntax.Break {
			settled = true
		}
		if item.Op != syntax.Break {
			subject = Unknown // falls through
		}
		after = after.merge(branch(from, s, f, func(s *state, f frame) flow { return w.list(item.Stmts, s, f) }))
	}
	return after
}
