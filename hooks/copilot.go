package hooks

import (
	"os"
	"time"

	"github.com/tidwall/gjson"

	"git-receipts/internal/ledger"
	"git-receipts/internal/transcript"
)

// isCopilot recognises the payloads that Copilot sends to Claude Code's entries.
// COPILOT_CLI is no guide: a Claude Code that Copilot started inherits it.
func isCopilot(p gjson.Result) bool {
	return p.Get("sessionId").Exists() ||
		p.Get("timestamp").Exists() && !p.Get("tool_use_id").Exists() && !p.Get("permission_mode").Exists()
}

// parseCopilot reads Copilot's own payloads, which do not name their event, and
// its imitations of Claude Code's.
func parseCopilot(p gjson.Result) event {
	e := parseClaudeLike(p)
	if !p.Get("hook_event_name").Exists() {
		e.session, e.transcript = p.Get("sessionId").Str, p.Get("transcriptPath").Str
		e.tool = newTool(p.Get("toolName").Str, "", unwrapped(p.Get("toolArgs")))
		switch {
		case p.Get("toolResult").Exists(), e.tool.name != "" && p.Get("error").Exists():
			e.moment = afterTool
		case e.tool.name != "":
			e.moment = beforeTool
		case p.Get("stopReason").Exists():
			e.moment, e.mayBlock = stop, !p.Get("stop_hook_active").Bool()
		case p.Get("source").Exists():
			e.moment = sessionStart
		}
	}
	e.tool.stamp = p.Get("timestamp").String()
	if e.moment == afterTool {
		text := first(p, "toolResult.textResultForLlm", "tool_result.text_result_for_llm")
		code, ok := transcript.CopilotExit(text)
		e.result = exited(code, ok && e.tool.kind == ledger.Shell, text)
		e.result.failed = e.result.failed || first(p, "toolResult.resultType", "tool_result.result_type") != "success"
	}
	return e
}

func copilotReply(e *event, a answer) reply {
	switch {
	case a.refusal == "":
		return reply(nil).with("additionalContext", a.context).with("systemMessage", a.notice)
	case e.moment == stop:
		return plainReply(e, a)
	case e.via == "claude":
		return claudeReply(e, a)
	}
	return reply{"permissionDecision": "deny", "permissionDecisionReason": a.refusal}
}

// awaitTranscript gives a transcript a second to appear. Copilot writes its own
// in batches, so after a quick first turn there may be none yet.
func awaitTranscript(path string) {
	for range 50 {
		if _, err := os.Stat(path); !os.IsNotExist(err) {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}
