package notes

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func (c *clone) gitNotes(args ...string) string {
	c.t.Helper()
	return c.Git(append([]string{"notes", "--ref", "receipts"}, args...)...)
}

func TestGitReadsOurNotesAndWeReadWhatItRelays(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		c.Commit("first")
		records := []*Receipt{c.add(Passed, c.Git("rev-parse", "HEAD^{tree}"))}
		for _, stage := range []struct{ notes, depth int }{{20, 0}, {300, 1}} {
			for len(records) < stage.notes {
				records = append(records, record(Passed, c.key(len(records))))
			}
			gittest.Must(t, c.Append(records...))
			if shown := c.gitNotes("show", "HEAD^{tree}"); shown != records[0].Line() {
				t.Errorf("git shows %q", shown)
			}
			appended := record(Failed, records[1].Tree)
			c.gitNotes("append", "-m", appended.Line(), appended.Tree)
			c.Git("cat-file", "-e", Ref+":"+pathAt(appended.Tree, stage.depth)) // git has laid them out anew
			records = append(records, appended, c.add(Failed, appended.Tree))
			c.holds(records...)
		}
	})
}

func TestEveryDepthIsReadAndOtherFilesAreKept(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		key := c.key("at several depths")
		neighbour := record(Passed, key[:4]+c.key("flat, beside a folder")[4:])
		records, others := []*Receipt{neighbour}, []string{"README", key[:2] + "/other.txt", key[:2] + "/" + key[2:9]}
		laid := map[string]string{neighbour.Tree: neighbour.Line()}
		for _, depth := range []int{0, 1, 2, 5} {
			r := record(Passed, key)
			records, laid[pathAt(key, depth)] = append(records, r), r.Line()+"\n"
		}
		for _, path := range others {
			laid[path] = "not a note"
		}
		c.lay(Ref, laid)
		c.holds(records...)
		c.holds(append(records, c.add(Failed, key))...)
		want := slices.Sorted(slices.Values(append(others, neighbour.Tree, pathAt(key, 2))))
		if paths := strings.Fields(c.Git("ls-tree", "-r", "--name-only", Ref)); !slices.Equal(paths, want) {
			t.Errorf("the tree holds %q, want %q", paths, want)
		}
	})
}

func TestWeReadGitsMergeAndGitReadsOurs(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		key := c.key("both")
		ours, theirs, apart := c.add(Passed, key), record(Failed, key), record(Passed, c.key("theirs"))
		start := c.view().commit
		c.lay("refs/notes/other", map[string]string{key: theirs.Line() + "\n", apart.Tree: apart.Line() + "\n"})
		c.gitNotes("merge", "-s", "cat_sort_uniq", "refs/notes/other")
		c.holds(ours, theirs, apart)
		byGit := c.gitNotes("list")

		c.Git("update-ref", Ref, start)
		other, err := c.ViewAt(c.Git("rev-parse", "refs/notes/other"))
		gittest.Must(t, err)
		gittest.Must(t, c.Merge(other))
		if byUs := c.gitNotes("list"); byUs != byGit {
			t.Errorf("our merge gives\n%s\nand git's\n%s", byUs, byGit)
		}
		merged := c.view().commit
		if gittest.Must(t, c.Merge(other)); c.view().commit != merged {
			t.Error("merging again made a commit")
		}
	})
}

// memory is a layout that never reaches a repository.
func memory() layout { return layout{git.NewTrees(git.SHA1, nil)} }

func (l layout) treeOf(t gittest.T, files map[string]string) string {
	edits := git.Edits{}
	for path, content := range files {
		edits[path] = git.NewEntry("", git.ModeFile, l.Add(git.Object{Kind: git.KindBlob, Data: []byte(content)}))
	}
	root, err := l.Edit("", edits)
	gittest.Must(t, err)
	return root
}

func TestALargeMergeKeepsOurOtherFiles(t *testing.T) {
	t.Parallel()
	l, many := memory(), map[string]string{}
	for i := range 2 * manyEdits {
		many[keyIn(git.SHA1, i)] = "theirs"
	}
	for _, path := range []string{"README", keyIn(git.SHA1, "ours")} {
		root, err := l.merge(l.treeOf(t, map[string]string{path: "ours"}), l.treeOf(t, many))
		gittest.Must(t, err)
		if merged, err := l.Diff("", root); len(merged) != len(many)+1 {
			t.Errorf("with %s: %d files, %v", path, len(merged), err)
		}
	}
}

func TestOnlyFilesAreNotes(t *testing.T) {
	t.Parallel()
	l, key := memory(), keyIn(git.SHA1, 1)
	for _, mode := range []git.Mode{git.ModeSubmodule, git.ModeSymlink} {
		view := &View{layout: l, root: l.Make([]git.Entry{git.NewEntry(key, mode, keyIn(git.SHA1, "absent"))})}
		_, errNote := view.Note(key)
		if _, errFind := view.Find(""); errNote != nil || errFind != nil {
			t.Errorf("mode %o: %v, %v", mode, errNote, errFind)
		}
	}
}

// keysSharingFolders are few, and alike in their first digits.
var keysSharingFolders = func() (keys []string) {
	for _, start := range []string{"aaaaaa", "aaaabb", "aabbaa", "abaaaa", "bbaaaa"} {
		keys = append(keys, start+strings.Repeat("0", 34))
	}
	return keys
}()

// drawNotes returns a notes tree at mixed depths, and its "key line" pairs.
func drawNotes(t *rapid.T, l layout) (root string, pairs []string) {
	files := map[string]string{}
	for range rapid.IntRange(0, 8).Draw(t, "lines") {
		key, line := rapid.SampledFrom(keysSharingFolders).Draw(t, "key"), rapid.SampledFrom([]string{"x", "y", "z"}).Draw(t, "line")
		files[pathAt(key, rapid.IntRange(0, 3).Draw(t, "depth"))] += line + "\n\n"
		pairs = append(pairs, key+" "+line)
	}
	return l.treeOf(t, files), union(pairs, nil)
}

func pairsIn(t *rapid.T, l layout, root string) (pairs []string) {
	for _, key := range keysSharingFolders {
		lines, err := (&View{layout: l, root: root}).lines(key)
		gittest.Must(t, err)
		for _, line := range lines {
			pairs = append(pairs, key+" "+line)
		}
	}
	return pairs
}

func TestMergeIsAUnion(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		l := memory()
		merge := func(ours, theirs string) string {
			root, err := l.merge(ours, theirs)
			gittest.Must(t, err)
			return root
		}
		a, inA := drawNotes(t, l)
		b, inB := drawNotes(t, l)
		c, inC := drawNotes(t, l)
		want := union(inA, slices.Concat(inB, inC))
		for _, all := range []string{merge(merge(a, b), c), merge(merge(b, a), c), merge(c, merge(b, a))} {
			if got := pairsIn(t, l, all); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
			if merge(all, all) != all || merge(all, a) != all || merge(all, c) != all {
				t.Fatal("merging what is there already changed the tree")
			}
		}
	})
}

func TestDroppedNamesExactlyTheKeysThatLoseLines(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		l, losing := memory(), map[string]bool{}
		before, inBefore := drawNotes(t, l)
		after, inAfter := drawNotes(t, l)
		for _, pair := range lacking(inBefore, inAfter) {
			losing[strings.Fields(pair)[0]] = true
		}
		if got, err := l.dropped(before, after); err != nil || !slices.Equal(got, slices.Sorted(maps.Keys(losing))) {
			t.Fatalf("got %q, want %v: %v", got, losing, err)
		}
	})
}

func FuzzNotesTree(f *testing.F) {
	key := keysSharingFolders[0]
	f.Add(pathAt(key, 2), pathAt(key, 19), record(Passed, key).Line())
	f.Add("aa", key+"/x", "\x00\n")
	f.Fuzz(func(t *testing.T, first, second, content string) {
		l := memory()
		root := l.treeOf(t, map[string]string{first: content, second: content + "\nmore"})
		if _, err := (&View{layout: l, root: root}).Find(""); err != nil {
			return // a name that no tree can hold
		}
		added := record(Failed, key)
		view, err := (&View{layout: l, root: root}).With([]*Receipt{added})
		gittest.Must(t, err)
		note, errNote := view.Note(key)
		dropped, err := l.dropped(root, view.root)
		if !slices.Contains(ids(note.Records), added.ID) || len(dropped) > 0 || err != nil {
			t.Errorf("holds %q and dropped %q: %v, %v", ids(note.Records), dropped, errNote, err)
		}
	})
}
