package tree

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func take(t gittest.T, r *gittest.Repo) *Snapshot {
	t.Helper()
	repo, err := git.Open(r.Dir)
	gittest.Must(t, err)
	defer repo.Close()
	snapshot, err := Take(repo, repo.Trees())
	gittest.Must(t, err)
	return snapshot
}

// gitsAnswer stages everything in a copy of the index.
func gitsAnswer(t gittest.T, r *gittest.Repo) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `i=$(git rev-parse --absolute-git-dir)/index
		trap 'rm -f "$i.copy"' EXIT; [ ! -f "$i" ] || cp -p "$i" "$i.copy"
		export GIT_INDEX_FILE="$i.copy"; git add -A --sparse 2>/dev/null; git write-tree`)
	cmd.Dir = r.Dir
	out, err := cmd.Output()
	gittest.Must(t, err)
	return strings.TrimSpace(string(out))
}

func agree(t gittest.T, r *gittest.Repo) *Snapshot {
	t.Helper()
	snapshot := take(t, r)
	if want := gitsAnswer(t, r); snapshot.ID != want {
		t.Fatalf("tree is %s, git says %s:\n%s\n%s", snapshot.ID, want, r.Git("ls-tree", "-r", want), r.Git("ls-files", "-s"))
	}
	return snapshot
}

func gitFiles(t *testing.T, r *gittest.Repo) (listing []string) {
	t.Helper()
	gittest.Must(t, filepath.WalkDir(r.Path(".git"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			content, _ := os.ReadFile(path)
			listing = append(listing, path+string(content))
		}
		return err
	}))
	return listing
}

func TestRandomEditsGiveGitsTree(t *testing.T) {
	t.Parallel()
	names := []string{"a", "a.txt", "a-b", "b", "x.log", "keep.log", "build", "sp ace", "new\nline", "é", "-x", ":c", "*", "b.up", "\xff"}
	contents := []string{"", "one\n", "two\n", "one\r\ntwo\r\n", "\x00\r\n"}
	rapid.Check(t, func(t *rapid.T) {
		r := gittest.New(t, "--object-format="+rapid.SampledFrom([]string{"sha1", "sha256"}).Draw(t, "format"))
		for _, setting := range rapid.SliceOfN(rapid.SampledFrom([]string{
			"core.autocrlf=input", "core.fileMode=false", "core.symlinks=false", "core.splitIndex=true", "index.version=4", "core.untrackedCache=true",
		}), 0, 3).Draw(t, "settings") {
			key, value, _ := strings.Cut(setting, "=")
			r.Git("config", key, value)
		}
		r.Git("config", "filter.up.clean", "tr a-z A-Z")
		r.Write(".gitignore", "*.log\nbuild/\n")
		r.Write(".gitattributes", "*.txt text\n*.up filter=up\n")
		var used []string
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			name := filepath.Join(rapid.SliceOfN(rapid.SampledFrom(names), 1, 3).Draw(t, "path")...)
			if len(used) > 0 && rapid.Bool().Draw(t, "again") {
				name = rapid.SampledFrom(used).Draw(t, "used")
			}
			used = append(used, name, strings.Split(name, "/")[0])
			randomEdit(t, r, name, rapid.SampledFrom(contents).Draw(t, "content"))
		}
		agree(t, r)
	})
}

func randomEdit(t *rapid.T, r *gittest.Repo, name, content string) {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) { // make way
		if info, err := os.Lstat(r.Path(dir)); err == nil && !info.IsDir() {
			_ = os.Remove(r.Path(dir))
		}
	}
	try := func(args ...string) { _, _ = r.Try(append([]string{"--literal-pathspecs"}, args...)...) }
	switch rapid.IntRange(0, 13).Draw(t, "edit") {
	case 0:
		_ = os.RemoveAll(r.Path(name))
	case 1:
		_ = os.Chmod(r.Path(name), 0o755)
	case 2:
		_ = os.RemoveAll(r.Path(name))
		_ = os.Symlink("b", r.Path(name))
	case 3:
		try("add", "-f", "--", name)
	case 4:
		try("add", "-N", "--", name)
	case 5:
		try("rm", "-r", "--cached", "--", name)
	case 6:
		try("add", "-A")
	case 7:
		try("add", "-A")
		try("commit", "-m", "step")
	case 8:
		try("update-index", "--chmod=+x", "--", name)
	case 9:
		_ = os.WriteFile(r.Path(filepath.Join(name, ".gitignore")), []byte("!keep.log\nb\n"), 0o666)
	default:
		_ = os.RemoveAll(r.Path(name))
		r.Write(name, content)
		if old := time.Now().Add(-time.Hour); rapid.Bool().Draw(t, "old") { // so that not every entry is racy
			_ = os.Chtimes(r.Path(name), old, old.Add(time.Duration(len(content))*time.Second))
		}
	}
}

func withSubmodule(t *testing.T, r *gittest.Repo) {
	t.Helper()
	inner := gittest.New(t)
	inner.Write("lib", "1")
	inner.Commit("lib")
	r.Git("submodule", "add", inner.Dir, "sub")
	r.Commit("submodule")
}

func withLFS(r *gittest.Repo) {
	r.Git("lfs", "install", "--local")
	r.Git("lfs", "track", "*.bin")
	r.Write("old.bin", "stored")
	r.Commit("lfs")
}

func TestSpecialWorkTrees(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		arrange func(*testing.T, *gittest.Repo)
		doubts  []Doubt
	}{
		"clean submodule": {withSubmodule, nil},
		"moved submodule": {func(t *testing.T, r *gittest.Repo) {
			withSubmodule(t, r)
			r.Git("-C", "sub", "commit", "--allow-empty", "-m", "moved")
		}, nil},
		"dirty submodule": {func(t *testing.T, r *gittest.Repo) {
			withSubmodule(t, r)
			r.Write("sub/new", "x")
		}, []Doubt{{"sub", dirtySubmodule}}},
		"uninitialised submodule": {func(t *testing.T, r *gittest.Repo) {
			withSubmodule(t, r)
			r.Git("submodule", "deinit", "sub")
		}, []Doubt{{"sub", uninitialised}}},
		"embedded repository": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("clone", "-q", ".", "new/inner")
		}, []Doubt{{"new/inner", embedded}}},
		"repository started in a tracked folder": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("init", "-q", "dir")
			r.Write("dir/new", "x")
		}, nil},
		"assume-unchanged edit": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("update-index", "--assume-unchanged", "a", "dir/b")
			r.Write("a", "edited")
		}, []Doubt{{"a", hiddenEdit}}},
		"skip-worktree edit": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("update-index", "--skip-worktree", "a", "dir/b")
			r.Write("a", "edited")
		}, []Doubt{{"a", hiddenEdit}}},
		"sparse index": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("sparse-checkout", "set", "--sparse-index", "other")
			r.Write("a", "edited")
		}, []Doubt{{"dir/b", sparse}}},
		"split index": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("update-index", "--split-index")
			r.Write("a", "edited")
		}, nil},
		"conflict": {func(_ *testing.T, r *gittest.Repo) {
			r.Write("a", "theirs")
			r.Git("stash")
			r.Write("a", "ours")
			r.Commit("ours")
			_, _ = r.Try("stash", "pop")
		}, []Doubt{{"a", conflict}}},
		"conflict where the index holds the mode and the line ends": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("config", "core.fileMode", "false")
			r.Write("a", "base\r\n")
			r.Git("add", "--chmod=+x", "a")
			r.Commit("base")
			r.Git("config", "core.autocrlf", "input")
			r.Write("a", "theirs\r\n")
			r.Git("stash")
			r.Write("a", "ours\r\n")
			r.Commit("ours")
			_, _ = r.Try("stash", "pop")
		}, []Doubt{{"a", conflict}}},
		"intent to add an executable": {func(_ *testing.T, r *gittest.Repo) {
			r.Git("config", "core.fileMode", "false")
			r.Write("new", "")
			r.Git("add", "--intent-to-add", "--chmod=+x", "new")
		}, nil},
		"attributes that are only in the index": {func(t *testing.T, r *gittest.Repo) {
			r.Write(".gitattributes", "* text\n")
			r.Commit("attributes")
			r.Git("update-index", "--skip-worktree", ".gitattributes")
			gittest.Must(t, os.Remove(r.Path(".gitattributes")))
			r.Write("new", "x\r\n")
		}, []Doubt{{".gitattributes", sparse}}},
		"LFS": {func(_ *testing.T, r *gittest.Repo) {
			withLFS(r)
			r.Write("new.bin", "large")
		}, nil},
		"LFS pointer": {func(_ *testing.T, r *gittest.Repo) {
			withLFS(r)
			r.Write("old.bin", r.Git("show", "HEAD:old.bin")+"\n")
		}, []Doubt{{"old.bin", lfsPointer}}},
		"many new files": {func(_ *testing.T, r *gittest.Repo) {
			for i := range maxPathspecs + 1 {
				r.Write("dir/"+strings.Repeat("n", i+1), "x")
			}
		}, nil},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t)
			r.Write("a", "1")
			r.Write("dir/b", "2")
			r.Commit("first")
			c.arrange(t, r)
			before := gitFiles(t, r)
			take(t, r)
			if !slices.Equal(before, gitFiles(t, r)) {
				t.Error("taking the tree wrote in .git")
			}
			if doubts, err := agree(t, r).Doubts(nil); err != nil || !slices.Equal(doubts, c.doubts) {
				t.Errorf("doubts are %v (%v), want %v", doubts, err, c.doubts)
			}
		})
	}
}

func TestNameThatTheDiskSpellsAnotherWay(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write("src/lib/a", "1")
	folder, err := os.Open(r.Path("src"))
	gittest.Must(t, err)
	defer folder.Close()
	var found survey
	gittest.Must(t, found.findStrangers(int(folder.Fd()), "src/", []string{"Lib"}))
	if !found.needIndex {
		t.Error("git would be asked for new files under a name that it does not list")
	}
}

func TestLinkedWorktree(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write("a", "1")
	r.Commit("first")
	linked := *r
	linked.Dir = filepath.Join(gittest.TempDir(t), "linked")
	r.Git("worktree", "add", linked.Dir)
	linked.Write("b", "2")
	agree(t, &linked)
}

func TestStampsShowAWriteThatWasUndone(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write("a", "1")
	r.Write("b", "1")
	withSubmodule(t, r)
	r.Write("untracked", "1")
	before := take(t, r)
	before.Settle()
	for _, name := range []string{"a", "sub/lib", "untracked"} {
		info, err := os.Stat(r.Path(name))
		gittest.Must(t, err)
		r.Write(name, "1")
		gittest.Must(t, os.Chtimes(r.Path(name), info.ModTime(), info.ModTime()))
	}
	after := take(t, r)
	written := before.Stamps(nil, nil).Written(after.Stamps(nil, nil))
	if after.ID != before.ID || !slices.Equal(written, []string{"a", "sub", "untracked"}) {
		t.Errorf("written: %v; tree went from %s to %s", written, before.ID, after.ID)
	}
}

func FuzzIndex(f *testing.F) {
	for _, version := range []string{"2", "4"} {
		r := gittest.New(f)
		r.Write("a/b", "1")
		r.Write("a/c/d", "2")
		r.Commit("first")
		r.Git("update-index", "--index-version", version)
		data, err := os.ReadFile(r.Path(".git/index"))
		gittest.Must(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if idx, err := parseIndex(data, git.SHA1.Size()); err == nil {
			if id := idx.stagedTree(git.NewTrees(git.SHA1, nil)); !git.SHA1.IsID(id) {
				t.Errorf("tree ID is %q", id)
			}
		}
	})
}
