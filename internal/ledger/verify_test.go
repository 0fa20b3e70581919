package ledger

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// faults verifies the ledger and lists its problems as "LINE FAULT".
func faults(t testing.TB, l *Ledger, anchors ...Anchor) string {
	t.Helper()
	audit, err := l.Verify(anchors)
	check(t, err)
	var found []string
	for _, p := range audit.Problems {
		found = append(found, fmt.Sprint(p.Line, " ", p.Fault))
	}
	return strings.Join(found, ", ")
}

// reseal replaces a line's target and gives it a hash that fits.
func reseal(line, target string) string {
	s, _ := unseal([]byte(strings.TrimSpace(line)))
	call, _ := parseCall([]byte(strings.TrimSpace(line)))
	call.Target = target
	forged, _ := link{s.chain, s.seq - 1, s.prev}.seal(call.encode())
	return string(forged)
}

func TestVerifyNamesTheLine(t *testing.T) {
	t.Parallel()
	type lines = []string
	set := func(l lines, i int, line string) lines { return slices.Replace(l, i, i+1, line) }
	for name, c := range map[string]struct {
		change func(lines) lines
		want   string
	}{
		"edit":             {func(l lines) lines { return set(l, 2, strings.Replace(l[2], "step", "stop", 1)) }, "3 edited"},
		"edit of the last": {func(l lines) lines { return set(l, 4, strings.Replace(l[4], "step", "stop", 1)) }, "5 edited"},
		"edit with hashes": {func(l lines) lines { return set(l, 2, reseal(l[2], "x")) }, "3 edited"},
		"last with hashes": {func(l lines) lines { return set(l, 4, reseal(l[4], "x")) }, "5 rewritten"},
		"respaced":         {func(l lines) lines { return set(l, 1, strings.ReplaceAll(l[1], `": `, `":`)) }, "2 edited"},
		"chain removed":    {func(l lines) lines { return set(l, 1, strings.Split(l[1], `, "v"`)[0]+"}\n") }, "3 dropped"},
		"drop":             {func(l lines) lines { return slices.Delete(l, 1, 3) }, "2 dropped"},
		"drop the first":   {func(l lines) lines { return l[1:] }, "1 dropped"},
		"swap":             {func(l lines) lines { return lines{l[0], l[2], l[1], l[3], l[4]} }, "3 reordered"},
		"move to the end":  {func(l lines) lines { return lines{l[1], l[2], l[3], l[4], l[0]} }, "5 reordered"},
		"repeat":           {func(l lines) lines { return slices.Insert(l, 3, l[0]) }, "4 repeated"},
		"cut the end":      {func(l lines) lines { return l[:3] }, "4 cut off"},
		"cut everything":   {func(lines) lines { return nil }, "1 cut off"},
		"cut in mid-line":  {func(l lines) lines { return set(l, 4, l[4][:99]) }, "5 cut off"},
		"cut a line short": {func(l lines) lines { return set(l, 1, l[1][:99]+"\n") }, "2 cut off"},
		"foreign line":     {func(l lines) lines { return slices.Insert(l, 2, "{\"a\": 1}\n") }, "3 unreadable"},
		"CRLF and BOM":     {func(l lines) lines { return lines{"\ufeff", strings.ReplaceAll(strings.Join(l, ""), "\n", "\r\n")} }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := fill(t, scratch(t), 5)
			writeLines(t, l.Path, c.change(readLines(t, l.Path))...)
			if got := faults(t, l); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnyChangedByteIsFound(t *testing.T) {
	t.Parallel()
	l := fill(t, scratch(t), 3)
	whole := strings.Join(readLines(t, l.Path), "")
	rapid.Check(t, func(rt *rapid.T) {
		data := []byte(whole)
		data[rapid.IntRange(0, len(data)-2).Draw(rt, "at")] ^= rapid.ByteMin(1).Draw(rt, "bits")
		writeLines(t, l.Path, string(data))
		if faults(t, l) == "" {
			rt.Fatalf("passed:\n%s", data)
		}
	})
}

func TestLaterCallsDoNotHideACut(t *testing.T) {
	t.Parallel()
	l := fill(t, scratch(t), 5)
	writeLines(t, l.Path, readLines(t, l.Path)[:2]...)
	if got := faults(t, fill(t, l, 2)); got != "3 dropped" {
		t.Error(got)
	}
}

func TestAnchorsExposeARewrittenHead(t *testing.T) {
	t.Parallel()
	l := fill(t, scratch(t), 5)
	anchors := []Anchor{{l.Head(), "receipt 1"}, {fill(t, scratch(t), 9).Head(), "a teammate's receipt"}, {"junk", "receipt 3"}}
	audit, err := l.Verify(anchors)
	if err != nil || len(audit.Problems) > 0 || audit.Anchors != 1 || audit.Foreign != 1 {
		t.Fatalf("%+v, %v", audit, err)
	}
	lines := readLines(t, l.Path)
	writeLines(t, l.Path, append(lines[:4:4], lines[4][:99])...)
	if audit, err := l.Verify(anchors); err != nil || audit.Foreign != 1 {
		t.Errorf("the receipt of a damaged line counts as another ledger's: %+v, %v", audit, err)
	}
	writeLines(t, l.Path, lines[:3]...)
	check(t, os.Remove(l.calls().headPath()))
	sound(t, l)
	if got := faults(t, l, anchors...); got != "4 cut off" {
		t.Errorf("cut: %s", got)
	}
	add(t, l, Call{Target: "something harmless"})
	if got := faults(t, fill(t, l, 2), anchors...); got != "5 rewritten" {
		t.Errorf("cut and regrown: %s", got)
	}
}

func TestAnchorsExposeAReplacedLedger(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("RECEIPTS_LEDGER", dir+"/other")
	anchors := []Anchor{{fill(t, Default(), 1).Head(), "a receipt made with another ledger"}}
	t.Setenv("RECEIPTS_LEDGER", dir+"/mine/ledger")
	l := fill(t, Default(), 3)
	anchors = append(anchors, Anchor{l.Head(), "receipt 1"})
	if got := faults(t, l, anchors...); got != "" {
		t.Errorf("untouched: %s", got)
	}
	check(t, os.RemoveAll(dir+"/mine"))
	if got := faults(t, fill(t, l, 5), anchors...); got != "1 replaced" {
		t.Errorf("replaced: %s", got)
	}
	check(t, os.Remove(string(l.register)))
	if got := faults(t, l, anchors...); got != "" {
		t.Errorf("accepted: %s", got)
	}
}

func TestVerifyCoversOutcomes(t *testing.T) {
	t.Parallel()
	l := fill(t, scratch(t), 1)
	_, err := l.Finish(Outcome{Report: Report{Key: "k"}, Exit: new(1)})
	check(t, err)
	path := l.outcomes().path
	writeLines(t, path, strings.Replace(readLines(t, path)[0], `"exit": 1`, `"exit": 0`, 1))
	if got := faults(t, l); got != "1 edited" {
		t.Error(got)
	}
}

func TestVerifyReadsGptmesLines(t *testing.T) {
	t.Parallel()
	lines := readLines(t, "testdata/gptme-sample.jsonl")
	lone := hashed{`"s"`, `"m"`, `"shell"`, `"\ud83d/\u00e9"`, "null", `"t"`}.receiptHash()
	lines = append(lines, `{"session_id":"s","model":"m","action_type":"shell","target":"\uD83D\/é","workspace":null,"timestamp":"t","receipt_hash":"`+lone+"\"}\n")
	l := scratch(t)
	writeLines(t, l.Path, lines...)
	sound(t, l)
	lines[1] = strings.Replace(lines[1], "commit", "status", 1)
	writeLines(t, l.Path, lines...)
	if got := faults(t, l); got != "2 edited" {
		t.Error(got)
	}
}

// Whatever a file holds, it can be verified and listed, and a call can be added.
func FuzzLedger(f *testing.F) {
	f.Add(strings.Join(readLines(f, fill(f, scratch(f), 2).Path), ""))
	f.Add(readLines(f, "testdata/gptme-sample.jsonl")[2])
	f.Add("{\"target\": \"\\u12\", \x00\x00")
	l := scratch(f)
	f.Fuzz(func(t *testing.T, content string) {
		writeLines(t, l.Path, content)
		writeLines(t, l.outcomes().path, content)
		faults(t, l)
		add(t, l, Call{Session: "fuzz", Target: content})
		if got := targets(t, l, Filter{}); len(got) == 0 || got[0] != string([]rune(excerpt(content))) {
			t.Errorf("listed %q", got)
		}
	})
}
