package notes

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/files"
)

// When commits reach a remote and their receipts do not, no later push has those
// commits. So the keys are written down, a line each, until a push takes them.
// Each failure has its own file, which spares concurrent pushes a lock.

func (s *Store) owedDir(remote Remote) string {
	return filepath.Join(s.repo.StateDir(), "owed.v1", path.Base(remote.tracking()))
}

// owed returns the keys that a remote is owed, and the files that say so.
func (s *Store) owed(remote Remote) (keys, debts []string) {
	entries, _ := os.ReadDir(s.owedDir(remote)) // usually there is no such folder
	for _, entry := range entries {
		debt := filepath.Join(s.owedDir(remote), entry.Name())
		if data, err := os.ReadFile(debt); err == nil && !strings.HasPrefix(entry.Name(), ".") {
			keys, debts = append(keys, strings.Fields(string(data))...), append(debts, debt)
		}
	}
	return keys, debts
}

// owe writes down the keys of a parcel that did not arrive.
func (s *Store) owe(remote Remote, parcel Parcel) error {
	var keys []string
	for _, r := range parcel.Records {
		keys = append(keys, r.Keys...)
	}
	data := []byte(strings.Join(union(keys, nil), "\n") + "\n")
	debt := filepath.Join(s.owedDir(remote), fmt.Sprintf("%.8x", sha256.Sum256(data)))
	err := files.Write(debt, data, 0o666)
	if err == nil { // it covers the earlier ones
		settle(slices.DeleteFunc(parcel.debts, func(earlier string) bool { return earlier == debt }))
	}
	return err
}

func settle(debts []string) {
	for _, debt := range debts {
		_ = os.Remove(debt) // one that stays is only looked at again
	}
}
