package hooks

import (
	"github.com/tidwall/gjson"

	"git-receipts/internal/transcript"
)

// parseClaudeLike reads the fields of Claude Code's protocol that other agents
// have adopted.
func parseClaudeLike(p gjson.Result) event {
	e := event{session: p.Get("session_id").Str, model: p.Get("model").Str, cwd: p.Get("cwd").Str}
	switch p.Get("hook_event_name").Str {
	case "SessionStart":
		e.moment = sessionStart
	case "PreToolUse", "BeforeTool":
		e.moment = beforeTool
	case "PostToolUse", "PostToolUseFailure", "AfterTool":
		e.moment = afterTool
	case "Stop", "SubagentStop", "AfterAgent":
		e.moment, e.mayBlock = stop, !p.Get("stop_hook_active").Bool()
		e.turn = first(p, "prompt_id", "turn_id") + p.Get("agent_id").Str
		e.message, e.transcript = p.Get("last_assistant_message").Str, first(p, "agent_transcript_path", "transcript_path")
	}
	if e.moment == beforeTool || e.moment == afterTool {
		e.tool = newTool(p.Get("tool_name").Str, p.Get("tool_use_id").Str, p.Get("tool_input"))
	}
	return e
}

func parseClaude(p gjson.Result) event {
	e := parseClaudeLike(p)
	if e.moment == afterTool {
		e.result = claudeResult(p, e.tool.command != "")
	}
	return e
}

// claudeResult works out the exit code, for which Claude Code has no field. Its
// success event also fires for a command that was moved to the background, and
// for exit codes that it has chosen to interpret, such as grep's 1.
func claudeResult(p gjson.Result, isCommand bool) result {
	if p.Get("hook_event_name").Str == "PostToolUseFailure" {
		text := p.Get("error").Str
		code, ok := transcript.ClaudeExit(text)
		r := exited(code, ok && code != 0 && isCommand && !p.Get("is_interrupt").Bool(), text)
		r.failed = true
		return r
	}
	response := p.Get("tool_response")
	proven := isCommand && response.Get("interrupted").Type == gjson.False
	for _, doubt := range []string{"backgroundTaskId", "timedOutAfterMs", "returnCodeInterpretation", "exitMeaning"} {
		proven = proven && response.Get(doubt).Type == gjson.Null
	}
	return exited(0, proven, response.Get("stdout").Str+response.Get("stderr").Str)
}

// claudeReply serves Codex too, where one unknown member would void a denial.
func claudeReply(e *event, a answer) reply {
	var r reply
	switch {
	case a.context != "":
		r = contextReply("SessionStart", a.context)
	case a.refusal != "" && e.moment == beforeTool:
		r = reply{"hookSpecificOutput": reply{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": a.refusal}}
	default:
		return plainReply(e, a)
	}
	return r.with("systemMessage", a.notice)
}

func contextReply(eventName, context string) reply {
	return reply{"hookSpecificOutput": reply{"hookEventName": eventName, "additionalContext": context}}
}
