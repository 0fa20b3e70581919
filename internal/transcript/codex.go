package transcript

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"git-receipts/internal/text"
)

// codex reads Codex's rollouts. A call may appear twice: as the model's request
// and response, and between them as a completed item, which says more.
type codex struct{}

func (codex) calls(r *reader, record gjson.Result) {
	payload, at := record.Get("payload"), timeOf(record.Get("timestamp"))
	if dir := payload.Get("cwd").Str; dir != "" && record.Get("type").Str != "event_msg" {
		r.dir = strings.Clone(dir)
	}
	switch payload.Get("type").Str {
	case "function_call", "custom_tool_call":
		call := codexRequest(payload, r.dir)
		call.Start = at
		r.begin(payload.Get("call_id").Str, call)
	case "function_call_output", "custom_tool_call_output":
		res := result{end: at, output: textOf(payload.Get("output"))}
		res.exited(codexHeaderExit(res.output))
		r.end(payload.Get("call_id").Str, res)
	case "item_completed":
		codexItem(r, payload)
	}
}

func codexRequest(payload gjson.Result, dir string) Call {
	args := gjson.Parse(payload.Get("arguments").Str)
	switch payload.Get("name").Str {
	case "exec_command", "shell", "shell_command":
		if workdir := args.Get("workdir").Str; filepath.IsAbs(workdir) {
			dir = workdir
		} else {
			dir = filepath.Join(dir, workdir)
		}
		return Call{Kind: Shell, Command: commandOf(first(args, "cmd", "command")), Dir: dir}
	case "apply_patch":
		return Call{Kind: Edit, Paths: PatchPaths(payload.Get("input").Str + args.Get("input").Str), Dir: dir}
	}
	return Call{Kind: KindOf(payload.Get("name").Str)}
}

func codexItem(r *reader, payload gjson.Result) {
	item := payload.Get("item")
	id, status := item.Get("id").Str, item.Get("status").Str
	call := Call{Dir: r.dir, Start: timeOf(payload.Get("started_at_ms"))}
	res := result{end: timeOf(payload.Get("completed_at_ms")), failed: status == "failed" || status == "declined"}
	switch item.Get("type").Str {
	case "CommandExecution":
		call.Kind, call.Command = Shell, commandOf(item.Get("command"))
		if cwd, err := url.Parse(item.Get("cwd").Str); err == nil && cwd.Path != "" {
			call.Dir = cwd.Path
		}
		res.output = item.Get("aggregated_output").Str
		res.exited(codexItemExit(item))
	case "FileChange":
		call.Kind = Edit
		item.Get("changes").ForEach(func(path, change gjson.Result) bool {
			call.Paths = append(call.Paths, path.Str)
			if moved := change.Get("move_path").Str; moved != "" {
				call.Paths = append(call.Paths, moved)
			}
			return true
		})
	default:
		return
	}
	// The item of a quick command is stamped after the command ran.
	if request, ok := r.take(id); ok {
		call.Start = request.Start
	}
	r.begin(id, call)
	r.end(id, res)
}

func codexItemExit(item gjson.Result) (int, bool) {
	code := item.Get("exit_code")
	return int(code.Int()), code.Type == gjson.Number && item.Get("status").Str != "declined"
}

// codexHeaderExit reads the exit code from the lines above a call's output.
func codexHeaderExit(output string) (int, bool) {
	header, _, found := strings.Cut(output, "\nOutput:")
	if !found {
		return 0, false
	}
	for line := range strings.Lines(header) {
		for _, label := range []string{"Process exited with code ", "Exit code: "} {
			if code, ok := numberAfter(line, label); ok {
				return code, true
			}
		}
	}
	return 0, false
}

// commandOf returns the shell line of a command given as a string or as argv.
func commandOf(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var argv []string
	each(command, func(word gjson.Result) { argv = append(argv, word.Str) })
	if len(argv) == 3 && (argv[1] == "-lc" || argv[1] == "-c") && strings.HasSuffix(argv[0], "sh") {
		return argv[2]
	}
	for i, word := range argv {
		argv[i] = text.Quote(word)
	}
	return strings.Join(argv, " ")
}

func (codex) message(record gjson.Result) (string, bool) {
	payload := record.Get("payload")
	switch payload.Get("type").Str {
	case "message":
		if payload.Get("role").Str != "assistant" {
			return "", true
		}
		return textOf(payload.Get("content")), true
	case "function_call", "custom_tool_call", "function_call_output", "custom_tool_call_output":
		return "", true
	}
	switch item := payload.Get("item"); item.Get("type").Str {
	case "AgentMessage":
		return textOf(item.Get("content")), true
	case "UserMessage":
		return "", true
	}
	return "", false
}

// ExitCode returns the exit code of a Codex shell call. It looks only near the
// end of the transcript, where a call that has just finished is.
func ExitCode(path, callID string) (code int, ok bool) {
	id := []byte(callID)
	err := backward(path, func(line []byte) bool {
		if !bytes.Contains(line, id) || !json.Valid(line) {
			return true
		}
		payload := gjson.GetBytes(line, "payload")
		if payload.Get("type").Str != "item_completed" || payload.Get("item.id").Str != callID {
			return true
		}
		code, ok = codexItemExit(payload.Get("item"))
		return false
	})
	return code, ok && err == nil
}

// PatchPaths returns the files that an apply_patch text adds, updates, moves to
// or deletes, as it spells them.
func PatchPaths(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		switch action, path, _ := strings.Cut(line, ": "); action {
		case "*** Add File", "*** Update File", "*** Move to", "*** Delete File":
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}
