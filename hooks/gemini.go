package hooks

import (
	"strings"

	"github.com/tidwall/gjson"

	"git-receipts/internal/ledger"
	"git-receipts/internal/transcript"
)

func parseGemini(p gjson.Result) event {
	e := parseClaudeLike(p)
	e.tool.stamp = p.Get("timestamp").Str
	e.hookless = true // it sets core.hooksPath to nothing for every command
	switch {
	case e.moment == stop:
		e.turn, e.message = p.Get("prompt").Str, geminiMessage(p.Get("prompt_response").Str, e.transcript, e.mayBlock)
	case e.moment == afterTool && e.tool.kind == ledger.Shell:
		e.result = geminiResult(p.Get("tool_response"))
	case e.moment == afterTool:
		e.result.failed = p.Get("tool_response.error").IsObject()
	}
	return e
}

// geminiMessage picks the last message out of a response, which joins all that
// was said in the turn, even a message that was sent back.
func geminiMessage(response, transcriptPath string, firstStop bool) string {
	response = strings.TrimSpace(response)
	if last, err := transcript.LastMessage(transcriptPath); err == nil && last != "" && strings.HasSuffix(response, strings.TrimSpace(last)) {
		return last
	}
	if firstStop {
		return response
	}
	return response[strings.LastIndexByte(response, '\n')+1:]
}

// geminiResult reads the exit code from the text that the model gets. A command
// that exits 0 can end its output with a line that looks like the code's; the
// text that the user gets then ends with that line too.
func geminiResult(response gjson.Result) result {
	output := response.Get("returnDisplay").Str
	code, ok := transcript.GeminiExit(response.Get("llmContent").Str)
	lastLine := output[strings.LastIndexByte(output, '\n')+1:]
	imitated := code != 0 && strings.HasPrefix(lastLine, "Exit Code: ")
	return exited(code, ok && !imitated && !response.Get("error").IsObject(), output)
}

func geminiReply(e *event, a answer) reply {
	switch {
	case a.context == "":
		return plainReply(e, a)
	case e.moment == afterTool:
		return contextReply("AfterTool", a.context)
	}
	return contextReply("SessionStart", a.context)
}
