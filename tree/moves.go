package tree

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/git"
)

// A file that comes and goes with a checkout leaves no stamp, but HEAD's log
// tells of it.

func (s *Snapshot) headLog() string { return filepath.Join(s.repo.GitDir, "logs", "HEAD") }

// MovesMark returns the place in HEAD's log for a later MovedSince.
func (s *Snapshot) MovesMark() int64 {
	if info, err := os.Stat(s.headLog()); err == nil {
		return info.Size()
	}
	return 0
}

// MovedSince names the files in paths that checkouts, merges and the like have
// changed since a mark. Commits and resets do not count: they may leave the
// files alone, and are made of files that have stamps.
func (s *Snapshot) MovedSince(mark int64, trees *git.Trees, paths *Paths) (moved []string, err error) {
	log, err := os.Open(s.headLog())
	if err != nil {
		return nil, nil // not every repository keeps one
	}
	defer log.Close()
	added, err := io.ReadAll(io.NewSectionReader(log, mark, 1<<20))
	for line := range strings.Lines(string(added)) { // OLD NEW WHO WHEN, a tab, and why
		ids := strings.Fields(line)
		if len(ids) < 2 || strings.Contains(line, "\tcommit") || strings.Contains(line, "\treset") {
			continue
		}
		from, errFrom := s.repo.Resolve(ids[0])
		to, errTo := s.repo.Resolve(ids[1])
		if errFrom != nil || errTo != nil {
			continue // a branch was made or renamed
		}
		changed, err := paths.Changed(trees, from.Tree, to.Tree)
		if err != nil {
			return nil, err
		}
		moved = append(moved, changed...)
	}
	return moved, err
}
