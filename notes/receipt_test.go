package notes

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func readFile(t gittest.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	gittest.Must(t, err)
	return string(data)
}

// The files in testdata/v1 are what users' remotes hold. They never change.
func TestVersion1StaysReadable(t *testing.T) {
	t.Parallel()
	c := newClone(t, byDefault)
	_, err := c.repo.Git("fast-import", "--quiet").Input([]byte(readFile(t, "testdata/v1/notes.fast-import"))).Output()
	gittest.Must(t, err)
	all, err := c.view().Find("")
	gittest.Must(t, err)
	c.holds(all...)
	var outcomes []Outcome
	for _, r := range all {
		outcomes = append(outcomes, r.Outcome)
		again := *r
		if sealed(&again).Sig = r.Sig; again.Line() != r.Line() {
			t.Errorf("sealing gives\n%s\nwhere version 1 gave\n%s", again.Line(), r.Line())
		}
	}
	if want := []Outcome{Revoked, Unknown, Changed, Passed, Passed, Failed}; !slices.Equal(outcomes, want) {
		t.Fatalf("read %q", outcomes)
	}
	standing := Standing(all)
	if len(standing) != 1 || standing[0].Command != `go test ./... && echo "<ok> ✓"` || standing[0].Model != "a-model" {
		t.Fatalf("%+v stands", standing)
	}
	if objection := objectionOf(t, readFile(t, "testdata/v1/signers"), standing[0]); objection != "" {
		t.Errorf("the pass %s", objection)
	}
}

func TestNoByteOfARecordCanChange(t *testing.T) {
	t.Parallel()
	line := record(Failed, keyIn(git.SHA1, 1), keyIn(git.SHA1, 2)).Line()
	for at := range len(line) {
		for _, edited := range []string{line[:at] + string(line[at]^1) + line[at+1:], line[:at] + line[at+1:], line[:at] + " " + line[at:]} {
			if _, err := Parse(edited); err == nil {
				t.Errorf("accepted %s", edited)
			}
		}
	}
}

func TestARecordMustAgreeWithItself(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*Receipt){
		"a pass that exited 1":     func(r *Receipt) { r.Exit = new(1) },
		"a pass with no exit code": func(r *Receipt) { r.Exit = nil },
		"a failure that exited 0":  func(r *Receipt) { r.Outcome = Failed },
		"an unheard-of outcome":    func(r *Receipt) { r.Outcome = "skipped" },
		"a revocation of nothing":  func(r *Receipt) { r.Outcome = Revoked },
		"not filed under its tree": func(r *Receipt) { r.Keys = []string{keyIn(git.SHA1, 2)} },
		"a key that is a path":     func(r *Receipt) { r.Keys = append(r.Keys, "../"+r.Tree[3:]) },
		"a short tree":             func(r *Receipt) { r.Tree, r.Keys = "abcd", []string{"abcd"} },
	} {
		r := record(Passed, keyIn(git.SHA1, 1))
		change(r)
		if _, err := Parse(sealed(r).Line()); !errors.Is(err, ErrForeign) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// withID gives a line the ID that its other bytes call for.
func withID(line string) string {
	if len(line) < len(idOpening)+IDLength {
		return line
	}
	id, rest := line[len(idOpening):][:IDLength], line[len(idOpening)+IDLength:]
	return idOpening + idOf(id, idOpening+rest) + rest
}

func TestFieldsAddedLaterAreKept(t *testing.T) {
	t.Parallel()
	line := withID(strings.Replace(record(Passed, keyIn(git.SHA1, 1)).Line(), `"nonce"`, `"later":[1],"nonce"`, 1))
	if r, err := Parse(line); err != nil || r.Line() != line {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	line := record(Passed, keyIn(git.SHA1, 1)).Line()
	f.Add(line)
	f.Add(line[:len(line)-1] + sigField("c2ln"))
	f.Add(strings.Replace(line, `"nonce"`, `"sig":"c2ln","nonce"`, 1) + "}")
	f.Fuzz(func(t *testing.T, line string) {
		for _, line := range []string{line, withID(line), strings.TrimSuffix(withID(line), "}")} {
			if r, err := Parse(line); err == nil && (r.Line() != line || r.Signer() != "" && r.Sig == "") {
				t.Errorf("%s came back as %s", line, r.Line())
			}
		}
	})
}

func FuzzSeal(f *testing.F) {
	f.Add("test", "echo \"<\\>\"\n\u2028\x1b[2J", `","sig":"`, 1, int64(1e12))
	f.Fuzz(func(t *testing.T, check, command, actor string, exit int, milliseconds int64) {
		r := record(Unknown, keyIn(git.SHA256, command))
		r.Check, r.Command, r.Actor, r.Exit, r.Time = check, command, actor, &exit, time.UnixMilli(milliseconds%1e13)
		r.Env = map[string]string{actor: check}
		got, err := Parse(sealed(r).Line())
		if err != nil || got.ID != r.ID || strings.ContainsAny(r.Line(), "\r\n\x00\x1b") {
			t.Fatalf("%q: %v", r.Line(), err)
		}
		if utf8.ValidString(check+" "+command+" "+actor) && !reflect.DeepEqual(got, r) {
			t.Errorf("%+v came back as %+v", r, got)
		}
	})
}

// after returns a run that supersedes the earlier ones, with a clock that is behind theirs.
func after(outcome Outcome, earlier ...*Receipt) *Receipt {
	r := record(outcome, earlier[0].Keys...)
	r.Supersedes, r.Time = ids(earlier), earlier[0].Time.Add(-time.Hour)
	return sealed(r)
}

func TestWhatStands(t *testing.T) {
	t.Parallel()
	failure, beside := record(Failed, keyIn(git.SHA1, 1)), record(Passed, keyIn(git.SHA1, 1))
	pass, elsewhere := after(Passed, failure), after(Passed, failure)
	again := after(Passed, pass)
	elsewhere.Platform = "darwin/arm64"
	for name, c := range map[string]struct{ others, want []*Receipt }{
		"a later run":                  {[]*Receipt{pass, again}, []*Receipt{again}},
		"a run beside it":              {[]*Receipt{beside}, []*Receipt{failure, beside}},
		"a run on another platform":    {[]*Receipt{sealed(elsewhere)}, []*Receipt{failure, elsewhere}},
		"runs with no answer":          {[]*Receipt{after(Changed, failure), after(Unknown, failure)}, []*Receipt{failure}},
		"its revocation":               {[]*Receipt{revocation(failure)}, nil},
		"a later run, revoked":         {[]*Receipt{pass, revocation(pass)}, []*Receipt{failure}},
		"a run after a revoked one":    {[]*Receipt{pass, again, revocation(pass)}, []*Receipt{again}},
		"every later run, revoked":     {[]*Receipt{pass, again, revocation(pass), revocation(again)}, []*Receipt{failure}},
		"a run after one that we lack": {[]*Receipt{again}, []*Receipt{failure, again}},
	} {
		rapid.Check(t, func(t *rapid.T) {
			records := rapid.Permutation(append(c.others, failure)).Draw(t, "order")
			if got := Standing(records); !slices.Equal(ids(got), ids(c.want)) {
				t.Fatalf("a failure and %s: %q stand, want %q", name, ids(got), ids(c.want))
			}
		})
	}
}
