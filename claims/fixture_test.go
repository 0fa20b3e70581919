package claims

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// scene is a repository whose main branch is on a bare origin, and an agent's
// session in it. Each step of the session is written to a transcript.
type scene struct {
	*testing.T
	*gittest.Repo
	origin *gittest.Repo

	dir        string // where the agent stops
	transcript string // "" until the session has a record
	calls      int
}

// scenes runs each function as a parallel test in a scene of its own.
func scenes(t *testing.T, tests map[string]func(*scene)) {
	t.Parallel()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newScene(t))
		})
	}
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, Repo: gittest.New(t)}
	s.dir, s.origin = s.Dir, s.Bare()
	s.Write("a.txt", "first\n")
	s.Git("add", ".")
	s.commitAt(time.Now().Add(-24*time.Hour), "-m", "first")
	s.Git("push", "-q", "-u", "origin", "main")
	return s
}

// change commits a new file outside the session, and returns the short hash.
func (s *scene) change(name string) string {
	s.Write(strings.ReplaceAll(name, " ", "-")+".txt", name)
	return s.Commit(name)[:7]
}

func (s *scene) commitAt(at time.Time, args ...string) {
	_, code := s.exec(fmt.Sprintf("GIT_COMMITTER_DATE=@%d git commit -q --allow-empty '%s'", at.Unix(), strings.Join(args, "' '")))
	if code != 0 {
		s.Fatalf("git commit exited %d", code)
	}
}

func (s *scene) exec(line string) (output string, code int) {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = s.Dir
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (s *scene) record(at time.Time, kind string, block map[string]any) {
	if s.transcript == "" {
		s.transcript = filepath.Join(s.TempDir(), "session.jsonl")
	}
	f, err := os.OpenFile(s.transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	gittest.Must(s, err)
	defer f.Close()
	gittest.Must(s, json.NewEncoder(f).Encode(map[string]any{
		"type": kind, "timestamp": at, "cwd": s.Dir, "message": map[string]any{"content": []any{block}},
	}))
}

func (s *scene) say(text string) {
	s.record(time.Now(), "assistant", map[string]any{"type": "text", "text": text})
}

func (s *scene) call(start time.Time, tool string, input map[string]any, output string, code int) {
	s.calls++
	id := fmt.Sprint("call", s.calls)
	if code != 0 {
		output = fmt.Sprintf("Exit code %d\n%s", code, output)
	}
	s.record(start, "assistant", map[string]any{"type": "tool_use", "id": id, "name": tool, "input": input})
	s.record(time.Now(), "user", map[string]any{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": code != 0})
}

// run has the agent really run a shell line.
func (s *scene) run(format string, args ...any) {
	line, start := fmt.Sprintf(format, args...), time.Now()
	output, code := s.exec(line)
	s.call(start, "Bash", map[string]any{"command": line}, output, code)
}

// pretend records a shell line and its result without running it.
func (s *scene) pretend(line, output string, code int) {
	s.call(time.Now(), "Bash", map[string]any{"command": line}, output, code)
}

// edit has the agent write a file with its edit tool.
func (s *scene) edit(name, content string) {
	s.Write(name, content)
	s.call(time.Now(), "Write", map[string]any{"file_path": s.Path(name)}, "ok", 0)
}

func (s *scene) read() {
	s.call(time.Now(), "Read", map[string]any{"file_path": s.Path("a.txt")}, "first", 0)
}

// skipped stands for a result that the stop hook neither shows nor logs.
const skipped Verdict = "skipped"

// expect checks a message, and holds a claim to a verdict and to some words of
// evidence. The claim is of the kind that the test is named for, else the last.
func (s *scene) expect(message string, want Verdict, evidence ...string) {
	s.Helper()
	results, err := Check(s.Context(), Request{Message: message, Dir: s.dir, Transcript: s.transcript})
	if err != nil || len(results) == 0 {
		s.Fatalf("%q: no claim checked: %v", message, err)
	}
	got := results[len(results)-1]
	for _, r := range results {
		if strings.HasPrefix(strings.ToLower(s.Name()), "test"+string(r.Kind)) {
			got = r
		}
	}
	verdict := got.Verdict
	if got.skipped {
		verdict = skipped
	}
	if verdict != want {
		s.Errorf("%q is %s, want %s: %s", message, verdict, want, got.Evidence)
	}
	s.mentions(got.Evidence, evidence...)
}

func (s *scene) mentions(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("%q lacks %q", text, part)
		}
	}
}

// stop ends the turn with a message, and expects to be sent back or not.
func (s *scene) stop(message string, block bool) Outcome {
	s.Helper()
	outcome := AtStop(s.Context(), Stop{Message: message, Transcript: s.transcript, Dir: s.dir, Agent: "claude", Session: s.Dir})
	if outcome.Block != block {
		s.Errorf("%q: blocked is %v: %s", message, outcome.Block, outcome.Summary)
	}
	return outcome
}

// program puts a shell script on PATH, for a test that is not parallel.
func program(t *testing.T, name, script string) {
	dir := t.TempDir()
	gittest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// hash spells a commit in full, so that it surely has a letter and a digit.
func (s *scene) hash(rev string) string { return s.Git("rev-parse", rev) }
