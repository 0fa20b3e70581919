package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// SetCheck sets a check's command in the file at path, making the file or the
// check if needed. Every other byte stays as it was.
func SetCheck(path, name, command string) error {
	if err := cmp.Or(ValidName(name), ValidCommand(command)); err != nil {
		return err
	}
	return edit(path, func(s *source) []byte { return s.set([]string{"checks", name}, "run", command) })
}

// SetSetup is SetCheck for the setup command of a check that exists.
func SetSetup(path, name, command string) error {
	return edit(path, func(s *source) []byte { return s.set([]string{"checks", name}, "setup", command) })
}

// SetSigners names the signers file in the file at path.
func SetSigners(path, signers string) error {
	return edit(path, func(s *source) []byte { return s.set([]string{"trust"}, "signers", signers) })
}

// RemoveCheck deletes a check's table from the file at path.
func RemoveCheck(path, name string) error {
	return edit(path, func(s *source) []byte { return s.remove([]string{"checks", name}) })
}

// edit saves change's result only if the file parses before and after.
func edit(path string, change func(*source) []byte) error {
	name := filepath.Base(path)
	data, err := files.Read(path, MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		data = fmt.Appendf(nil, "version = %d\n", Version)
	} else if err != nil {
		return err
	}
	if _, err := Parse(name, data); err != nil {
		return err
	}
	body := text.TrimBOM(data)
	edited := change(scan(name, body))
	if _, err := Parse(name, edited); err != nil || edited == nil {
		return hint.With(fmt.Errorf("cannot make this change in %s as it is laid out", name), "edit the file by hand")
	}
	return files.Write(path, slices.Concat(data[:len(data)-len(body)], edited), 0o666)
}

func (s *source) set(table []string, key, value string) []byte {
	if m, ok := s.first(append(table, key)...); ok {
		return slices.Concat(s.data[:m.value.Offset], []byte(quote(value)), s.data[m.value.Offset+m.value.Length:])
	}
	newline := "\n"
	if bytes.Contains(s.data, []byte("\r\n")) {
		newline = "\r\n"
	}
	added, at := key+" = "+quote(value)+newline, len(s.data)
	if m, ok := s.first(table...); ok && m.header {
		if run, ok := s.first(append(table, "run")...); ok {
			m.offset = int(run.value.Offset + run.value.Length)
		}
		at = s.lineEnd(m.offset)
	} else {
		added = newline + "[" + dotted(table) + "]" + newline + added
	}
	if at > 0 && s.data[at-1] != '\n' {
		added = newline + added
	}
	return slices.Concat(s.data[:at], []byte(added), s.data[at:])
}

// remove returns nil unless the table has a header of its own.
func (s *source) remove(table []string) []byte {
	at := slices.IndexFunc(s.marks, func(m mark) bool { return m.header && slices.Equal(m.path, table) })
	if at < 0 {
		return nil
	}
	start, end := s.lineStart(s.marks[at].offset), len(s.data)
	if next := slices.IndexFunc(s.marks[at+1:], func(m mark) bool { return m.header }); next >= 0 {
		end = s.lineStart(s.marks[at+1+next].offset)
		for bytes.HasPrefix(s.data[s.lineStart(end-1):], []byte("#")) { // the next table's comment
			end = s.lineStart(end - 1)
		}
	}
	return append(append([]byte{}, s.data[:start]...), s.data[end:]...)
}

func (s *source) lineStart(offset int) int { return bytes.LastIndexByte(s.data[:offset], '\n') + 1 }

func (s *source) lineEnd(offset int) int {
	line, _, found := bytes.Cut(s.data[offset:], []byte("\n"))
	if !found {
		return len(s.data)
	}
	return offset + len(line) + 1
}

func dotted(keys []string) string {
	parts := slices.Clone(keys)
	for i, key := range parts {
		if strings.ContainsFunc(key, func(r rune) bool { return r >= utf8.RuneSelf || strings.ContainsRune(".:/", r) }) {
			parts[i] = quote(key)
		}
	}
	return strings.Join(parts, ".")
}

// quote writes a TOML string, in single quotes where that spares escapes.
func quote(s string) string {
	if strings.ContainsAny(s, `"\`) && !strings.ContainsFunc(s, func(r rune) bool { return r == '\'' || unicode.IsControl(r) }) {
		return "'" + s + "'"
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
