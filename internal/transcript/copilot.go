package transcript

import (
	"strings"

	"github.com/tidwall/gjson"
)

// copilot reads the event log of GitHub Copilot CLI.
type copilot struct{}

func (copilot) calls(r *reader, record gjson.Result) {
	data, at := record.Get("data"), timeOf(record.Get("timestamp"))
	switch record.Get("type").Str {
	case "session.start", "session.resume":
		r.dir = strings.Clone(data.Get("context.cwd").Str)
	case "tool.execution_start":
		call := copilotCall(data.Get("toolName").Str, data.Get("arguments"))
		call.Dir, call.Start = r.dir, at
		r.begin(data.Get("toolCallId").Str, call)
	case "tool.execution_complete":
		res := result{
			end:    at,
			output: first(data, "result.content", "error.message").Str,
			failed: data.Get("success").Type == gjson.False,
		}
		res.exited(CopilotExit(res.output))
		r.end(data.Get("toolCallId").Str, res)
	}
}

func copilotCall(tool string, args gjson.Result) Call {
	switch tool {
	case "bash":
		return Call{Kind: Shell, Command: args.Get("command").Str}
	case "create", "edit":
		return Call{Kind: Edit, Paths: []string{args.Get("path").Str}}
	case "apply_patch":
		return Call{Kind: Edit, Paths: PatchPaths(args.Str + args.Get("input").Str)}
	}
	return Call{Kind: KindOf(tool)}
}

func (copilot) message(record gjson.Result) (string, bool) {
	switch record.Get("type").Str {
	case "assistant.message":
		if record.Get("data.toolRequests.0").Exists() {
			return "", true
		}
		return record.Get("data.content").Str, true
	case "user.message", "assistant.turn_start", "tool.execution_start", "tool.execution_complete":
		return "", true
	}
	return "", false
}

// CopilotExit reads the exit code from the last line of a Copilot CLI shell
// result. A command that is still running has none.
func CopilotExit(result string) (code int, ok bool) {
	_, line := cutLastLine(result)
	inner, opened := strings.CutPrefix(line, "<shellId: ")
	inner, closed := strings.CutSuffix(inner, ">")
	if !opened || !closed {
		return 0, false
	}
	_, state, _ := strings.Cut(inner, " ")
	return numberAfter(state, "completed with exit code ")
}
