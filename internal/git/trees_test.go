package git_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

// drawFiles returns a tree's files by path. The names sort differently as files
// and as folders, and are few enough that one is often both in turn.
func drawFiles(t *rapid.T, format git.Format) git.Edits {
	name := rapid.SampledFrom([]string{"a", "a.b", "a0", "a-", "b c", "\xff\n"})
	mode := rapid.SampledFrom([]git.Mode{git.ModeFile, git.ModeExecutable, git.ModeSymlink, git.ModeSubmodule})
	files := git.Edits{}
	for _, names := range rapid.SliceOfN(rapid.SliceOfN(name, 1, 3), 0, 12).Draw(t, "paths") {
		path := strings.Join(names, "/")
		maps.DeleteFunc(files, func(other string, _ git.Entry) bool {
			return strings.HasPrefix(other, path+"/") || strings.HasPrefix(path, other+"/")
		})
		files[path] = git.NewEntry("", mode.Draw(t, "mode"), format.Hash(blob(name.Draw(t, "content"))))
	}
	return files
}

// gitsTree has git write the tree of the files.
func gitsTree(t *rapid.T, repo *git.Repo, files git.Edits) string {
	var listing []byte
	for path, entry := range files {
		listing = fmt.Appendf(listing, "%o %s\t%s\x00", entry.Mode, entry.ID(), path)
	}
	index := "GIT_INDEX_FILE=" + gittest.TempDir(t) + "/index"
	_, err := repo.Git("update-index", "-z", "--index-info").With(index).Input(listing).Output()
	gittest.Must(t, err)
	id, err := repo.Git("write-tree", "--missing-ok").With(index).Text()
	gittest.Must(t, err)
	return id
}

func TestEditAndDiffAgreeWithGit(t *testing.T) {
	t.Parallel()
	repos := []*git.Repo{open(t, gittest.New(t).Dir), open(t, gittest.New(t, "--object-format=sha256").Dir)}
	rapid.Check(t, func(t *rapid.T) {
		repo := repos[rapid.IntRange(0, 1).Draw(t, "format")]
		before, after := drawFiles(t, repo.Format), drawFiles(t, repo.Format)
		from, to := gitsTree(t, repo, before), gitsTree(t, repo, after)
		trees := repo.Trees()
		edits, err := trees.Diff(from, to)
		gittest.Must(t, err)
		differing, err := repo.Git("diff-tree", "-r", "-z", "--name-only", from, to).Fields()
		gittest.Must(t, err)
		if slices.Sort(differing); !slices.Equal(slices.Sorted(maps.Keys(edits)), differing) {
			t.Fatalf("Diff gives %q, git %q", slices.Sorted(maps.Keys(edits)), differing)
		}
		for root, edits := range map[string]git.Edits{from: edits, "": after} {
			if got, err := trees.Edit(root, edits); got != to {
				t.Fatalf("Edit of %q gives %s, git %s: %v", root, got, to, err)
			}
		}
		for path, want := range after {
			if got, err := trees.Find(to, path); got.Mode != want.Mode || got.Raw != want.Raw {
				t.Fatalf("Find of %q gives %v: %v", path, got, err)
			}
		}
	})
}

// recorder is a store that only notes what it is given.
type recorder struct {
	git.Objects
	kinds []git.Kind
}

func (r *recorder) Write(objects []git.Object) error {
	for _, object := range objects {
		r.kinds = append(r.kinds, object.Kind)
	}
	return nil
}

func TestFlushWritesEachObjectOnceAndAfterWhatItNames(t *testing.T) {
	t.Parallel()
	store := &recorder{}
	trees := git.NewTrees(git.SHA1, func() git.Objects { return store })
	file := git.NewEntry("", git.ModeFile, trees.Add(blob("content")))
	root, err := trees.Edit("", git.Edits{"a/b/file": file, "c/b/file": file})
	gittest.Must(t, err)
	trees.Add(git.Object{Kind: git.KindCommit, Data: []byte("tree " + root)})
	gittest.Must(t, trees.Flush())
	gittest.Must(t, trees.Flush())
	if got := fmt.Sprint(store.kinds); got != "[blob tree tree tree commit]" {
		t.Error(got)
	}
}

func FuzzReadTree(f *testing.F) {
	id := strings.Repeat("\x01", 20)
	for _, seed := range []string{"", "100644 a\x00" + id + "40000 b c\x00" + id, "100644 a\x00short", "8 a\x00" + id, "100644 \x00" + id} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		trees := git.NewTrees(git.SHA1, nil)
		entries, err := trees.Read(trees.Add(git.Object{Kind: git.KindTree, Data: data}))
		if err != nil {
			return
		}
		encoded := git.EncodeTree(entries)
		again, err := trees.Read(trees.Add(encoded))
		// Only zeros before a mode are lost.
		if err != nil || !slices.Equal(entries, again) || (len(encoded.Data) == len(data) && !bytes.Equal(encoded.Data, data)) {
			t.Errorf("%q came back as %q: %v", data, encoded.Data, err)
		}
	})
}
