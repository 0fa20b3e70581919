package extract

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The block structure of Markdown is read here, line by line, because hooks pay
// for a CommonMark library's set-up on every start, and because such parsers
// take quadratic time on nested lists and unclosed links.

type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
	row
)

// block is a line of prose in which the author speaks for itself.
type block struct {
	kind   blockKind
	text   string
	indent int
	header []string // for a row, the cells of its table's header
}

const (
	codeIndent = 4  // columns that make a line code, outside a list
	wrapWidth  = 55 // a shorter line was ended on purpose, not wrapped
	ticked     = "☑ "
	unticked   = "⬜ "
)

// blockReader splits a message into blocks, leaving out code and quotations.
type blockReader struct {
	blocks  []block
	closer  string   // what ends the fence or comment that is being skipped
	header  []string // of the current table
	wrapped []string // the lines of the last block, while more may follow
	inList  bool
	inQuote bool
}

func readBlocks(message string) []block {
	var r blockReader
	for line := range strings.Lines(withoutEnvelopes(strings.TrimPrefix(message, "\ufeff"))) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		margin := line[:len(line)-len(text)]
		r.line(text, len(margin)+(codeIndent-1)*strings.Count(margin, "\t"))
	}
	r.unwrap()
	return r.blocks
}

func (r *blockReader) line(text string, indent int) {
	if r.closer != "" {
		if closes(text, r.closer) {
			r.closer = ""
		}
		return
	}
	if r.continues(text) {
		r.wrapped = append(r.wrapped, text)
		return
	}
	r.unwrap()
	body, isItem := cutListMarker(text)
	r.closer = closerOf(body)
	r.inQuote = strings.HasPrefix(body, ">") || r.inQuote && startsLower(text)
	if !strings.Contains(text, "|") {
		r.header = nil
	}
	switch {
	case text == "" || r.closer != "" || r.inQuote || strings.HasPrefix(text, "<!--"):
	case indent >= codeIndent && !r.inList && !isItem:
	case strings.Trim(text, "|-:=*_ ") == "":
		r.rule(text)
	case r.header != nil:
		r.blocks = append(r.blocks, block{kind: row, text: text, indent: indent, header: r.header})
	case isItem:
		r.open(block{kind: item, text: body, indent: indent})
	case text[0] == '#' && strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
		r.open(block{kind: heading, text: strings.Trim(text, "# ")})
	default:
		r.open(block{text: text, indent: indent})
	}
}

func (r *blockReader) open(b block) {
	r.inList = b.kind == item || r.inList && b.indent > 0
	r.blocks = append(r.blocks, b)
	if b.kind != heading {
		r.wrapped = append(r.wrapped, b.text)
	}
}

// rule handles a line of dashes, which under a row of cells starts a table.
func (r *blockReader) rule(text string) {
	if last := len(r.blocks) - 1; last >= 0 && r.header == nil && strings.Contains(text, "|") {
		r.header = cells(r.blocks[last].text)
		r.blocks = r.blocks[:last]
	}
}

// continues reports whether text is the rest of a sentence that was wrapped.
func (r *blockReader) continues(text string) bool {
	if len(r.wrapped) == 0 {
		return false
	}
	previous := r.wrapped[len(r.wrapped)-1]
	end, _ := utf8.DecodeLastRuneInString(previous)
	_, isItem := cutListMarker(text)
	return len(previous) >= wrapWidth && (unicode.IsLetter(end) || end == ',') && !isItem &&
		(startsLower(text) || strings.HasPrefix(text, "`") && closerOf(text) == "")
}

func (r *blockReader) unwrap() {
	if len(r.wrapped) > 1 {
		r.blocks[len(r.blocks)-1].text = strings.Join(r.wrapped, " ")
	}
	r.wrapped = r.wrapped[:0]
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// closerOf returns what closes the fence or comment that text opens, if it opens one.
func closerOf(text string) string {
	if strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->") {
		return "-->"
	}
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

func closes(text, closer string) bool {
	if closer == "-->" {
		return strings.Contains(text, closer)
	}
	return strings.HasPrefix(text, closer) && strings.Trim(text, closer[:1]) == ""
}

// cutListMarker removes a bullet or number, and turns a task box into a mark.
func cutListMarker(text string) (body string, isItem bool) {
	marker, body, _ := strings.Cut(text, " ")
	switch rest := strings.TrimLeft(marker, "0123456789"); {
	case rest != marker && (rest == "." || rest == ")"):
	case slices.Contains([]string{"-", "*", "+", "•", "◦", "–"}, marker):
	default:
		body = text
	}
	body = strings.TrimSpace(body)
	switch box := body[:min(len(body), len("[x]"))]; box {
	case "[x]", "[X]":
		body = ticked + body[len(box):]
	case "[ ]", "[-]", "[~]":
		body = unticked + body[len(box):]
	}
	first, _ := utf8.DecodeRuneInString(body)
	return body, body != text || vocab().listed(string(first)).is(tick, cross)
}

// cells splits a table row.
func cells(text string) []string {
	parts := strings.Split(strings.Trim(strings.ReplaceAll(text, `\|`, "/"), "|"), "|")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

// withoutEnvelopes replaces each <<TAG>>...<<END>> block, which is written for a
// program, with the summary that it holds as JSON, if any.
func withoutEnvelopes(message string) string {
	var out strings.Builder
	for {
		before, after, ok := strings.Cut(message, "<<END>>")
		if !ok {
			return out.String() + message
		}
		prose, body := cutEnvelope(before)
		out.WriteString(prose + "\n\n")
		var fields map[string]any
		if json.Unmarshal([]byte(body), &fields) == nil {
			for _, key := range []string{"summary", "xulosa", "qisqa"} {
				summary, _ := fields[key].(string)
				out.WriteString(summary + "\n\n")
			}
		}
		message = after
	}
}

// cutEnvelope splits text around its first <<TAG>>.
func cutEnvelope(text string) (prose, body string) {
	for rest := text; ; {
		_, after, ok := strings.Cut(rest, "<<")
		if !ok {
			return text, ""
		}
		rest = strings.TrimLeft(after, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
		if body, ok := strings.CutPrefix(rest, ">>"); ok && rest != after {
			return text[:len(text)-len(after)-len("<<")], body
		}
	}
}
