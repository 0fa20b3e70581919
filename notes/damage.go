package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// damaged gives a failure to read the local notes its way out: back to the
// newest commit that is whole, or else afresh from a remote. Nothing is repaired
// unasked, since what is lost may be a failure or a revocation.
func (s *Store) damaged(err error) error {
	repair := "git update-ref -d " + Ref
	if commit := s.lastWhole(); commit != "" {
		repair = "git update-ref " + Ref + " " + commit
	}
	if s.repo.Garbled(Ref) {
		repair = "rm " + text.Quote(filepath.Join(s.repo.CommonDir, Ref)) + " && " + repair
	}
	if remotes, _ := s.repo.Run("remote"); remotes != "" {
		repair += " && git receipts sync"
	}
	return hint.With(fmt.Errorf("%s is damaged: %w", Ref, err), repair)
}

// maxLookBack bounds the search of the ref's log.
const maxLookBack = 50

// lastWhole returns the newest commit in the ref's log that lacks no object, or "".
func (s *Store) lastWhole() string {
	for _, commit := range s.logged() {
		if _, err := s.repo.Run("rev-list", "--objects", "--quiet", "--no-walk", commit+"^{commit}"); err == nil {
			return commit
		}
	}
	return ""
}

// logged returns what the ref has held, newest first. Git lists no log of a ref
// that is broken, so it is asked only where the log is not a file.
func (s *Store) logged() (ids []string) {
	log, err := os.ReadFile(filepath.Join(s.repo.CommonDir, "logs", Ref))
	for _, line := range slices.Backward(strings.Split(string(log), "\n")) {
		if fields := strings.Fields(line); len(fields) > 1 && len(ids) < maxLookBack { // OLD NEW WHO WHEN
			ids = append(ids, fields[1])
		}
	}
	for err != nil && len(ids) < maxLookBack {
		id, end := s.repo.Run("rev-parse", "--verify", "--quiet", fmt.Sprintf("%s@{%d}", Ref, len(ids)))
		if end != nil {
			break
		}
		ids = append(ids, id)
	}
	return ids
}
