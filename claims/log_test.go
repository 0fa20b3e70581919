package claims

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"git-receipts/claims/extract"
	"git-receipts/internal/gittest"
)

func result(kind extract.Kind, verdict Verdict, evidence string) []Result {
	return []Result{{Claim: Claim{Kind: kind}, Verdict: verdict, Evidence: evidence}}
}

func newLog(t *testing.T) Log { return Log{filepath.Join(t.TempDir(), "data", "claims.jsonl")} }

func checked(t *testing.T, l Log) (entries, unreadable int) {
	unreadable, err := l.read(func(Entry) { entries++ })
	gittest.Must(t, err)
	return entries, unreadable
}

func TestLogHoldsEachResultOnce(t *testing.T) {
	t.Parallel()
	l := newLog(t)
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			if err := l.add(Stop{Session: fmt.Sprint(i % 4)}, result(extract.Push, False, "behind"), time.Now()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if entries, unreadable := checked(t, l); entries != 4 || unreadable != 0 {
		t.Errorf("%d entries, %d unreadable", entries, unreadable)
	}
	if info, err := os.Stat(l.Path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("not private: %v, %v", info, err)
	}
}

func TestLogSurvivesATornLineAndRotates(t *testing.T) {
	t.Parallel()
	l := newLog(t)
	add := func(evidence string) {
		gittest.Must(t, l.add(Stop{Session: "s"}, result(extract.Push, False, evidence), time.Now()))
	}
	add("one")
	gittest.Must(t, os.Truncate(l.Path, 60))
	add("one")
	if entries, unreadable := checked(t, l); entries != 1 || unreadable != 1 {
		t.Errorf("after a torn line: %d entries, %d unreadable", entries, unreadable)
	}
	gittest.Must(t, os.Truncate(l.Path, rotateAt))
	add("two")
	add("three")
	if info, err := os.Stat(l.Path); err != nil || info.Size() > 1000 {
		t.Errorf("not rotated: %v", err)
	}
	if entries, _ := checked(t, l); entries != 3 {
		t.Errorf("after rotating: %d entries", entries)
	}
}

func TestStats(t *testing.T) {
	t.Parallel()
	l := newLog(t)
	now := time.Date(2027, 1, 10, 1, 0, 0, 0, time.FixedZone("east", 5*3600))
	for age := range 9 {
		at := now.AddDate(0, 0, age-8)
		gittest.Must(t, l.add(Stop{Session: "a", Agent: "codex"}, result(extract.Push, False, fmt.Sprint(age)), at))
	}
	gittest.Must(t, l.add(Stop{Session: "b", Agent: "claude"}, result(extract.File, Verified, ""), now))
	stats, err := l.Stats(now, 7)
	gittest.Must(t, err)
	got := fmt.Sprint(stats.Count, stats.ByKind, stats.ByAgent, stats.ByDay[0], stats.ByDay[6], len(stats.LastFalse), stats.LastFalse[0].Evidence)
	const want = "{8 1 0 7} [{push {7 0 0 7}} {file {1 1 0 0}}] [{codex {7 0 0 7}} {claude {1 1 0 0}}] {2027-01-04 {1 0 0 1}} {2027-01-10 {2 1 0 1}} 58"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
