package checks

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"git-receipts/notes"
)

// journal lists the IDs of the records that this clone made, oldest first. An
// ID is a digest of its record, so no fetched record can pose as one of them.
type journal struct {
	dir     string
	waiting []*notes.Receipt // made here too, and not yet filed

	reading sync.Once
	own     map[string]bool
}

func (j *journal) path() string { return filepath.Join(j.dir, "journal.v1") }

func (j *journal) add(id string) error {
	if err := os.MkdirAll(j.dir, 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(j.path(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	j.share()
	_, err = f.WriteString("\n" + id) // the line end comes first, to close a line that a crash cut short
	return errors.Join(err, f.Close())
}

// share lets a group that may write the repository write its state too, as git
// does for core.sharedRepository.
func (j *journal) share() {
	if info, err := os.Stat(filepath.Dir(j.dir)); err == nil && info.Mode()&0o020 != 0 {
		_ = os.Chmod(j.dir, info.Mode()) // only the owner can, and has
		_ = os.Chmod(j.path(), info.Mode().Perm()&0o666)
	}
}

func (j *journal) ids() []string {
	data, _ := os.ReadFile(j.path()) // without it, no record gets credit
	ids := slices.DeleteFunc(strings.Fields(string(data)), func(id string) bool { return len(id) != notes.IDLength })
	for _, record := range j.waiting {
		ids = append(ids, record.ID)
	}
	return ids
}

func (j *journal) has(id string) bool {
	j.reading.Do(func() {
		j.own = map[string]bool{}
		for _, id := range j.ids() {
			j.own[id] = true
		}
	})
	return j.own[id]
}
