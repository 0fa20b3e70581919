package install

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

// stubGate stands in for the program. It logs its arguments and input, answers a
// probe, and refuses while the git folder holds a file named "refuse".
const stubGate = `#!/bin/sh
[ -z "$RECEIPTS_PROBE" ] || { cat >>"$RECEIPTS_PROBE"; exit 1; }
dir=$(git rev-parse --git-common-dir)
echo "gate $3 $(grep -c refs/)" >>"$dir/calls"
[ ! -e "$dir/refuse" ]
`

// logCall is a line for a hook that logs as stubGate does.
const logCall = `echo "theirs $1 $(wc -l | tr -d ' ')" >>"$(git rev-parse --git-common-dir)/calls"` + "\n"

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "stub-")
	if err == nil {
		err = os.WriteFile(filepath.Join(bin, program), []byte(stubGate), 0o755)
	}
	if err != nil {
		panic(err)
	}
	_ = os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	code := gittest.Run(m)
	_ = os.RemoveAll(bin)
	os.Exit(code)
}

// clone is a repository with a remote and one commit.
type clone struct {
	*gittest.Repo
	t *testing.T
}

func newClone(t *testing.T) clone {
	c := clone{gittest.New(t), t}
	c.Bare()
	c.Commit("first")
	return c
}

func (c clone) script(name, content string) {
	c.Write(name, content)
	gittest.Must(c.t, os.Chmod(c.Path(name), 0o755))
}

func (c clone) open() *git.Repo {
	repo, err := git.Open(c.Dir)
	gittest.Must(c.t, err)
	return repo
}

func (c clone) do(step func(*git.Repo, bool) ([]Change, error), dryRun bool) []Change {
	c.t.Helper()
	changes, err := step(c.open(), dryRun)
	gittest.Must(c.t, err)
	return changes
}

// push sends two new refs, and compares the outcome and the hooks' calls with want.
func (c clone) push(accepted bool, want ...string) {
	c.t.Helper()
	_ = os.Remove(c.Path(".git/calls"))
	name := filepath.Base(gittest.TempDir(c.t))
	out, err := c.Try("push", "origin", "HEAD:refs/heads/"+name, "HEAD:refs/tags/"+name)
	if got := strings.TrimSpace(read(c.Path(".git/calls"))); (err == nil) != accepted || got != strings.Join(want, "\n") {
		c.t.Fatalf("push: error %v, calls %q; want accepted %v, calls %q\n%s", err, got, accepted, want, out)
	}
}

// snapshot describes every file that installing might touch.
func (c clone) snapshot() map[string]string {
	state := map[string]string{"config": c.Git("config", "--local", "--list")}
	gittest.Must(c.t, filepath.WalkDir(c.Dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, c.Dir)
		if err != nil || entry.IsDir() || strings.HasPrefix(name, "/.git/") && !strings.HasPrefix(name, "/.git/hooks") {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			state[name] = info.Mode().String() + read(path)
		}
		return err
	}))
	return state
}

func (c clone) wantSnapshot(want map[string]string) {
	c.t.Helper()
	if got := c.snapshot(); !maps.Equal(got, want) {
		c.t.Fatalf("files are\n%q\nwant\n%q", got, want)
	}
}
