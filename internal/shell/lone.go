package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Lone returns the verbatim text of the one command in line, and the directory
// that it runs in, if the line's exit code can only be that command's. That is
// a single simple command on one line, in the foreground, perhaps after a
// literal "cd DIR &&", with no pipe, redirection, chain, "!" or coproc.
func Lone(line, dir string) (text, where string, ok bool) {
	line = strings.TrimSpace(line)
	if len(line) > maxValue || strings.ContainsAny(line, "\n\r") {
		return "", "", false
	}
	stmts, err := statements(line, syntax.LangBash)
	if err != nil || len(stmts) != 1 || !plain(stmts[0]) {
		return "", "", false
	}
	stmt := stmts[0]
	if chain, isChain := stmt.Cmd.(*syntax.BinaryCmd); isChain && chain.Op == syntax.AndStmt {
		target := cdTarget(chain.X)
		if !Known(target) {
			return "", "", false
		}
		stmt, dir = chain.Y, Join(dir, target)
	}
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	if !isCall || !plain(stmt) || len(call.Args) == 0 {
		return "", "", false
	}
	return line[call.Pos().Offset():call.End().Offset()], dir, true
}

func plain(stmt *syntax.Stmt) bool {
	return !stmt.Negated && !stmt.Background && !stmt.Coprocess && len(stmt.Redirs) == 0
}

// cdTarget returns the directory of a literal "cd DIR", or Unknown.
func cdTarget(stmt *syntax.Stmt) string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || !plain(stmt) || len(call.Assigns) > 0 {
		return Unknown
	}
	args := literalWords(call.Args)
	if len(args) != 2 || args[0] != "cd" || strings.HasPrefix(args[1], "-") || strings.ContainsAny(args[1], "*?[") {
		return Unknown
	}
	return args[1]
}

// Split splits text into words by the shell's quoting rules. Nothing else is
// special: a word with an expansion in it is Unknown.
func Split(text string) []string {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(source(text)) {
		if err != nil {
			return append(literalWords(words), Unknown)
		}
		words = append(words, word)
	}
	return literalWords(words)
}

func literalWords(words []*syntax.Word) (fields []string) {
	w := walker{listings: maxListings}
	e := w.expander(&state{dirs: []string{Unknown}}, frame{})
	for _, word := range words {
		if expands(word.Parts) {
			fields = append(fields, Unknown)
		} else {
			fields = append(fields, e.fields([]*syntax.Word{word})...)
		}
	}
	return fields
}

func expands(parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			if expands(part.Parts) {
				return true
			}
		default:
			return true
		}
	}
	return false
}
