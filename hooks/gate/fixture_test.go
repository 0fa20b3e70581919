package gate

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"git-receipts/githooks/install"
	"git-receipts/internal/checks"
	"git-receipts/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const policy = "[checks.test]\nrun = \"sh check.sh\"\n"

// fixture builds the repositories that testdata/README.md describes.
func fixture(t testing.TB) *gittest.Repo {
	t.Helper()
	top := gittest.TempDir(t)
	start := func(name string, options ...string) *gittest.Repo {
		r := gittest.New(t, options...)
		gittest.Must(t, os.Rename(r.Dir, filepath.Join(top, name)))
		r.Dir = filepath.Join(top, name)
		return r
	}
	other := start("other")
	other.Write("README.md", "notes\n")
	other.Commit("Start")
	other.Bare()
	other.Git("push", "-qu", "origin", "main")

	r := start("repo", "--initial-branch=good")
	r.Git("remote", "add", "origin", start("origin.git", "--bare").Dir)
	r.Git("config", "alias.p", "push")
	r.Write(".receipts.toml", policy)
	r.Write("check.sh", "test -d src\n")
	r.Write("src/main.go", "package main\n")
	r.Commit("Start")
	r.Git("push", "-q", "origin", "good:old", "good:stale", "good:feature")
	r.Write("README.md", "# App\n")
	r.Commit("Add a README")
	r.Git("tag", "v1")
	pass(t, r)
	r.Git("checkout", "-qb", "feature")
	r.Git("branch", "-qu", "origin/feature")
	r.Write("src/parser.go", "package main\n")
	r.Commit("Add a parser")
	installHook(t, r)
	return r
}

func open(t testing.TB, r *gittest.Repo) *checks.Project {
	t.Helper()
	project, err := checks.Open(r.Dir)
	gittest.Must(t, err)
	t.Cleanup(project.Close)
	return project
}

func installHook(t testing.TB, r *gittest.Repo) {
	t.Helper()
	_, err := install.Install(open(t, r).Repo, false)
	gittest.Must(t, err)
}

// pass runs the check on the working content.
func pass(t testing.TB, r *gittest.Repo) {
	t.Helper()
	runs, err := open(t, r).Run(context.Background(), checks.RunOptions{Jobs: 1, Watcher: unwatched{}})
	if err != nil || !runs[0].Passed() {
		t.Fatalf("run the check: %v", err)
	}
}

type unwatched struct{}

func (unwatched) Started(*checks.Run) io.Writer { return io.Discard }
func (unwatched) Finished(*checks.Run)          {}
func (unwatched) Warn(error)                    {}
