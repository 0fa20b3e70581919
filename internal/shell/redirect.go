package shell

import (
	"bytes"
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A redirection is where a statement's redirections lead.
type redirection struct {
	writes  []string // every file opened for writing
	stdout  string   // the one that takes standard output
	appends bool
}

// redirected follows a statement's command under its redirections.
func (w *walker) redirected(stmt *syntax.Stmt, s *state, f frame) flow {
	var to redirection
	inner := f
	for _, r := range stmt.Redirs {
		w.expander(s, f).redirect(r, &to, &inner.stdin)
	}
	if to.stdout != "" {
		inner.stdout = nil
		if !strings.HasPrefix(to.stdout, "/dev/") {
			inner.stdout = new(strings.Builder)
			defer func() { w.write(Join(s.dir(), to.stdout), inner.stdout.String(), to.appends) }()
		}
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return w.call(call, to.writes, s, inner)
	}
	if len(to.writes) > 0 {
		w.record(nil, to.writes, s, inner)
	}
	return w.command(stmt.Cmd, s, inner)
}

func (e *expander) redirect(r *syntax.Redirect, to *redirection, stdin *input) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		*stdin = input{text: e.document(r)}
		return
	case syntax.WordHdoc:
		*stdin = input{text: e.literal(r.Word) + "\n"}
		return
	}
	path := strings.Join(e.fields([]*syntax.Word{r.Word}), " ")
	switch {
	case r.Op == syntax.RdrIn:
		*stdin = input{file: Join(e.s.dir(), path)}
	case r.Op == syntax.DplIn, r.Op == syntax.DplOut && strings.Trim(path, "0123456789-") == "":
	default:
		to.writes = append(to.writes, path)
		if r.N == nil || r.N.Value == "1" {
			to.stdout, to.appends = path, r.Op == syntax.AppOut || r.Op == syntax.AppAll
		}
	}
}

// write remembers a file's new content, in case the line goes on to run it.
func (w *walker) write(path, content string, appends bool) {
	if old, ok := w.written[path]; appends && ok {
		content = old + content
	} else if appends {
		content = Unknown + "\n" + content
	}
	if len(content) > MaxLine {
		content = Unknown
	}
	if w.written == nil {
		w.written = map[string]string{}
	}
	w.written[path] = content
}

// ReadText returns the content of a small text file, or Unknown for anything
// else. It never opens a pipe or a device, which could block or be drained.
func ReadText(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxFile {
		return Unknown
	}
	data, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return Unknown
	}
	return string(data)
}
