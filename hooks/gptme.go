package hooks

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-receipts/internal/ledger"
)

// parseGptme reads what our plugin sends: the hook's name, and the fields of
// gptme's ToolUse. A call with no event named is about to run.
func parseGptme(p gjson.Result) event {
	e := event{
		session: p.Get("session").Str, cwd: first(p, "cwd", "workspace"), tool: gptmeTool(p),
		model: p.Get("model").Str,
	}
	switch name := p.Get("event").Str; name {
	case "session.start":
		e.moment = sessionStart
	case "tool.execute.pre", "":
		if e.tool.name != "" {
			e.moment = beforeTool
		}
	case "tool.execute.post":
		e.moment, e.result = afterTool, gptmeResult(p.Get("result").Str)
	case "loop.continue", "session.end":
		e.moment, e.message = stop, p.Get("message").Str
		e.mayBlock = name == "loop.continue" && !p.Get("sent_back").Bool()
	}
	return e
}

// gptmeTool reads a call, which has either args and content or kwargs.
func gptmeTool(p gjson.Result) tool {
	t := newTool(p.Get("tool").Str, p.Get("call_id").Str, p.Get("kwargs"))
	t.workspace = new(p.Get("workspace").Str)
	if t.kind == ledger.Edit {
		var words []string // gptme splits a path at its spaces
		for _, arg := range p.Get("args").Array() {
			words = append(words, arg.Str)
		}
		if len(words) > 0 {
			t.target, t.paths = words[0], []string{strings.Join(words, " ")}
		}
		return t
	}
	t.target = cmp.Or(p.Get("content").Str, t.target)
	if t.kind == ledger.Shell {
		t.command, t.background = gptmeCommand(t.target)
	}
	return t
}

// gptmeCommand takes off what gptme reads itself: a prompt sign, and the word
// that sends a line to the background.
func gptmeCommand(content string) (command string, background bool) {
	lines := strings.Split(strings.TrimPrefix(strings.TrimSpace(content), "$ "), "\n")
	for i, line := range lines {
		if word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); strings.EqualFold(word, "bg") && rest != "" {
			lines[i], background = rest, true
		}
	}
	return strings.Join(lines, "\n"), background
}

// gptmeResult reads the shell tool's message. It starts by saying whether the
// command ran, and quotes the output, so a last line with a code is gptme's own.
func gptmeResult(message string) result {
	ran := strings.HasPrefix(message, "Ran command:") || strings.HasPrefix(message, "Ran allowlisted command:")
	trimmed := strings.TrimSpace(message)
	number, failed := strings.CutPrefix(trimmed[strings.LastIndexByte(trimmed, '\n')+1:], "Return code: ")
	if !failed {
		return exited(0, ran, message)
	}
	code, err := strconv.Atoi(number)
	return exited(code, ran && err == nil && code > 0, message)
}
