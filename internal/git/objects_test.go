package git_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const ref = "refs/notes/test"

func open(t gittest.T, dir string) *git.Repo {
	t.Helper()
	repo, err := git.Open(dir)
	gittest.Must(t, err)
	t.Cleanup(repo.Close)
	return repo
}

// fixture is a scratch repository, and one kind of store on it.
type fixture struct {
	*gittest.Repo
	git.Objects
	format git.Format
	reopen func() git.Objects
}

// eachStore runs a test on the default store, which is libgit2 where that is
// linked, on git's plumbing, and on SHA-256.
func eachStore(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	for _, kind := range []struct {
		name   string
		format git.Format
		store  func(*git.Repo) git.Objects
	}{{"default", git.SHA1, (*git.Repo).Objects}, {"plumbing", git.SHA1, (*git.Repo).Plumbing}, {"sha256", git.SHA256, (*git.Repo).Objects}} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			scratch := gittest.New(t, "--object-format="+string(kind.format))
			reopen := func() git.Objects {
				repo, err := git.Open(scratch.Dir)
				gittest.Must(t, err)
				store := kind.store(repo)
				t.Cleanup(store.Close)
				return store
			}
			test(t, fixture{scratch, reopen(), kind.format, reopen})
		})
	}
}

func blob(content string) git.Object { return git.Object{Kind: git.KindBlob, Data: []byte(content)} }

func TestGitReadsWhatIsWritten(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		for _, count := range []int{0, 1, 150} { // the last goes as one pack
			var objects []git.Object
			for i := range count {
				objects = append(objects, blob(strings.Repeat("\x00\n\xff", i*i)))
			}
			gittest.Must(t, f.Objects.Write(objects))
			for _, want := range objects {
				got, err := f.Read(f.format.Hash(want), git.NoLimit)
				if err != nil || got.Kind != want.Kind || !bytes.Equal(got.Data, want.Data) {
					t.Fatalf("a blob of %d bytes came back as a %s of %d: %v", len(want.Data), got.Kind, len(got.Data), err)
				}
			}
			if listed := strings.Fields(f.Git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")); len(listed) != count {
				t.Errorf("git has %d objects of %d", len(listed), count)
			}
		}
		f.Git("fsck", "--strict")
	})
}

func TestAWriteGetsPastAFolderThatIsGone(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		// A link to nowhere is a folder that is gone however often it is made.
		id := f.format.Hash(blob("content"))
		gittest.Must(t, os.Symlink("gone", f.Path(".git/objects/"+id[:2])))
		gittest.Must(t, f.Objects.Write([]git.Object{blob("content")}))
		if got, err := f.Read(id, 100); string(got.Data) != "content" {
			t.Error(err)
		}
	})
}

func TestReadsFollowARepack(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		for round := range 3 {
			message := fmt.Sprintln("commit", round)
			id := f.Commit(message)
			f.Git("gc", "-q")
			got, err := f.Read(id, 1000)
			if err != nil || got.Kind != git.KindCommit || got.Message() != message || got.Header("tree") != f.Git("rev-parse", "HEAD^{tree}") {
				t.Fatalf("%s, %v", got.Data, err)
			}
		}
	})
}

func TestMissingAndOversizedObjectsLeaveTheStoreUsable(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		large := blob(strings.Repeat("x", 1<<20))
		gittest.Must(t, f.Objects.Write([]git.Object{large}))
		id := f.format.Hash(large)
		for _, missing := range []string{f.format.Hash(blob("absent")), "", "HEAD", id[:10], id + "\n" + id} {
			if _, err := f.Read(missing, git.NoLimit); !errors.Is(err, git.ErrNoObject) {
				t.Errorf("%q: %v", missing, err)
			}
		}
		if _, err := f.Read(id, 1<<20-1); !errors.Is(err, files.ErrTooLarge) {
			t.Errorf("a byte past the limit: %v", err)
		}
		if got, err := f.Read(id, 1<<20); err != nil || len(got.Data) != 1<<20 {
			t.Errorf("at the limit: %d bytes, %v", len(got.Data), err)
		}
	})
}

func TestSwapMovesARefOnlyFromWhereItIs(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		a, b, c := f.Commit("a"), f.Commit("b"), f.Commit("c")
		f.Git("update-ref", ref+"-other/x", c)
		for i, step := range []struct {
			from, to, holds string
			err             error
		}{
			{a, b, "", git.ErrRefMoved}, {"", a, a, nil}, {"", b, a, git.ErrRefMoved},
			{b, c, a, git.ErrRefMoved}, {a, b, b, nil}, {a, c, b, git.ErrRefMoved}, {b, c, c, nil},
		} {
			if i%2 == 0 {
				f.Git("pack-refs", "--all")
			}
			err := f.Swap(ref, step.from, step.to)
			if holds, errRef := f.Ref(ref); !errors.Is(err, step.err) || holds != step.holds || errRef != nil {
				t.Fatalf("step %d: %v; the ref holds %q, %v", i, err, holds, errRef)
			}
		}
		f.Repo.Write(".git/"+ref+".lock", "")
		if err := f.Swap(ref, c, a); !errors.Is(err, git.ErrRefLocked) {
			t.Errorf("under a lock: %v", err)
		}
	})
}

func TestSwapLogsEveryMoveAndRunsNoHook(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		a, b := f.Commit("a"), f.Commit("b")
		f.Git("config", "core.logAllRefUpdates", "false")
		f.Repo.Write(".git/hooks/reference-transaction", "#!/bin/sh\nexit 1\n")
		gittest.Must(t, os.Chmod(f.Path(".git/hooks/reference-transaction"), 0o700))
		gittest.Must(t, errors.Join(f.Swap(ref, "", a), f.Swap(ref, a, b)))
		if log := f.Git("rev-list", "--walk-reflogs", ref); log != b+"\n"+a {
			t.Errorf("the log is %q", log)
		}
	})
}

func TestOneOfManyRacersWinsASwap(t *testing.T) {
	eachStore(t, func(t *testing.T, f fixture) {
		stores := []git.Objects{f.Objects, f.reopen(), f.reopen(), f.reopen()}
		var commits []string
		for i := range 2 * len(stores) {
			commits = append(commits, f.Commit(fmt.Sprint(i)))
		}
		holds := "" // the first race is to create the ref
		for round := range 10 {
			var winners atomic.Int32
			var racers sync.WaitGroup
			for i, store := range stores {
				racers.Go(func() {
					if err := store.Swap(ref, holds, commits[2*i+round%2]); err == nil {
						winners.Add(1)
					} else if !errors.Is(err, git.ErrRefMoved) && !errors.Is(err, git.ErrRefLocked) {
						t.Error(err)
					}
				})
			}
			if racers.Wait(); winners.Load() != 1 {
				t.Fatalf("round %d had %d winners", round, winners.Load())
			}
			holds = f.Git("rev-parse", ref)
		}
	})
}

const plumbing = "git plumbing"

func TestLibgit2ServesOnlyWhatItCan(t *testing.T) {
	t.Parallel()
	preferred := "libgit2"
	if git.Libgit2Version() == "" {
		preferred = plumbing
	}
	plain := gittest.New(t)
	plain.Write("file", "content")
	plain.Commit("first")
	plain.Git("config", "uploadpack.allowFilter", "true")
	linked := gittest.TempDir(t)
	plain.Git("worktree", "add", "-q", "--detach", linked)
	for name, c := range map[string]struct{ dir, want string }{
		"plain":         {plain.Dir, preferred},
		"linked":        {linked, preferred},
		"bare":          {plain.Clone("--bare").Dir, preferred},
		"shallow":       {plain.Clone("--depth=1").Dir, preferred},
		"SHA-256":       {gittest.New(t, "--object-format=sha256").Dir, plumbing},
		"partial clone": {plain.Clone("--filter=blob:none").Dir, plumbing},
		"shared":        {gittest.New(t, "--shared=group").Dir, plumbing},
	} {
		if got := open(t, c.dir).Objects().Name(); got != c.want {
			t.Errorf("%s: served by %s, want %s", name, got, c.want)
		}
	}
}

func TestQuarantinedObjectsAreReadAndNoRefMoves(t *testing.T) {
	sender, server := gittest.New(t), gittest.New(t, "--bare")
	arriving := sender.Commit("first")
	t.Chdir(server.Dir)
	t.Setenv("GIT_DIR", ".")
	t.Setenv("GIT_OBJECT_DIRECTORY", sender.Path(".git/objects"))
	t.Setenv("GIT_QUARANTINE_PATH", sender.Path(".git/objects"))
	repo, err := git.OpenReceiving()
	gittest.Must(t, err)
	defer repo.Close()
	if _, err := repo.Objects().Read(arriving, git.NoLimit); err != nil || repo.Objects().Name() != plumbing {
		t.Errorf("%s: %v", repo.Objects().Name(), err)
	}
	if repo.Objects().Swap(ref, "", arriving) == nil {
		t.Error("a ref was moved to an object that may yet be discarded")
	}
	if _, err := open(t, ".").Objects().Read(arriving, git.NoLimit); !errors.Is(err, git.ErrNoObject) {
		t.Errorf("Open heeded git's variables: %v", err)
	}
}
