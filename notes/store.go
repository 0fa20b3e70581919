package notes

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"git-receipts/internal/git"
)

// Ref holds the receipts, here and on remotes.
const Ref = "refs/notes/receipts"

// Store is a clone's receipts.
type Store struct {
	repo    *git.Repo
	objects func() git.Objects
	// Identity returns the user as a commit names them: "Name <address>".
	Identity func() string
}

// Open returns the store of a repository. It reads nothing yet.
func Open(repo *git.Repo) *Store { return newStore(repo, repo.Objects) }

func newStore(repo *git.Repo, objects func() git.Objects) *Store {
	return &Store{repo, objects, sync.OnceValue(func() string {
		identity, err := repo.Run("var", "GIT_COMMITTER_IDENT")
		if err != nil { // a CI job often has none
			return "git-receipts <git-receipts@localhost>"
		}
		return identity[:strings.LastIndex(identity, ">")+1]
	})}
}

func (s *Store) layout() layout { return layout{git.NewTrees(s.repo.Format, s.objects)} }

// ViewAt returns the receipts at a commit of a notes ref; "" has none.
func (s *Store) ViewAt(commit string) (*View, error) {
	view := &View{layout: s.layout(), commit: commit, damaged: func(err error) error {
		return fmt.Errorf("read the receipts at %s: %w", git.Short(commit), err)
	}}
	root, _, err := view.layout.rootAt(commit)
	if err != nil {
		return nil, view.damaged(err)
	}
	view.root = root
	return view, nil
}

// View returns the receipts as they are now.
func (s *Store) View() (*View, error) {
	commit, err := s.objects().Ref(Ref)
	if err != nil {
		return nil, s.damaged(err)
	}
	view := &View{layout: s.layout(), commit: commit, damaged: s.damaged}
	root, pruned, err := view.layout.rootAt(commit)
	if err != nil {
		return nil, s.damaged(err)
	} else if pruned {
		root, err = s.withOverwritten(view.layout, root)
	}
	view.root = root
	return view, err
}

// Append files sealed records under their keys. Once it returns nil they are
// stored, whatever other writers did meanwhile.
func (s *Store) Append(records ...*Receipt) error {
	for _, r := range records {
		if r.body == "" || !r.coherent() || !s.repo.Format.IsID(r.Tree) { // it could never be read back
			return fmt.Errorf("the record of %q %w", r.Check, ErrForeign)
		}
	}
	return s.update("Record receipts", "", func(v *View) (string, error) { return v.layout.file(v.root, records) })
}

// Keep rewrites every note to hold only the records that choose returns, and
// the lines that cannot be read.
func (s *Store) Keep(choose func([]*Receipt) []*Receipt) (removed int, err error) {
	err = s.update("Clear receipts", "", func(v *View) (string, error) {
		edits, gone := git.Edits{}, map[string]bool{}
		err := v.layout.compare(v.root, "", "", func(key string, blobs, _ []filed) error {
			lines, err := v.layout.lines(blobs)
			if isOversized(err) {
				return nil
			}
			note := parseNote(key, lines)
			kept := choose(note.Records)
			var dropped []string
			for _, r := range note.Records {
				if !slices.Contains(kept, r) {
					dropped, gone[r.ID] = append(dropped, r.Line()), true
				}
			}
			if len(dropped) == 0 {
				return err
			}
			return v.layout.rewrite(edits, key, blobs, lacking(lines, dropped))
		})
		removed = len(gone)
		if err != nil {
			return "", err
		}
		return v.layout.apply(v.root, edits)
	})
	return removed, err
}

// Merge adds every line of a fetched view.
func (s *Store) Merge(theirs *View) error {
	if theirs.commit == "" {
		return nil
	}
	parent := theirs.commit
	if _, err := s.repo.Run("merge-base", "--is-ancestor", theirs.commit, Ref); err == nil {
		parent = ""
	}
	return s.update("Merge receipts", parent, func(v *View) (string, error) { return v.layout.merge(v.root, theirs.root) })
}

// Dropped returns the keys whose notes lose lines when a notes ref moves from
// one commit to another, or to "".
func (s *Store) Dropped(from, to string) ([]string, error) {
	l := s.layout()
	roots := [2]string{}
	for i, commit := range []string{from, to} {
		if commit != "" {
			object, err := l.Object(commit, git.KindCommit, git.NoLimit)
			if err != nil {
				return nil, err
			}
			roots[i] = object.Header("tree")
		}
	}
	return l.dropped(roots[0], roots[1])
}
