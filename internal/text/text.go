// Package text keeps other people's text inert in terminals, CI logs,
// Markdown and shell commands, and words the small lists that messages need.
package text

import (
	"bytes"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one printable line. Control characters, direction
// overrides and invalid bytes appear as Go escapes, and no part of the result
// reads as a CI workflow command.
func Line(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if (r == utf8.RuneError && size == 1) || unsafeRune(r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[i : i+size])
		}
		i += size
	}
	line := strings.ReplaceAll(b.String(), "##[", `#\#[`)
	line = strings.ReplaceAll(line, "##vso[", `#\#vso[`)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

func unsafeRune(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Block is Line for text of several lines: it keeps line ends and tabs.
func Block(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// Markdown returns s as literal inline text, safe inside a table cell.
func Markdown(s string) string {
	var b strings.Builder
	for _, r := range Line(s) {
		if strings.ContainsRune("\\`*_[]<>|&~#!@:$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Quote returns word as a POSIX shell would need it typed.
func Quote(word string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=@%+,", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Command returns words as one shell command.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// WithoutColour drops the escape sequences that colour a program's output.
func WithoutColour(s string) string {
	parts := strings.Split(s, "\x1b[")
	for i := 1; i < len(parts); i++ {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(parts[i], "0123456789;:"), "m"); ok {
			parts[i] = rest
		} else {
			parts[i] = "\x1b[" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// Clip cuts s to at most limit runes, ending in an ellipsis if it was longer.
func Clip(s string, limit int) string {
	count, last := 0, 0
	for i := range s {
		if count == limit {
			return s[:last] + "…"
		}
		count, last = count+1, i
	}
	return s
}

// List joins up to limit items, each as a Line, and counts the rest.
func List(items []string, limit int) string {
	shown := make([]string, min(limit, len(items)))
	for i := range shown {
		shown[i] = Line(items[i])
	}
	list := strings.Join(shown, ", ")
	if rest := len(items) - len(shown); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return list
}

// Count words a number of things: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// TrimBOM drops the mark that some editors put before UTF-8 text.
func TrimBOM(data []byte) []byte {
	return bytes.TrimPrefix(data, []byte("\ufeff"))
}

// WithoutPassword returns s, or if it is a web address, s less its credentials.
func WithoutPassword(s string) string {
	address, err := url.Parse(s)
	if err != nil || address.User == nil || !strings.HasPrefix(address.Scheme, "http") {
		return s
	}
	address.User = nil
	return address.String()
}
