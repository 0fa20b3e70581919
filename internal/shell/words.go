package shell

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// An expander expands the words of one command. It is that command's expand.Environ.
type expander struct {
	w *walker
	s *state
	f frame
}

func (w *walker) expander(s *state, f frame) *expander { return &expander{w, s, f} }

func (e *expander) Get(name string) expand.Variable {
	v := e.s.get(name)
	if !e.w.spend(e.f, 0, len(v.Str)+size(v.List)) {
		return scalar(Unknown)
	}
	return v
}

func (e *expander) Each(func(string, expand.Variable) bool) {}

func (e *expander) config() *expand.Config {
	return &expand.Config{Env: e, CmdSubst: e.cmdSubst, ProcSubst: e.procSubst, ReadDir2: e.readDir}
}

// fields expands words into a command's arguments.
func (e *expander) fields(words []*syntax.Word) []string {
	fields := make([]string, 0, len(words))
	for _, word := range words {
		if lit := word.Lit(); lit != "" && !strings.ContainsAny(lit, `\~*?[{`) {
			fields = append(fields, lit)
			continue
		}
		complete := !e.unwieldy(word) && e.attempt(word, func(word *syntax.Word) error {
			for field, err := range expand.FieldsSeq(e.config(), word) {
				if err != nil || len(fields) >= maxFields || !e.w.spend(e.f, 0, len(field)+256) {
					return ErrTooComplex
				}
				fields = append(fields, field)
			}
			return nil
		})
		if !complete {
			fields = append(fields, Unknown)
		}
	}
	return fields
}

// unwieldy reports whether a word has more braces or wildcards than can be
// expanded quickly. If so, it follows the commands inside the word.
func (e *expander) unwieldy(word *syntax.Word) bool {
	marks := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			marks += strings.Count(lit.Value, "{") + strings.Count(lit.Value, "*") + strings.Count(lit.Value, "[")
		}
	}
	if marks > maxWildcards {
		e.substitutions(word)
	}
	return marks > maxWildcards
}

// literal expands a word that is neither split nor matched against files.
func (e *expander) literal(word *syntax.Word) string {
	return e.text(word, func(cfg *expand.Config, word *syntax.Word) (string, error) {
		for i, part := range word.Parts {
			if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, `\`) { // expand.Literal keeps these
				word.Parts[i] = &syntax.SglQuoted{Value: strings.NewReplacer(`\\`, `\`, `\`, "").Replace(lit.Value)}
			}
		}
		return expand.Literal(cfg, word)
	})
}

func (e *expander) text(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) (text string) {
	if word == nil {
		return ""
	}
	if !e.attempt(word, func(word *syntax.Word) (err error) {
		text, err = how(e.config(), word)
		return err
	}) {
		return Unknown
	}
	return text
}

// document expands the body of a here-document.
func (e *expander) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		body := r.Hdoc.Lit() // a quoted delimiter turns expansion off
		if !e.w.spend(e.f, 0, len(body)) {
			return Unknown
		}
		return body
	}
	return e.text(r.Hdoc, expand.Document)
}

// attempt expands word by way of do, and reports whether that worked. The
// expand package panics on the forms that it does not implement.
func (e *expander) attempt(word *syntax.Word, do func(*syntax.Word) error) (ok bool) {
	if !e.w.spend(e.f, 0, 1+max(0, int(word.End().Offset())-int(word.Pos().Offset()))) {
		return false
	}
	word = &syntax.Word{Parts: e.simplify(word.Parts)}
	defer func() { ok = recover() == nil && ok }()
	return do(word) == nil
}

// simplify replaces with Unknown the parts whose expansion would pass off a
// guess as known, or could grow without bound.
func (e *expander) simplify(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if quoted, ok := part.(*syntax.DblQuoted); ok {
			parts[i] = &syntax.DblQuoted{Parts: e.simplify(quoted.Parts)}
		} else if e.opaque(part) {
			e.substitutions(part)
			parts[i] = &syntax.Lit{Value: Unknown}
		}
	}
	return parts
}

func (e *expander) opaque(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.ArithmExp, *syntax.ExtGlob:
		return true
	case *syntax.ParamExp:
		if part.Param == nil || part.Excl || part.Length || part.Slice != nil || part.Flags != nil {
			return true
		}
		if index, ok := part.Index.(*syntax.Word); part.Index != nil && (!ok || len(index.Lit()) != 1 || syntax.ValidName(index.Lit())) {
			return true
		}
		if v := e.s.get(part.Param.Value); (part.Repl != nil || part.Exp != nil) && len(v.Str)+size(v.List) > maxPath {
			return true
		}
		if part.Repl != nil {
			return !short(part.Repl.Orig) || !short(part.Repl.With)
		}
		return part.Exp != nil && !short(part.Exp.Word)
	}
	return false
}

// short reports whether word is absent or a brief literal.
func short(word *syntax.Word) bool {
	return word == nil || word.Lit() != "" && len(word.Lit()) <= 64
}

// substitutions follows the commands inside node, whose value does not matter.
func (e *expander) substitutions(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			e.output(node.Stmts)
		case *syntax.ProcSubst:
			e.output(node.Stmts)
		default:
			return e.w.spend(e.f, 0, 256)
		}
		return false
	})
}

// output follows stmts in a subshell and returns what they print.
func (e *expander) output(stmts []*syntax.Stmt) string {
	f := e.f
	f.stdout = new(strings.Builder)
	e.w.list(stmts, e.s, f)
	if !e.w.spend(f, 0, f.stdout.Len()) || len(stmts) == 1 && stmts[0].Cmd == nil {
		return Unknown
	}
	return f.stdout.String()
}

func (e *expander) cmdSubst(out io.Writer, subst *syntax.CmdSubst) error {
	_, err := io.WriteString(out, e.output(subst.Stmts))
	return err
}

func (e *expander) procSubst(subst *syntax.ProcSubst) (string, error) {
	content := e.output(subst.Stmts)
	path := "/dev/fd/" + strconv.Itoa(63+len(e.w.written))
	e.w.write(path, content, false)
	return path, nil
}

func (e *expander) readDir(dir string) ([]fs.DirEntry, error) {
	if e.w.listings++; e.w.listings > maxListings {
		return nil, nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	return os.ReadDir(dir)
}

// assigned returns the value that an assignment gives its variable.
func (e *expander) assigned(a *syntax.Assign) expand.Variable {
	switch {
	case a.Index != nil:
		e.substitutions(a)
		return scalar(Unknown)
	case a.Array != nil:
		var items []string
		if old := e.Get(a.Name.Value); a.Append && old.Kind == expand.Indexed {
			items = slices.Clone(old.List)
		} else if a.Append {
			items = []string{old.Str}
		}
		for _, elem := range a.Array.Elems {
			if elem.Value != nil {
				items = append(items, e.fields([]*syntax.Word{elem.Value})...)
			}
		}
		return array(items)
	case a.Append:
		return scalar(e.Get(a.Name.Value).String() + e.literal(a.Value))
	}
	return scalar(e.literal(a.Value))
}
