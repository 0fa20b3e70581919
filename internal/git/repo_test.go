package git_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func TestOpenFindsEachKindOfRepository(t *testing.T) {
	t.Parallel()
	unborn, main, linked := gittest.New(t), gittest.New(t), gittest.TempDir(t)
	main.Write("a folder/below/file", "content")
	head := main.Commit("first")
	main.Git("worktree", "add", "-q", "--detach", linked)
	bare := main.Clone("--bare")
	turnedBare, moved, elsewhere := main.Clone(), main.Clone(), gittest.TempDir(t)
	turnedBare.Git("config", "core.bare", "yes")
	moved.Git("config", "core.worktree", elsewhere)
	for dir, want := range map[string][3]string{
		main.Dir:                    {main.Dir, main.Path(".git"), head},
		turnedBare.Dir:              {"", turnedBare.Path(".git"), head},
		moved.Dir:                   {elsewhere, moved.Path(".git"), head},
		unborn.Dir:                  {unborn.Dir, unborn.Path(".git"), ""},
		main.Path("a folder/below"): {main.Dir, main.Path(".git"), head},
		main.Path(".git/objects"):   {"", main.Path(".git"), head},
		linked:                      {linked, main.Path(".git"), head},
		bare.Dir:                    {"", bare.Dir, head},
	} {
		if repo := open(t, dir); [3]string{repo.Root, repo.CommonDir, repo.Head().ID} != want {
			t.Errorf("%s: root %q, common %q, head %q", dir, repo.Root, repo.CommonDir, repo.Head().ID)
		}
	}
	for _, dir := range []string{gittest.TempDir(t), main.Path("absent")} {
		if _, err := git.Open(dir); !errors.Is(err, git.ErrNoRepo) {
			t.Errorf("%s: %v", dir, err)
		}
	}
}

func TestResolveNamesOnlyCommitsAndIgnoresReplacements(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	first := git.Commit{ID: r.Commit("first"), Tree: r.Git("rev-parse", "HEAD^{tree}")}
	r.Git("tag", "-am", "inner", "inner")
	r.Git("tag", "-am", "outer", "outer", "inner")
	r.Write("file", "content")
	r.Commit("second")
	r.Git("replace", "--force", first.ID, r.Git("commit-tree", "-m", "stand-in", "HEAD^{tree}"))
	repo := open(t, r.Dir)
	for _, rev := range []string{first.ID, first.ID[:8], "outer", "HEAD~", ":/first"} {
		if got, err := repo.Resolve(rev); got != first {
			t.Errorf("%s: %v, %v", rev, got, err)
		}
	}
	for _, rev := range []string{"", "absent", "--all", "HEAD:file", "^HEAD", first.Tree, strings.Repeat("1", 40), "absent..HEAD"} {
		if _, err := repo.Select(rev); !errors.Is(err, git.ErrUnknownRevision) {
			t.Errorf("%q: %v", rev, err)
		}
	}
}

func TestACheckoutIsWholeAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write("outside/file", "committed")
	commit := r.Commit("first")
	r.Git("sparse-checkout", "set", "inside")
	checkout, err := open(t, r.Dir).Checkout(t.Context(), commit)
	gittest.Must(t, err)
	if content, err := os.ReadFile(checkout.Root + "/outside/file"); string(content) != "committed" || checkout.Head().ID != commit {
		t.Errorf("%q at %s: %v", content, checkout.Head().ID, err)
	}
	if list := r.Git("worktree", "list"); strings.Contains(list, "\n") {
		t.Errorf("it is registered:\n%s", list)
	}
	checkout.Remove()
	if _, err := os.Stat(checkout.Root); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("it is still there: %v", err)
	}
}

func TestAnErrorIsOneSafeLine(t *testing.T) {
	t.Parallel()
	err := &git.Error{Verb: "push", Stderr: "remote: error: \x1b[31mno        \r\nremote:  \nfatal: failed\n\nSome advice."}
	if got := err.Error(); !strings.HasPrefix(got, "git push: remote: ") || !strings.HasSuffix(got, "no; failed") || strings.Contains(got, "\x1b") {
		t.Errorf("%q", got)
	}
}

func TestParsePushReadsGitsReport(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Bare()
	r.Commit("first")
	r.Commit("second: more")
	r.Git("push", "origin", "main", "main:same", "main:gone")
	out, _ := r.Try("push", "--porcelain", "origin", "main~:refs/heads/main", "main:same", ":gone", "main^{/second: more}:refs/heads/new")
	var got []string
	for _, status := range git.ParsePush([]byte(out)) {
		got = append(got, fmt.Sprint(status.To, " ", status.Flag, " ", status.Rejected()))
	}
	slices.Sort(got)
	if want := []string{"refs/heads/gone - false", "refs/heads/main ! true", "refs/heads/new * false", "refs/heads/same = false"}; !slices.Equal(got, want) {
		t.Errorf("%q from:\n%s", got, out)
	}
}

func FuzzParsePush(f *testing.F) {
	f.Add("To example.com:repo\n!\tHEAD:refs/heads/main\t[rejected] (fetch first)\n \ta:b:c\t1..2\nDone\n")
	f.Fuzz(func(t *testing.T, out string) {
		for _, s := range git.ParsePush([]byte(out)) {
			if line := s.Flag + "\t" + s.From + ":" + s.To + "\t" + s.Summary; !slices.Contains(strings.Split(out, "\n"), line) {
				t.Errorf("%q is not a line of %q", line, out)
			}
		}
	})
}
