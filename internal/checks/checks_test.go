package checks

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/gittest"
	"git-receipts/notes"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func newProject(t *testing.T, config string) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	r.Write(".receipts.toml", "[checks.test]\nrun = \"sh check.sh\"\n"+config)
	r.Write("check.sh", "true")
	r.Commit("first")
	return r
}

func open(t *testing.T, r *gittest.Repo) *Project {
	t.Helper()
	p, err := Open(r.Dir)
	gittest.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

func headResult(t *testing.T, r *gittest.Repo) Result {
	t.Helper()
	p := open(t, r)
	verdict, err := p.Commit(p.Repo.Head())
	gittest.Must(t, err)
	return verdict.Results[0]
}

// record files a result as if a run on a platform had started after the others.
func record(t *testing.T, r *gittest.Repo, platform string, exit int, after ...*notes.Receipt) *notes.Receipt {
	t.Helper()
	result := headResult(t, r)
	made := newRecord(notes.Who{})
	made.Check, made.Definition, made.Tree, made.Keys = "test", result.rule.definition, result.key, []string{result.key}
	made.Platform, made.Exit, made.Outcome = platform, &exit, ending{exit: &exit}.outcome()
	for _, earlier := range after {
		made.Supersedes = append(made.Supersedes, earlier.ID)
		made.Time = earlier.Time.Add(-time.Hour) // clocks must not matter
	}
	gittest.Must(t, made.Seal())
	gittest.Must(t, open(t, r).Store.Append(made))
	return made
}

func TestPlatformsAndOrder(t *testing.T) {
	t.Parallel()
	r := newProject(t, "platforms = [\"plan9/mips\"]")
	expect := func(gate, verify State, rerun string) {
		t.Helper()
		p, result := open(t, r), headResult(t, r)
		strict, err := p.Verify(p.Repo.Head())
		gittest.Must(t, err)
		why := p.WhyRerun(t.Context(), result)
		if result.State != gate || strict.Results[0].State != verify || !strings.Contains(why, rerun) || (rerun == "") != (why == "") {
			t.Fatalf("the gate says %s, verify %s, and run %q", result.State, strict.Results[0].State, why)
		}
	}
	record(t, r, "aix/ppc64", 0)
	expect(Passed, Missing, "passed on aix/ppc64, but this platform is")
	failure := record(t, r, "plan9/mips", 1)
	expect(Failed, Failed, "failed with exit code 1 on plan9/mips")
	ours := record(t, r, Platform, 0, failure) // it cannot supersede another platform's
	expect(Passed, Failed, "")
	record(t, r, "plan9/mips", 0, failure)
	expect(Passed, Passed, "")

	// Of two runs that overlapped, the failure stands, whichever ended last.
	overlapping := record(t, r, Platform, 1, ours)
	record(t, r, Platform, 0, ours)
	expect(Failed, Failed, "failed")
	mended := record(t, r, Platform, 0, overlapping)
	expect(Passed, Passed, "")
	_, err := open(t, r).Revoke(t.Context(), mended)
	gittest.Must(t, err)
	expect(Failed, Failed, "failed")
}

func TestWatchedCalls(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config, command, dir string
		exit                 *int
		during               func(*gittest.Repo)
		want                 []notes.Outcome
	}{
		"pass":            {exit: new(0), want: []notes.Outcome{notes.Passed}},
		"failure":         {exit: new(3), want: []notes.Outcome{notes.Failed}},
		"unproven":        {want: []notes.Outcome{notes.Unknown}},
		"edit":            {exit: new(0), during: func(r *gittest.Repo) { r.Write("new", "") }, want: []notes.Outcome{notes.Changed}},
		"another command": {exit: new(0), command: " -x"},
		"below the top":   {exit: new(0), dir: "sub"},
		"with env":        {exit: new(0), config: "env = [\"A\"]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newProject(t, c.config)
			r.Write("sub/.receipts.toml", "[checks.test]\nrun = \"sh check.sh\"")
			gittest.Must(t, Begin(Call{Key: name, Command: "sh check.sh" + c.command, Dir: r.Path(c.dir), Who: notes.Who{Agent: "claude"}}))
			if c.during != nil {
				c.during(r)
			}
			for range 2 { // an event may fire twice
				gittest.Must(t, End(name, c.exit, "output"))
			}
			recent, err := open(t, r).Recent(10)
			gittest.Must(t, err)
			if !slices.EqualFunc(recent, c.want, func(r *notes.Receipt, want notes.Outcome) bool { return r.Outcome == want && r.Agent == "claude" }) {
				t.Errorf("recorded %+v, want %v", recent, c.want)
			}
		})
	}
}

func TestAnUnfinishedCallEarnsNothingFromALaterOne(t *testing.T) {
	t.Parallel()
	r := newProject(t, "")
	for _, dir := range []string{r.Dir, r.Path("elsewhere")} {
		gittest.Must(t, Begin(Call{Key: t.Name(), Command: "sh check.sh", Dir: dir}))
	}
	gittest.Must(t, End(t.Name(), new(0), ""))
	if result := headResult(t, r); result.State != Missing {
		t.Errorf("the check has %s", result.State)
	}
}

func TestLogsAreBounded(t *testing.T) {
	t.Parallel()
	output := newCapture(io.Discard)
	for _, part := range []string{"first", strings.Repeat("x", 20*logTail), "last"} {
		_, _ = io.CopyBuffer(output, struct{ io.Reader }{strings.NewReader(part)}, make([]byte, 1000))
	}
	log := output.log()
	if len(log) > logHead+logTail+100 || !bytes.HasPrefix(log, []byte("first")) || !bytes.HasSuffix(log, []byte("last")) || output.digest().Bytes != 20*logTail+9 {
		t.Errorf("the log has %d bytes, of %d", len(log), output.digest().Bytes)
	}

	p := open(t, newProject(t, ""))
	var newest notes.Receipt
	for range logsKept + 3 {
		newest.ID = strings.Repeat(newRecord(notes.Who{}).Nonce, 2)
		gittest.Must(t, (&journal{dir: p.Repo.StateDir()}).add(newest.ID))
		p.saveLog(newest.ID, nil)
	}
	logs, err := os.ReadDir(p.logDir())
	if _, kept := p.Log(&newest); err != nil || len(logs) != logsKept || !kept {
		t.Errorf("%d logs are left (%v); the newest: %v", len(logs), err, kept)
	}
}

func TestDetect(t *testing.T) {
	t.Parallel()
	const node = `{"scripts": {"test": "jest"}}`
	for want, files := range map[string]map[string]string{
		"":                                      {"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`, "Makefile": "test := 1\n.PHONY: test\n"},
		"make test":                             {"Makefile": "all test: x\n\ttrue\n", "go.mod": ""},
		"go test ./...":                         {"go.mod": "", "Makefile": "build:\n\techo test: x\n"},
		"npm test":                              {"package.json": "\ufeff" + node},
		"yarn test":                             {"package.json": node, "yarn.lock": ""},
		"pnpm test":                             {"package.json": `{"packageManager": "pnpm@9", "scripts": {"test": "x"}}`},
		"cargo test":                            {"Cargo.toml": ""},
		"uv run pytest":                         {"pyproject.toml": "", "uv.lock": ""},
		"python3 -m pytest":                     {"tests/test_a.py": "def test_a(): pass"},
		"python3 -m unittest discover -s tests": {"tests/test_a.py": "class A(unittest.TestCase): pass"},
	} {
		r := gittest.New(t)
		for name, content := range files {
			r.Write(name, content)
		}
		got := ""
		for _, check := range Detect(r.Dir) {
			got += check.Run
		}
		if got != want {
			t.Errorf("%v: detected %q, want %q", files, got, want)
		}
	}
}
