package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"
)

// job is one command to time. Jobs of one stage run in turn, round after round,
// so that a busy moment weighs on them all alike.
type job struct {
	name  string
	args  []string
	input func(*world) string
	stage *stage
	each  string // a script that runs, untimed, before every run
}

// stage is a state of the repository.
type stage struct{ enter, leave string }

var (
	clean   = &stage{}
	edited  = &stage{"echo edit >>main.go; echo new >new.go; git receipts run", "rm new.go; git checkout -q main.go"}
	writing = &stage{}
	pushing = &stage{leave: "git receipts push -q"}
)

// The jobs that targets refer to.
const (
	emptyGo    = "an empty Go program"
	revParse   = "git rev-parse HEAD"
	gitStatus  = "git status"
	dirtyGit   = "git status, with edits"
	dirtyTree  = "tree, with edits"
	lsTree     = "git ls-tree -r HEAD"
	notesShow  = "git notes show"
	verifyAll  = "verify, every commit"
	pathsMost  = `verify, paths = [".", ":!docs"]`
	pathsGlob  = `verify, paths = ["*.go"]`
	idleRun    = "run, nothing to do"
	toolCall   = "agent hook, ordinary call"
	quietStop  = "agent hook, stop with no claim"
	claimsStop = "agent hook, stop with claims"
)

const newCommit = "date +%N >docs/guide.md; git commit -qm step docs/guide.md"

func jobs(empty string) []job {
	other := func(name, command string) job { return job{name: name, args: strings.Fields(command), stage: clean} }
	ours := func(name, args string) job { return other(name, "git-receipts "+args) }
	plain := func(args string) job { return ours(args, args) }
	return []job{
		other(emptyGo, empty), other(revParse, revParse), other(gitStatus, gitStatus), other(lsTree, lsTree),
		other(notesShow, "git notes --ref receipts show HEAD^{tree}"),
		plain("version"), plain("verify"), ours(verifyAll, "verify refs/heads/most..HEAD"),
		ours(pathsMost, "verify --policy most"),
		ours(pathsGlob, "verify --policy glob"),
		plain("tree"), ours(idleRun, "run"), plain("status"), plain("log"), plain("show HEAD"),
		ours("hook pre-push, nothing new", "hook pre-push origin ../origin.git").given(prePushLine),
		ours(toolCall, "hook claude").given(call("PreToolUse", "go vet ./... 2>&1 | tail -20")),
		ours("agent hook, after a call", "hook claude").given(call("PostToolUse", "go vet ./... 2>&1 | tail -20")),
		ours("agent hook, git push", "hook claude").given(call("PreToolUse", "git push origin main")),
		ours("agent hook, session start", "hook claude").given(event("SessionStart", nil)),
		ours(quietStop, "hook claude").given(stop(messageWithoutClaims)),
		ours(claimsStop, "hook claude").given(stop("All tests pass. I committed the change and pushed it to main.")),
		plain("claims stats"), plain("ledger list"), plain("ledger stats"), plain("ledger verify"),
		plain("sync"), plain("doctor"),
		other(dirtyGit, gitStatus).in(edited), ours(dirtyTree, "tree").in(edited), ours("status, with edits", "status").in(edited),
		ours("run, a check that takes no time", "run --force").in(writing),
		other("git push --no-verify, a new commit", "git push -q --no-verify").in(pushing).before(newCommit),
		other("git push, a new commit and its receipt", "git push -q").in(pushing).before(newCommit + "; git receipts run"),
		ours("push, a new commit and its receipt", "push -q").in(pushing).before(newCommit + "; git receipts run"),
	}
}

// messageWithoutClaims has words such as "commit" and "tests", as real ones do.
const messageWithoutClaims = `The parser reads each line twice, because the **scanner** resets after a comment.

- The second pass is in ` + "`parse.go`" + `; the tests do not cover it.
- I have not changed anything yet.

Should I write a fix and commit it, or would you like to see the options first?`

func (j job) in(s *stage) job                     { j.stage = s; return j }
func (j job) before(script string) job            { j.each = script; return j }
func (j job) given(input func(*world) string) job { j.input = input; return j }

func prePushLine(w *world) string {
	return fmt.Sprintf("refs/heads/main %[1]s refs/heads/main %[1]s\n", w.run("git rev-parse HEAD"))
}

func event(name string, fields map[string]any) func(*world) string {
	return func(w *world) string {
		payload := map[string]any{
			"hook_event_name": name, "session_id": "bench", "cwd": w.path("repo"), "transcript_path": w.path("transcript.jsonl"),
			"tool_use_id": fmt.Sprint("call-", time.Now().UnixNano()), "prompt_id": fmt.Sprint(time.Now().UnixNano()),
		}
		maps.Copy(payload, fields)
		return string(must(json.Marshal(payload)))
	}
}

func call(name, command string) func(*world) string {
	return event(name, map[string]any{
		"tool_name": "Bash", "tool_input": map[string]string{"command": command}, "tool_response": map[string]string{"stdout": "ok"},
	})
}

func stop(message string) func(*world) string {
	return event("Stop", map[string]any{"stop_hook_active": false, "last_assistant_message": message})
}
