package ledger

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scratch(t testing.TB) *Ledger {
	return Open(filepath.Join(t.TempDir(), "data", "receipts.jsonl"))
}

func add(t testing.TB, l *Ledger, call Call) bool {
	t.Helper()
	written, err := l.Append(call)
	check(t, err)
	return written
}

// fill appends the calls "step 1" to "step n".
func fill(t testing.TB, l *Ledger, n int) *Ledger {
	t.Helper()
	for i := range n {
		add(t, l, Call{Session: "s", Type: "shell", Target: fmt.Sprint("step ", i+1)})
	}
	return l
}

// readLines returns a file's lines, each with its newline.
func readLines(t testing.TB, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return slices.Collect(strings.Lines(string(data)))
}

func writeLines(t testing.TB, path string, lines ...string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644))
}

func sound(t testing.TB, l *Ledger) Audit {
	t.Helper()
	audit, err := l.Verify(nil)
	check(t, err)
	if len(audit.Problems) > 0 {
		t.Fatalf("problems: %+v", audit.Problems)
	}
	return audit
}

func targets(t testing.TB, l *Ledger, f Filter) []string {
	t.Helper()
	var found []string
	for call, err := range l.Calls(f) {
		check(t, err)
		found = append(found, call.Target)
	}
	return found
}

func TestLinesBeginWithGptmesBytes(t *testing.T) {
	want := readLines(t, "testdata/gptme-sample.jsonl")
	for i, line := range readLines(t, "testdata/gptme-sample-inputs.jsonl") {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			var in struct {
				Tool, Content, Workspace, Session string
				Args                              []string
				Env                               map[string]string
			}
			check(t, json.Unmarshal([]byte(line), &in))
			for _, name := range []string{"GPTME_MODEL", "CC_MODEL", "GPTME_SESSION_ID"} {
				value, set := in.Env[name]
				t.Setenv(name, value)
				if !set {
					check(t, os.Unsetenv(name))
				}
			}
			call := Call{Session: in.Session, Type: in.Tool, Target: append(in.Args, in.Content)[0], Workspace: in.Workspace}.forStorage()
			call.Time = time.Date(2027, 1, 2, 10, 39, 30, 5e8, time.UTC)
			if got := string(call.encode()); !strings.HasPrefix(got, strings.TrimSuffix(want[i], "}\n")+", ") {
				t.Errorf("got  %s\nwant %s", got, want[i])
			}
		})
	}
}

func TestPathComesFromTheEnvironment(t *testing.T) {
	for _, name := range []string{"XDG_DATA_HOME", "GPTME_RECEIPTS_LEDGER", "RECEIPTS_LEDGER"} {
		t.Setenv(name, "")
	}
	for _, step := range [][3]string{
		{"HOME", "/h", "/h/.local/share/gptme/receipts.jsonl"},
		{"XDG_DATA_HOME", "/x", "/x/gptme/receipts.jsonl"},
		{"GPTME_RECEIPTS_LEDGER", "/g", "/g"},
		{"RECEIPTS_LEDGER", "/r", "/r"},
	} {
		t.Setenv(step[0], step[1])
		if got := Default().Path; got != step[2] {
			t.Errorf("with %s: %s", step[0], got)
		}
	}
}

func TestAdoptsAGptmeLedger(t *testing.T) {
	t.Parallel()
	l, old := scratch(t), readLines(t, "testdata/gptme-sample.jsonl")
	writeLines(t, l.Path, strings.TrimSuffix(strings.Join(old, ""), "\n"))
	fill(t, l, 1)
	writeLines(t, l.Path, append(readLines(t, l.Path), old[0])...) // the old plugin is still installed
	fill(t, l, 1)
	if audit := sound(t, l); audit.Lines != 9 || audit.Unchained != 7 || len(audit.Notes) != 1 || audit.Notes[0].Line != 8 {
		t.Errorf("%+v", audit)
	}
	if got := targets(t, l, Filter{Session: "ses-0002", Type: "save"}); !slices.Equal(got, []string{"docs/résumé & notes.md"}) {
		t.Errorf("listed %q", got)
	}
	for _, path := range []string{l.Path, l.calls().headPath()} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestSecondReportsAreDropped(t *testing.T) {
	t.Parallel()
	l, ends := scratch(t), scratch(t)
	for i, step := range []struct {
		Report
		written bool
	}{
		{Report{Key: "a"}, true},
		{Report{Key: "b"}, true},
		{Report{Key: "a"}, false},
		{Report{Key: "c", Stamp: "1", Via: "x"}, true},
		{Report{Key: "c", Stamp: "2", Via: "y"}, false},
		{Report{Key: "c", Stamp: "3", Via: "x"}, true}, // the agent really ran it again
		{Report{Key: "c", Stamp: "4", Via: "y"}, false},
		{Report{}, true},
		{Report{}, true},
	} {
		finished, err := ends.Finish(Outcome{Report: step.Report})
		check(t, err)
		if appended := add(t, l, Call{Report: step.Report}); appended != step.written || finished != step.written {
			t.Errorf("step %d: appended %v, finished %v", i, appended, finished)
		}
	}
}

func TestACallThatHasEndedIsNotRepeatedByTheNext(t *testing.T) {
	t.Parallel()
	l, report := scratch(t), Report{Key: "an ID that is used again"}
	for range 3 {
		add(t, l, Call{Report: report})
		add(t, l, Call{Report: report})
		time.Sleep(2 * time.Millisecond) // times are kept in milliseconds
		for range 2 {
			_, err := l.Finish(Outcome{Report: report})
			check(t, err)
		}
		time.Sleep(2 * time.Millisecond)
	}
	if audit := sound(t, l); audit.Lines != 3 || audit.Outcomes != 3 {
		t.Errorf("%+v", audit)
	}
}

func TestSessionPairsCallsWithOutcomes(t *testing.T) {
	t.Parallel()
	l := scratch(t)
	for i, exit := range []*int{new(1), nil, new(0)} {
		report := Report{Key: "same command", Stamp: fmt.Sprint(i)}
		add(t, l, Call{Report: report, Session: "mine", Type: "Bash"})
		add(t, l, Call{Session: "other", Type: "Bash", Target: "mine"})
		if exit != nil {
			_, err := l.Finish(Outcome{Report: report, Session: "mine", Exit: exit})
			check(t, err)
		}
		time.Sleep(2 * time.Millisecond) // times are kept in milliseconds
	}
	calls, err := l.Session("mine")
	check(t, err)
	if len(calls) != 3 || *calls[0].Outcome.Exit != 1 || calls[1].Outcome != nil || *calls[2].Outcome.Exit != 0 {
		t.Errorf("%+v", calls)
	}
	if lines := readLines(t, l.Path); len(lines) != 6 {
		t.Errorf("%d lines for 6 actions", len(lines))
	}
}

func TestTimeFiltersAllowForAClockSetBack(t *testing.T) {
	t.Parallel()
	l, now := scratch(t), time.Now()
	var lines []string
	for _, hoursAgo := range []int{100, 5, 2, 9, 1} {
		call := Call{Type: "shell", Target: fmt.Sprint(hoursAgo), Time: now.Add(-time.Duration(hoursAgo) * time.Hour)}
		lines = append(lines, string(call.encode())+"}\n")
	}
	writeLines(t, l.Path, lines...)
	if got := targets(t, l, Filter{Since: now.Add(-6 * time.Hour), Until: now.Add(-90 * time.Minute)}); !slices.Equal(got, []string{"2", "5"}) {
		t.Errorf("listed %q", got)
	}
}

func TestRotationKeepsOneChain(t *testing.T) {
	t.Parallel()
	l := scratch(t)
	l.rotateAt = 2000
	fill(t, l, 30)
	if audit := sound(t, l); audit.Lines != 30 {
		t.Errorf("%+v", audit)
	}
	if got := targets(t, l, Filter{}); len(got) != 30 || got[0] != "step 30" || got[29] != "step 1" {
		t.Errorf("listed %q", got)
	}
	check(t, os.Remove(l.calls().archivePath(1)))
	if audit := sound(t, l); len(audit.Notes) != 1 {
		t.Errorf("pruning the oldest archive: %+v", audit)
	}
	check(t, os.Remove(l.calls().archivePath(3)))
	if got := faults(t, l); got != "1 dropped" {
		t.Errorf("removing a middle archive: %s", got)
	}
}

func TestReadsBackwardAcrossBlocks(t *testing.T) {
	t.Parallel()
	l, line := scratch(t), readLines(t, "testdata/gptme-sample.jsonl")[0]
	writeLines(t, l.Path, strings.Repeat(line, 3000), strings.Repeat("x", 3*maxLine), "\n", strings.Repeat(line, 3000))
	if n := len(targets(t, l, Filter{})); n != 6000 {
		t.Errorf("%d calls", n)
	}
	if n := len(targets(t, l, Filter{Within: int64(10 * len(line))})); n != 10 {
		t.Errorf("%d calls within ten lines", n)
	}
	if got := faults(t, l); got != "3001 unreadable" {
		t.Error(got)
	}
}

func TestUnusablePathsAreRefusedAtOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	for _, path := range []string{"", dir, pipe, filepath.Join(pipe, "below")} {
		if _, err := Open(path).Append(Call{}); err == nil {
			t.Errorf("appended to %q", path)
		}
	}
	if _, err := Open(pipe).Verify(nil); err == nil {
		t.Error("verified a pipe")
	}
}
