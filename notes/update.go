package notes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
)

// maxAttempts bounds the retries after a lost race, here or on a remote.
const maxAttempts = 40

// update commits the tree that change makes of the current one, and starts over
// if another writer moves the ref first.
func (s *Store) update(message, otherParent string, change func(*View) (string, error)) error {
	s.Identity() // not while others wait
	// Our own writers queue here, which only saves them retries: it is the swap
	// that keeps every record, so a lock that cannot be had stops nothing.
	unlock, err := files.Lock(filepath.Join(s.repo.StateDir(), "notes.lock"))
	if err == nil {
		defer unlock()
	}
	for range maxAttempts {
		if err = s.tryUpdate(message, otherParent, change); !errors.Is(err, git.ErrRefMoved) {
			break
		}
	}
	if mentions(err, "couldn't write", "I/O error") { // git does not say why
		err = hint.With(err, "see that the disk has room")
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", Ref, err)
	}
	return nil
}

func (s *Store) tryUpdate(message, otherParent string, change func(*View) (string, error)) error {
	view, err := s.View()
	if err != nil {
		return err
	}
	if view.commit == "" && otherParent != "" {
		return s.swap(Ref, "", otherParent)
	}
	root, err := change(view)
	if err != nil || (root == view.root && otherParent == "") {
		return err
	}
	commit, err := s.commit(view.layout, root, message, view.commit, otherParent)
	if err != nil {
		return err
	}
	return s.swap(Ref, view.commit, commit)
}

// commit stores a commit, and all that it needs, under the user's identity.
func (s *Store) commit(l layout, root, message string, parents ...string) (string, error) {
	content := "tree " + root + "\n"
	for _, parent := range parents {
		if parent != "" {
			content += "parent " + parent + "\n"
		}
	}
	content += fmt.Sprintf("author %[1]s %[2]d +0000\ncommitter %[1]s %[2]d +0000\n\n%[3]s\n", s.Identity(), time.Now().Unix(), message)
	id := l.Add(git.Object{Kind: git.KindCommit, Data: []byte(content)})
	return id, l.Flush()
}

func (s *Store) swap(ref, from, to string) (err error) {
	for range maxAttempts {
		if err = s.objects().Swap(ref, from, to); !errors.Is(err, git.ErrRefLocked) {
			return err
		}
		s.outwaitLock(ref)
	}
	// A reftable has one lock for all refs, which is not ours to remove.
	return hint.With(err, "if no git is running here, remove the .lock file that a killed one left under "+s.repo.CommonDir)
}

// staleAfter is far longer than git holds a ref's lock.
const staleAfter = 3 * time.Second

// outwaitLock waits for the lock on one of our refs to go, and removes a lock
// that a killed process left behind.
func (s *Store) outwaitLock(ref string) {
	path := filepath.Join(s.repo.CommonDir, ref+".lock")
	first, err := os.Lstat(path)
	for start := time.Now(); err == nil; time.Sleep(5 * time.Millisecond) {
		var now os.FileInfo
		if now, err = os.Lstat(path); err != nil || !now.ModTime().Equal(first.ModTime()) {
			return
		}
		if time.Since(start) > staleAfter || time.Since(first.ModTime()) > staleAfter {
			_ = os.Remove(path) // if it stays, the next attempt reports it
			return
		}
	}
}
