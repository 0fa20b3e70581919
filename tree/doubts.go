package tree

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
)

// Cause is a way in which the disk and the tree ID disagree.
type Cause int

const (
	// The disk holds something that the ID does not.
	hiddenEdit Cause = iota
	dirtySubmodule
	embedded
	conflict
	// The ID holds something that the disk does not.
	sparse
	uninitialised
	lfsPointer
	replaced
)

func (c Cause) String() string {
	return [...]string{
		hiddenEdit:     "edits hidden by assume-unchanged or skip-worktree",
		dirtySubmodule: "uncommitted changes in a submodule",
		embedded:       "a repository that is neither a submodule nor ignored",
		conflict:       "unresolved conflicts",
		sparse:         "files left out of a sparse checkout",
		uninitialised:  "a submodule that is not fully checked out",
		lfsPointer:     "LFS pointers in place of their content",
		replaced:       "content that git replace stands in for",
	}[c]
}

// Doubt is a path at which a check would not see what the tree ID names.
type Doubt struct {
	Path  string
	Cause Cause
}

// Unseen reports whether the disk holds content that the ID misses. Otherwise
// the ID is right, but some of its content is absent from the disk.
func (d Doubt) Unseen() bool { return d.Cause < sparse }

// Unseen returns the doubts, among paths, that keep the ID from standing for
// the working content.
func (s *Snapshot) Unseen(paths *Paths) []Doubt {
	return slices.DeleteFunc(slices.Clone(s.doubts), func(d Doubt) bool { return !d.Unseen() || !paths.Covers(d.Path) })
}

// Doubts returns all that keeps a run on this disk from proving anything about
// the ID's content at paths.
func (s *Snapshot) Doubts(paths *Paths) ([]Doubt, error) {
	pointers, errPointers := s.lfsPointers()
	standIns, errStandIns := s.replacements()
	if err := cmp.Or(errPointers, errStandIns); err != nil {
		return nil, err
	}
	doubts := slices.Concat(pointers, standIns, s.doubts)
	for name, submodule := range s.submodules {
		inner, err := submodule.Doubts(nil)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(inner, func(d Doubt) bool { return !d.Unseen() }) {
			doubts = append(doubts, Doubt{name, uninitialised})
		}
	}
	return slices.DeleteFunc(doubts, func(d Doubt) bool { return !paths.Covers(d.Path) }), nil
}

// replacements finds the files that a checkout may have taken from another
// object than the one that the index names.
func (s *Snapshot) replacements() (doubts []Doubt, err error) {
	if s.repo.Scratch { // it was made without them
		return nil, nil
	}
	ids, err := s.repo.ReplacedContent()
	if len(ids) == 0 || err != nil {
		return nil, err
	}
	var walk func(path string, e git.Entry, standIn bool) error
	walk = func(path string, e git.Entry, standIn bool) error {
		standIn = standIn || slices.Contains(ids, e.ID())
		if !e.IsTree() {
			if standIn {
				doubts = append(doubts, Doubt{path[1:], replaced})
			}
			return nil
		}
		entries, err := s.trees.Read(e.ID())
		for _, child := range entries {
			err = cmp.Or(err, walk(path+"/"+child.Name, child, standIn))
		}
		return err
	}
	err = walk("", git.NewEntry("", git.ModeTree, s.ID), false)
	return doubts, err
}

const maxPointerSize = 1024

func (s *Snapshot) lfsPointers() ([]Doubt, error) {
	if !s.mayUseLFS() {
		return nil, nil
	}
	stored, err := s.repo.Git(git.Quietly("ls-files", "-z", "--", ":(attr:filter=lfs)")...).Fields()
	var doubts []Doubt
	for _, name := range stored {
		content, err := files.Read(filepath.Join(s.repo.Root, name), maxPointerSize)
		if err == nil && bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/")) {
			doubts = append(doubts, Doubt{name, lfsPointer})
		}
	}
	return doubts, err
}

func isAttributes(name string) bool { return path.Base(name) == ".gitattributes" }

func (s *Snapshot) mayUseLFS() bool {
	mentionsLFS := func(path string) bool {
		content, err := os.ReadFile(path)
		return bytes.Contains(content, []byte("lfs")) || (err != nil && !errors.Is(err, os.ErrNotExist))
	}
	return mentionsLFS(filepath.Join(s.repo.CommonDir, "info", "attributes")) ||
		slices.ContainsFunc(s.found.index.entries, func(e entry) bool {
			return isAttributes(e.path) && mentionsLFS(filepath.Join(s.repo.Root, e.path))
		})
}
