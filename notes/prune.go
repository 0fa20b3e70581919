package notes

import (
	"strings"

	"git-receipts/internal/git"
)

// rootAt returns the notes tree of a commit. It looks past git notes prune,
// which deletes the notes on uncommitted trees and on keys of paths, since
// neither is an object.
func (l layout) rootAt(commit string) (root string, pruned bool, err error) {
	if commit == "" {
		return "", false, nil
	}
	object, err := l.Object(commit, git.KindCommit, git.NoLimit)
	if err != nil {
		return "", false, err
	}
	root = object.Header("tree")
	if !strings.HasPrefix(object.Message(), "Notes removed by 'git notes prune'") {
		return root, false, nil
	}
	before, _, err := l.rootAt(object.Header("parent"))
	if err != nil {
		return "", true, err
	}
	// The message alone must not hide what the commit holds.
	if hidden, err := l.dropped(root, before); err != nil || len(hidden) > 0 {
		return root, true, err
	}
	return before, true, nil
}

// withOverwritten adds what the ref held before git notes prune, which moves it
// without looking whether another writer has just done so.
func (s *Store) withOverwritten(l layout, root string) (string, error) {
	earlier, err := s.repo.Run("rev-list", "--walk-reflogs", "--max-count=8", Ref, "--")
	for commit := range strings.FieldsSeq(earlier) {
		other, pruned, errOther := l.rootAt(commit)
		if errOther == nil {
			root, errOther = l.merge(root, other)
		}
		if errOther != nil || !pruned {
			return root, errOther
		}
	}
	return root, err
}
