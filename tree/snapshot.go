// Package tree names content: the working content by the tree ID that git would
// give it, and a set of paths by a key.
package tree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// Snapshot is the working content at one moment.
type Snapshot struct {
	// ID is what git add -A && git write-tree would print.
	ID string

	repo       *git.Repo
	trees      *git.Trees
	found      *survey
	added      Stamps // of untracked files and of submodules
	doubts     []Doubt
	submodules map[string]*Snapshot
}

// Take snapshots the work tree. It changes neither the index nor the object
// store: trees that the store lacks are left in trees.
func Take(repo *git.Repo, trees *git.Trees) (*Snapshot, error) {
	if err := repo.NeedWorkTree(); err != nil {
		return nil, err
	}
	ask := &scratch{repo: repo}
	defer ask.close()
	idx, err := ask.index()
	if err != nil {
		return nil, err
	}
	staged := make(chan string, 1)
	go func() { staged <- idx.stagedTree(trees) }()
	found, err := surveyDisk(repo.Root, idx, repo.Format)
	if err != nil {
		return nil, err
	}
	t := taking{Snapshot: &Snapshot{repo: repo, trees: trees, found: found, submodules: map[string]*Snapshot{}}, edits: git.Edits{}}
	if err := t.reconcile(ask); err != nil {
		return nil, err
	}
	if t.ID, err = trees.Edit(<-staged, t.edits); err != nil {
		return nil, err
	}
	return t.Snapshot, nil
}

// taking works out the edits that turn the staged tree into the working one.
type taking struct {
	*Snapshot
	edits   git.Edits
	toHash  []string
	current []entry // the index entries that bear on how git hashes those
}

func (t *taking) reconcile(ask *scratch) error {
	for i, found := range t.found.findings {
		if found == clean {
			continue
		}
		if err := t.tracked(t.found.index.entries[i], found); err != nil {
			return err
		}
	}
	untracked, err := ask.untracked(t.found)
	if err != nil {
		return err
	}
	for _, path := range untracked {
		if err := t.untracked(path); err != nil {
			return err
		}
	}
	hashed, err := ask.hash(t.toHash, t.current)
	if err != nil {
		return err
	}
	for _, path := range t.toHash {
		t.edits[path] = hashed[path]
	}
	for _, e := range t.current {
		if e.staged() && hashed[e.path] == e.treeEntry("") {
			delete(t.edits, e.path)
		} else if e.hidden() {
			t.hide(e)
		}
	}
	return nil
}

func (t *taking) hide(e entry) {
	delete(t.edits, e.path)
	t.doubt(e.path, hiddenEdit)
}

// doubt notes a cause once, though a conflict has an entry for each side.
func (t *taking) doubt(path string, cause Cause) {
	if doubt := (Doubt{path, cause}); len(t.doubts) == 0 || t.doubts[len(t.doubts)-1] != doubt {
		t.doubts = append(t.doubts, doubt)
	}
}

func (t *taking) tracked(e entry, found finding) error {
	if e.flags&flagStage != 0 {
		t.doubt(e.path, conflict)
	}
	switch {
	case found == gone && e.flags&flagSkipWorktree != 0:
		t.found.needIndex = true // it may hold a .gitignore that the disk lacks
		t.doubt(e.path, sparse)
		if isAttributes(e.path) { // git reads it from the index
			t.current = append(t.current, e)
		}
	case found == folder && t.holdsRepository(e.path):
		return t.nested(e.path, e.mode() == git.ModeSubmodule)
	case found == folder && e.mode() == git.ModeSubmodule:
		t.doubt(e.path, uninitialised)
	case (found == gone || found == folder) && e.hidden():
		t.hide(e)
	case found == gone || found == folder:
		t.edits[e.path] = git.Entry{}
	case found == otherMode:
		t.rehash(e)
	default:
		t.rehash(e.withoutStat())
	}
	return nil
}

// rehash queues a tracked file. Of a conflict's sides, git add goes by ours.
func (t *taking) rehash(e entry) {
	last := len(t.current) - 1
	if last < 0 || t.current[last].path != e.path {
		t.toHash, t.current = append(t.toHash, e.path), append(t.current, e)
	} else if e.flags&flagStage == stageOurs {
		t.current[last] = e
	}
}

func (t *taking) untracked(path string) error {
	if repository, ok := strings.CutSuffix(path, "/"); ok {
		return t.nested(repository, false)
	}
	var stat unix.Stat_t
	if err := lstatAt(unix.AT_FDCWD, filepath.Join(t.repo.Root, path), &stat); err == nil {
		t.added = append(t.added, Stamp{path, t.found.stamp(&stat)})
	}
	t.toHash = append(t.toHash, path)
	return nil
}

func (t *taking) holdsRepository(path string) bool {
	_, err := os.Lstat(filepath.Join(t.repo.Root, path, ".git"))
	return err == nil
}

// nested records a repository inside this one by its HEAD, as git does.
func (t *taking) nested(path string, isSubmodule bool) error {
	if _, done := t.edits[path]; done {
		return nil
	}
	dir := filepath.Join(t.repo.Root, path)
	repo, err := git.Open(dir)
	if err != nil || repo.Root != dir || repo.Head().ID == "" {
		return hint.With(fmt.Errorf("%s is a repository with no commit checked out, which git cannot add", text.Line(path)),
			"commit in it, remove it, or list it in .gitignore")
	}
	defer repo.Close()
	t.edits[path] = git.NewEntry("", git.ModeSubmodule, repo.Head().ID)
	if !isSubmodule {
		t.doubt(path, embedded)
		return nil
	}
	repo.Scratch = t.repo.Scratch
	inner, err := Take(repo, repo.Trees())
	if err != nil {
		return fmt.Errorf("in submodule %s: %w", text.Line(path), err)
	}
	if inner.ID != repo.Head().Tree || slices.ContainsFunc(inner.doubts, Doubt.Unseen) {
		t.doubt(path, dirtySubmodule)
	}
	t.submodules[path] = inner
	t.added = append(t.added, Stamp{path, inner.Stamps(nil, nil).sum()})
	return nil
}
