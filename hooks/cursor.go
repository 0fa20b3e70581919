package hooks

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

func isCursor(p gjson.Result) bool { return p.Get("cursor_version").Exists() }

// parseCursor reads Cursor's payloads, under its own event names or, when it
// runs Claude Code's entries, under those.
func parseCursor(p gjson.Result) event {
	e := event{
		session: first(p, "conversation_id", "session_id"), turn: p.Get("generation_id").Str,
		model: p.Get("model").Str, cwd: first(p, "cwd", "workspace_roots.0"),
		// A command is reported by two events, of which one has no ID.
		tool: newTool(p.Get("tool_name").Str, "", unwrapped(p.Get("tool_input"))),
	}
	switch strings.ToLower(p.Get("hook_event_name").Str) {
	case "sessionstart":
		e.moment = sessionStart
	case "pretooluse":
		e.moment = beforeTool
	case "beforeshellexecution":
		e.moment, e.via, e.tool = beforeTool, "shell", newTool("Shell", "", p)
	case "posttooluse":
		output := unwrapped(p.Get("tool_output"))
		e.moment, e.result = afterTool, exitedWith(output.Get("exitCode"), first(output, "output", "stdout"))
	case "posttoolusefailure":
		e.moment, e.result = afterTool, result{failed: true, output: p.Get("error_message").Str}
	case "afteragentresponse":
		e.moment, e.message = said, p.Get("text").Str
	case "stop":
		e.moment = stop
		e.mayBlock = p.Get("loop_count").Int() == 0 && !p.Get("stop_hook_active").Bool() && cmp.Or(p.Get("status").Str, "completed") == "completed"
	}
	// The two events name the directory in different places.
	e.cwd, e.tool.workdir = e.dir(), ""
	e.tool.stamp = cmp.Or(p.Get("tool_use_id").Str, e.turn)
	return e
}

func cursorReply(e *event, a answer) reply {
	switch {
	case e.moment == stop:
		return reply(nil).with("followup_message", a.refusal)
	case a.refusal != "":
		return reply{"permission": "deny", "agent_message": a.refusal, "user_message": a.refusal}
	}
	return reply(nil).with("additional_context", a.context).with("user_message", a.notice)
}
