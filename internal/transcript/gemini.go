package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// gemini reads Gemini CLI's chats, where a message is written again, whole,
// each time that one of its tool calls moves on.
type gemini struct{}

func (gemini) calls(r *reader, record gjson.Result) {
	each(record.Get("toolCalls"), func(tool gjson.Result) {
		id := tool.Get("id").Str
		if id != "" && slices.Contains(r.ended, id) {
			return
		}
		call := geminiCall(tool.Get("name").Str, tool.Get("args"))
		call.Start = timeOf(record.Get("timestamp"))
		r.begin(id, call)

		status := tool.Get("status").Str
		if status != "success" && status != "error" && status != "cancelled" {
			return
		}
		res := result{
			end:    timeOf(tool.Get("timestamp")),
			output: first(tool.Get("result.0.functionResponse.response"), "output", "error").Str,
			failed: status != "success",
		}
		if code, ok := GeminiExit(res.output); code != 0 || !res.failed {
			res.exited(code, ok)
		}
		res.output = strings.TrimPrefix(strings.TrimPrefix(res.output, "<untrusted_context>\n"), "Output: ")
		r.end(id, res)
		r.remember(id)
	})
}

func geminiCall(tool string, args gjson.Result) Call {
	switch tool {
	case "run_shell_command":
		return Call{Kind: Shell, Command: args.Get("command").Str, Dir: args.Get("dir_path").Str}
	case "write_file", "replace":
		return Call{Kind: Edit, Paths: []string{args.Get("file_path").Str}}
	}
	return Call{Kind: KindOf(tool)}
}

func (gemini) message(record gjson.Result) (string, bool) {
	if record.Get("type").Str == "user" || record.Get("toolCalls.0").Exists() {
		return "", true
	}
	return textOf(record.Get("content")), true
}

// GeminiExit reads the exit code from the end of a Gemini CLI shell result.
// None is proven for a command that timed out, was killed or left processes
// in the background.
func GeminiExit(llmContent string) (code int, ok bool) {
	rest, line := cutLastLine(strings.TrimSuffix(strings.TrimSpace(llmContent), "</untrusted_context>"))
	if _, finished := numberAfter(line, "Process Group PGID: "); !finished {
		return 0, false
	}
	_, line = cutLastLine(rest)
	if code, ok := numberAfter(line, "Exit Code: "); ok {
		return code, true
	}
	return 0, !strings.HasPrefix(line, "Signal: ") && !strings.HasPrefix(line, "Background PIDs: ")
}
