package config

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// source knows where each key of a TOML document stands.
type source struct {
	name  string
	data  []byte
	marks []mark // in the document's order
}

// mark is the place of a table's header, a key, or a string in a list, whose
// path then ends with the string.
type mark struct {
	path   []string
	offset int
	header bool
	value  unstable.Range // of a key's string
}

// scan maps a document that is known to parse.
func scan(name string, data []byte) *source {
	s := &source{name: name, data: data}
	var parser unstable.Parser
	var table []string
	for parser.Reset(data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			s.scanKey(table, node)
		} else {
			header := keyOf(nil, node)
			header.header, table = true, header.path
			s.marks = append(s.marks, header)
		}
	}
	return s
}

func keyOf(table []string, node *unstable.Node) mark {
	m := mark{path: slices.Clone(table)}
	for parts := node.Key(); parts.Next(); {
		m.path, m.offset = append(m.path, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
	}
	return m
}

func (s *source) scanKey(table []string, node *unstable.Node) {
	key, value := keyOf(table, node), node.Value()
	if value.Kind == unstable.String {
		key.value = value.Raw
	}
	s.marks = append(s.marks, key)
	for children := value.Children(); children.Next(); {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			s.scanKey(key.path, child)
		} else if child.Kind == unstable.String {
			s.marks = append(s.marks, mark{path: slices.Concat(key.path, []string{string(child.Data)}), offset: int(child.Raw.Offset)})
		}
	}
}

// first returns the first mark at or under path.
func (s *source) first(path ...string) (mark, bool) {
	for _, m := range s.marks {
		if len(m.path) >= len(path) && slices.Equal(m.path[:len(path)], path) {
			return m, true
		}
	}
	return mark{}, false
}

// keys returns the keys directly under path, in the document's order.
func (s *source) keys(path ...string) (keys []string) {
	seen := map[string]bool{}
	for _, m := range s.marks {
		if n := len(path); len(m.path) > n && slices.Equal(m.path[:n], path) && !seen[m.path[n]] {
			keys, seen[m.path[n]] = append(keys, m.path[n]), true
		}
	}
	return keys
}

func (s *source) errorf(path []string, format string, args ...any) error {
	m, _ := s.first(path...)
	return errorAt(s.name, lineAt(s.data, m.offset), fmt.Sprintf(format, args...))
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

func errorAt(name string, line int, message string) error {
	return hint.With(fmt.Errorf("%s:%d: %s", name, line, text.Line(message)), "correct that line, and commit the file if it is committed")
}
