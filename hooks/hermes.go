package hooks

import (
	"cmp"
	"os"

	"github.com/tidwall/gjson"
)

// hermesTimedOut is the exit code that Hermes gives a command that it cut short.
const hermesTimedOut = 124

// parseHermes reads the payloads of Hermes's shell hooks, which our plugin
// sends too.
func parseHermes(p gjson.Result) event {
	extra := p.Get("extra")
	e := event{
		session: p.Get("session_id").Str, turn: extra.Get("turn_id").Str, model: extra.Get("model").Str, cwd: p.Get("cwd").Str,
		remote: cmp.Or(os.Getenv("TERMINAL_ENV"), "local") != "local",
		tool:   newTool(p.Get("tool_name").Str, extra.Get("tool_call_id").Str, p.Get("tool_input")),
	}
	switch p.Get("hook_event_name").Str {
	case "pre_llm_call":
		if extra.Get("is_first_turn").Bool() {
			e.moment = sessionStart
		}
	case "pre_tool_call":
		e.moment = beforeTool
	case "post_tool_call":
		if extra.Get("status").Str != "blocked" {
			e.moment, e.result = afterTool, hermesResult(unwrapped(extra.Get("result")))
		}
	case "pre_verify":
		e.moment, e.message, e.mayBlock = stop, extra.Get("final_response").Str, extra.Get("attempt").Int() == 0
	case "transform_llm_output", "post_llm_call":
		// Only this event can show a report, so it is no echo of pre_verify.
		e.moment, e.message, e.turn = stop, first(extra, "response_text", "assistant_response"), e.turn+" end"
	}
	return e
}

// hermesResult trusts the exit code only of a command that ran to its end.
// Hermes reports 0 for a launch in the background, and may move a command there
// unasked; its own errors have codes too.
func hermesResult(r gjson.Result) result {
	code, output, problem := r.Get("exit_code"), r.Get("output").Str, r.Get("error").Str != ""
	if problem || r.Get("pid").Exists() || r.Get("session_id").Exists() || code.Int() < 0 || code.Int() == hermesTimedOut {
		return result{failed: problem, output: output}
	}
	return exitedWith(code, output)
}
