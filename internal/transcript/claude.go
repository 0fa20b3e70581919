package transcript

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// claude reads Claude Code's records: an assistant message holds tool_use
// blocks, and a later user message holds their tool_result blocks.
type claude struct{}

func (claude) calls(r *reader, record gjson.Result) {
	each(record.Get("message.content"), func(block gjson.Result) {
		switch block.Get("type").Str {
		case "tool_use":
			call := claudeCall(block.Get("name").Str, block.Get("input"))
			call.Dir, call.Start = record.Get("cwd").Str, timeOf(record.Get("timestamp"))
			r.begin(block.Get("id").Str, call)
		case "tool_result":
			r.end(block.Get("tool_use_id").Str, claudeResult(record, block))
		}
	})
}

func claudeCall(tool string, input gjson.Result) Call {
	switch tool {
	case "Bash":
		return Call{Kind: Shell, Command: input.Get("command").Str}
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return Call{Kind: Edit, Paths: []string{first(input, "file_path", "notebook_path").Str}}
	}
	return Call{Kind: KindOf(tool)}
}

func claudeResult(record, block gjson.Result) result {
	res := result{
		end:    timeOf(record.Get("timestamp")),
		output: textOf(block.Get("content")),
		failed: block.Get("is_error").Bool(),
	}
	if res.failed {
		res.exited(ClaudeExit(res.output))
		return res
	}
	details := record.Get("toolUseResult")
	unfinished := first(details, "backgroundTaskId", "timedOutAfterMs", "returnCodeInterpretation").Exists() ||
		details.Get("interrupted").Bool()
	res.exited(0, !unfinished)
	return res
}

func (claude) message(record gjson.Result) (string, bool) {
	content := record.Get("message.content")
	if record.Get("type").Str == "user" || content.Get(`#(type=="tool_use")`).Exists() {
		return "", true
	}
	text := textOf(content)
	return text, text != ""
}

// ClaudeExit reads the exit code that starts the error of a failed Claude Code
// shell call.
func ClaudeExit(errorText string) (code int, ok bool) {
	line, _, _ := strings.Cut(errorText, "\n")
	return numberAfter(line, "Exit code ")
}

// claudeSubagents lists the transcripts that Claude Code keeps for a session's
// subagents, in a folder named after the session's own.
func claudeSubagents(path string) []string {
	dir := filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents")
	entries, _ := os.ReadDir(dir) // most sessions have no such folder
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
