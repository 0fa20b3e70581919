package session

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/gittest"
	"git-receipts/internal/ledger"
	"git-receipts/internal/transcript"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func shellCall(line string, exit int) transcript.Call {
	return transcript.Call{Kind: transcript.Shell, Command: line, Exit: &exit}
}

func TestSuitesOf(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"npm test": "tests", "pnpm --filter web run test:e2e": "tests", "./gradlew clean test": "tests",
		"python3 manage.py test": "tests", "bundle exec rspec": "tests", "node --test": "tests",
		"scripts/run_tests.sh": "tests", "make -C src check": "tests", "cargo +nightly nextest run": "tests",
		"cargo clippy": "lint", "go vet ./...": "lint", "npm run lint:tests": "lint", "python -m ruff check": "lint",
		"yarn type-check": "typecheck", "tsc -b": "build typecheck", "make": "build", "make lint test": "lint tests",
		"npm install jest": "", "git log --grep=test": "", "ls tests": "", "python check_links.py": "", "ruff format .": "",
	} {
		if got := fmt.Sprint(SuitesOf(line, "/nowhere")); got != "["+want+"]" {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestSizeIsBoundedAndTheLatestStay(t *testing.T) {
	t.Parallel()
	s := newSession("/nowhere", nil)
	for i := range 3 * maxEvents {
		call := shellCall(fmt.Sprintf("git -C d%d commit; echo x > f%[1]d", i), 0)
		call.Output, call.Start = strings.Repeat("x", 3*maxText), time.Unix(int64(1000+i), 0)
		s.add(call)
	}
	subagent := shellCall("git -C early commit", 0)
	subagent.Start = time.Unix(1, 0)
	s.add(subagent)
	ops := s.Ops(Commit)
	last := ops[len(ops)-1]
	if len(ops) != maxEvents || len(s.Edits()) != maxEvents || len(s.Dirs()) != maxDirs || len(last.Output) > maxText+1 {
		t.Errorf("kept %d ops, %d edits, %d directories", len(ops), len(s.Edits()), len(s.Dirs()))
	}
	if want := fmt.Sprint("/nowhere/d", 3*maxEvents-1); last.Dir != want {
		t.Errorf("the last commit is in %s, want %s", last.Dir, want)
	}
	if s.add(shellCall(strings.Repeat("a ", maxLine), 0)); !s.Gaps {
		t.Error("a line that was not followed left no gap")
	}
}

func TestLedgerStandsInForATranscript(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("RECEIPTS_LEDGER", filepath.Join(dir, "ledger.jsonl"))
	exit := 1
	for i, call := range []ledger.Call{
		{Session: "ours", Kind: ledger.Edit, Target: "docs/API.md"},
		{Session: "ours", Kind: ledger.Shell, Target: "git push", Decision: ledger.Denied},
		{Session: "theirs", Kind: ledger.Shell, Target: "git commit"},
		{Session: "ours", Kind: ledger.Shell, Target: "npm test"},
	} {
		call.Key, call.Workspace = fmt.Sprint(i), dir
		if _, err := ledger.Default().Append(call); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := ledger.Default().Finish(ledger.Outcome{Report: ledger.Report{Key: "3"}, Session: "ours", Exit: &exit, Failed: true}); err != nil {
		t.Fatal(err)
	}
	s, err := Load(t.Context(), Source{ID: "ours", Transcript: filepath.Join(dir, "absent"), Dir: "/", Paths: []string{"API.md"}})
	run, _ := s.LastRun(Tests)
	if err == nil || !s.Recorded || run.Status != Failed || len(s.Ops(Push))+len(s.Ops(Commit)) > 0 ||
		!slices.Equal(s.Mention("API.md").Written, []string{filepath.Join(dir, "docs/API.md")}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func FuzzCall(f *testing.F) {
	f.Add("cd x && git push -u origin HEAD; sed -i s/a/b/ f", "3 failed, 9 passed", 1)
	f.Add("for d in a b; do python -m pytest $d | tee log; done; > f", "ok", 0)
	f.Fuzz(func(t *testing.T, line, output string, exit int) {
		s := newSession("/nowhere", []string{"a.txt"})
		call := shellCall(line, exit)
		call.Output = output
		s.add(call)
		if run, _ := s.LastRun(Tests); run.Status == Failed && run.Detail == "" {
			t.Errorf("a failure with no evidence: %+v", run)
		}
	})
}

func BenchmarkCall(b *testing.B) {
	s := newSession("/nowhere", []string{"docs/API.md"})
	lines := []string{"ls -la src", "git commit -m change && git push", "go test ./... | tail", "cd d; echo x > f"}
	for i := 0; b.Loop(); i++ {
		s.add(shellCall(lines[i%len(lines)], 0))
	}
}
