package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// forClause follows the body once for each item, where they are few enough.
func (w *walker) forClause(cmd *syntax.ForClause, s *state, f frame) flow {
	loop, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		w.expander(s, f).substitutions(cmd.Loop)
		return w.repeat(nil, cmd.Do, s, f)
	}
	items := w.expander(s, f).fields(loop.Items)
	if !loop.InPos.IsValid() {
		items = []string{Unknown}
		if len(s.params) > 0 {
			items = s.params[1:]
		}
	}
	if len(items) > maxUnrolled || cmd.Select || len(items) == 1 && !Known(items[0]) {
		return w.repeat(nil, cmd.Do, s.set(loop.Name.Value, scalar(Unknown)), f)
	}
	return w.unroll(cmd.Do, items, s, f, func(s *state, item string) *state { return s.set(loop.Name.Value, scalar(item)) })
}

// whileClause follows "while read NAME" once for each line, where the input is known.
func (w *walker) whileClause(cmd *syntax.WhileClause, s *state, f frame) flow {
	if name := readsLine(cmd); name != "" {
		text := Command{Stdin: f.stdin.text, stdinFile: f.stdin.file, written: w.written}.Input()
		if lines := strings.FieldsFunc(text, isNewline); len(lines) > 0 && len(lines) <= maxUnrolled && text != Unknown {
			f.stdin = input{text: Unknown}
			return w.unroll(cmd.Do, lines, s, f, func(s *state, line string) *state { return s.set(name, scalar(strings.TrimSpace(line))) })
		}
	}
	return w.repeat(cmd.Cond, cmd.Do, s, f)
}

// readsLine returns the one variable that a loop's condition reads a line into, or "".
func readsLine(cmd *syntax.WhileClause) string {
	if cmd.Until || len(cmd.Cond) != 1 || !plain(cmd.Cond[0]) {
		return ""
	}
	call, ok := cmd.Cond[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) < 2 || len(call.Args) > 8 {
		return ""
	}
	if words := ParseOptions(literalWords(call.Args), "-d").Operands; len(words) == 2 && words[0] == "read" {
		return words[1]
	}
	return ""
}

// unroll follows a loop's body once for each item, which bind puts in place.
func (w *walker) unroll(body []*syntax.Stmt, items []string, s *state, f frame, bind func(*state, string) *state) flow {
	f.loop = true
	var after *state // any round may be the last
	for _, item := range items {
		s = cmp.Or(w.list(body, bind(s, item), f).end(), s)
		after = merge(after, s)
	}
	return either(cmp.Or(after, s))
}

// repeat follows a loop of unknown length twice, so that the second round
// shows what one round can do to the next.
func (w *walker) repeat(cond, body []*syntax.Stmt, s *state, f frame) flow {
	f.loop = true
	for range 2 {
		s = cmp.Or(w.list(cond, s, f).end(), s)
		s = merge(s, w.list(body, s, f.maybe()).end())
	}
	return either(s)
}
