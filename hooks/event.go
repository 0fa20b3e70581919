package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
	"git-receipts/internal/transcript"
)

// moment is the point in a session that an event reports.
type moment int

const (
	other moment = iota
	sessionStart
	beforeTool
	afterTool
	said // a message, from an agent whose stop does not carry the last one
	stop
)

// event is what any agent's payload comes down to.
type event struct {
	moment  moment
	agent   string
	session string
	turn    string // changes with each prompt, for agents that say so
	model   string
	cwd     string
	via     string // the hook entry that reported it
	remote  bool   // the agent's tools work on another machine
	// hookless is set for an agent whose shell turns git's hooks off, so that
	// nothing stands behind the gate and a plain push sends no receipts.
	hookless bool

	tool   tool
	result result

	message    string
	transcript string
	mayBlock   bool // the agent can be sent back, and has not been in this turn
}

// tool is a tool call.
type tool struct {
	name       string
	id         string // the agent's ID for the call, if it has one
	stamp      string // otherwise, what tells it from an identical call
	kind       ledger.Kind
	command    string   // of a shell call
	workdir    string   // as the call gives it
	background bool     // its result will not be the command's
	paths      []string // that an edit writes or deletes
	target     string   // for the ledger
	workspace  *string  // for the ledger, if not the call's directory
}

// result is how a tool call ended.
type result struct {
	exit   *int // nil unless proven
	failed bool
	output string
}

// exited is the result of a command whose exit code may be proven.
func exited(code int, proven bool, output string) result {
	if !proven {
		return result{output: output}
	}
	return result{exit: &code, failed: code != 0, output: output}
}

// exitedWith is exited for an agent that gives the code as a JSON number.
func exitedWith(code gjson.Result, output string) result {
	return exited(int(code.Int()), code.Type == gjson.Number && code.Num == float64(code.Int()), output)
}

// newTool reads a call. The agents' names for tools and arguments differ but do
// not clash, so one vocabulary serves them all.
func newTool(name, id string, input gjson.Result) tool {
	t := tool{name: name, id: id}
	switch strings.ToLower(name) {
	case "bash", "shell", "run_shell_command", "terminal", "execute", "exec_command", "monitor":
		t.kind, t.command = ledger.Shell, commandIn(input)
		t.target = t.command
		t.workdir = first(input, "workdir", "dir_path", "working_directory", "cwd")
		t.background = strings.EqualFold(name, "monitor") || input.Get("mode").Str == "async" ||
			anyTrue(input, "run_in_background", "is_background", "background", "detach")
	case "write", "edit", "multiedit", "notebookedit", "create", "delete", "strreplace",
		"write_file", "replace", "patch", "apply_patch", "save", "append", "patch_anchored", "morph":
		t.kind = ledger.Edit
		if path := first(input, "file_path", "filePath", "path", "notebook_path"); path != "" {
			t.paths = []string{path}
		}
		t.paths = append(t.paths, transcript.PatchPaths(cmp.Or(input.Str, first(input, "command", "patch", "patchText", "input")))...)
		t.target = strings.Join(t.paths, "\n")
	default:
		t.target = first(input, "file_path", "filePath", "pattern", "path", "dir_path", "url", "query", "command", "description")
	}
	return t
}

// commandIn returns a shell call's command, which may come as a list of words.
func commandIn(input gjson.Result) string {
	list := input.Get("command")
	if !list.IsArray() {
		return first(input, "command", "cmd")
	}
	var words []string
	for _, word := range list.Array() {
		words = append(words, word.String())
	}
	return text.Command(words...)
}

// first returns the first of the members that holds text.
func first(object gjson.Result, names ...string) string {
	for _, name := range names {
		if value := object.Get(name).Str; value != "" {
			return value
		}
	}
	return ""
}

func anyTrue(object gjson.Result, names ...string) bool {
	for _, name := range names {
		if object.Get(name).Bool() {
			return true
		}
	}
	return false
}

// unwrapped opens an object that an agent has sent as a string of JSON.
func unwrapped(value gjson.Result) gjson.Result {
	if strings.HasPrefix(value.Str, "{") {
		return gjson.Parse(value.Str)
	}
	return value
}

// dir returns the directory that the event's tool call runs in.
func (e *event) dir() string {
	dir := e.tool.workdir
	if home, err := os.UserHomeDir(); err == nil && (dir == "~" || strings.HasPrefix(dir, "~/")) {
		dir = home + dir[1:]
	}
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	dir = filepath.Join(e.cwd, dir)
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// report identifies the tool call before and after it runs. The key covers the
// command, so one that another hook rewrote in between earns nothing.
func (e *event) report() ledger.Report {
	t := e.tool
	if t.id != "" { // without one, two entries may name the tool differently
		t.id += " " + t.name
	}
	return ledger.Report{Key: digest(e.agent, e.session, t.id, string(t.kind), t.target, t.workdir), Stamp: t.stamp, Via: e.via}
}

// receiptKey ties a check's result to its start. Where calls have no ID it covers
// the directory, or the same command run elsewhere could finish a call at the
// top of the work tree that the user had declined.
func (e *event) receiptKey() string {
	if e.tool.id == "" {
		return digest(e.report().Key, e.dir())
	}
	return e.report().Key
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}
