package transcript

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"git-receipts/internal/shell"
)

// A format understands one agent's records.
type format interface {
	// calls tells r of the tool calls that a record begins or ends.
	calls(r *reader, record gjson.Result)
	// message returns the assistant's closing words if the record holds them.
	// decided is false for a record that is no part of the conversation, and
	// true, with no text, for a prompt or a tool call.
	message(record gjson.Result) (text string, decided bool)
}

// formatOf returns the format that a record belongs to, or nil.
func formatOf(record gjson.Result) format {
	switch kind := record.Get("type").Str; kind {
	case "assistant":
		return claude{}
	case "user":
		if record.Get("message").Exists() {
			return claude{}
		}
		return gemini{}
	case "gemini":
		return gemini{}
	case "event_msg", "response_item", "session_meta", "turn_context":
		return codex{}
	default:
		switch topic, _, _ := strings.Cut(kind, "."); topic {
		case "session", "user", "assistant", "tool":
			return copilot{}
		}
		return nil
	}
}

// first returns the first of the fields that value has.
func first(value gjson.Result, fields ...string) gjson.Result {
	for _, field := range fields {
		if found := value.Get(field); found.Exists() {
			return found
		}
	}
	return gjson.Result{}
}

// each visits the elements of an array without building a slice of them.
func each(array gjson.Result, visit func(gjson.Result)) {
	if !array.IsArray() {
		return
	}
	array.ForEach(func(_, element gjson.Result) bool {
		visit(element)
		return true
	})
}

// textOf reads content that is either a string or a list of parts with text.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	each(content, func(part gjson.Result) {
		if text := part.Get("text").Str; text != "" && !part.Get("thought").Bool() {
			parts = append(parts, text)
		}
	})
	return strings.Join(parts, "\n\n")
}

// timeOf reads an RFC 3339 time or a count of milliseconds; else it is zero.
func timeOf(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		return time.UnixMilli(value.Int())
	}
	t, err := time.Parse(time.RFC3339, value.Str)
	if err != nil {
		return time.Time{}
	}
	return t
}

// numberAfter reads a line that is a label followed by a number.
func numberAfter(line, label string) (int, bool) {
	digits, labelled := strings.CutPrefix(strings.TrimSpace(line), label)
	n, err := strconv.Atoi(digits)
	return n, labelled && err == nil
}

// cutLastLine splits off the last line that is not blank.
func cutLastLine(text string) (rest, line string) {
	text = strings.TrimSpace(text)
	i := strings.LastIndexByte(text, '\n') + 1
	return text[:i], text[i:]
}

// KindOf returns the kind of a tool that neither runs commands nor edits files,
// by any agent's name for it.
func KindOf(tool string) Kind {
	const lookers = "read readfile readmanyfiles view viewimage ls list listdir listdirectory glob grep grepfiles " +
		"grepsearch rg search searchfiles searchfilecontent lsp toolsearch webfetch websearch googlewebsearch " +
		"todowrite writetodos updateplan reportintent askuserquestion"
	if shell.Listed(lookers, strings.ToLower(strings.ReplaceAll(tool, "_", ""))) {
		return Look
	}
	return Other
}
