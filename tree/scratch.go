package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/git"
)

// scratch asks git about files without touching the repository: its index, and
// whatever git-lfs stores, live in a temporary folder.
type scratch struct {
	repo *git.Repo
	dir  string
}

func (s *scratch) close() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}

// update runs git update-index on an index with the given content and age, and
// returns what git made of it.
func (s *scratch) update(content []byte, written time.Time, input string, args ...string) (*index, error) {
	var err error
	if s.dir == "" {
		if s.dir, err = os.MkdirTemp("", "git-receipts-"); err != nil {
			return nil, err
		}
	}
	path := filepath.Join(s.dir, "index")
	_ = os.Remove(path) // an earlier one may still be mapped
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return nil, err
	}
	if err := os.Chtimes(path, written, written); err != nil {
		return nil, err
	}
	args = slices.Concat(git.Quietly("-c", "lfs.storage="+filepath.Join(s.dir, "lfs")), args)
	if _, err := s.repo.Git(args...).With("GIT_INDEX_FILE=" + path).Input([]byte(input)).Output(); err != nil {
		return nil, err
	}
	return readIndex(path, s.repo.Format)
}

// index returns the repository's index, whole even if it is split or sparse.
func (s *scratch) index() (*index, error) {
	path := filepath.Join(s.repo.GitDir, "index")
	idx, err := readIndex(path, s.repo.Format)
	if err != nil || !idx.partial {
		return idx, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	whole, err := s.update(content, time.Unix(idx.written, 0), "", "update-index", "--no-split-index", "--force-write-index")
	if err != nil {
		return nil, err
	} else if whole.partial {
		return nil, errIndex
	}
	whole.written = idx.written
	return whole, nil
}

// maxPathspecs is where matching each name costs git more than a whole listing.
const maxPathspecs = 200

// untracked returns the files that git would add among the survey's strangers.
// An embedded repository ends with a slash.
func (s *scratch) untracked(found *survey) ([]string, error) {
	args := git.Quietly("--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--")
	switch {
	case len(found.strangers) == 0:
		return nil, nil
	case found.needIndex || len(found.strangers) > maxPathspecs:
		return s.repo.Git(args...).Fields()
	}
	// None of these is in the index, so git is spared reading it.
	noIndex := filepath.Join(s.repo.GitDir, "receipts-no-index")
	return s.repo.Git(append(args, found.strangers...)...).With("GIT_INDEX_FILE=" + noIndex).Fields()
}

// hash returns the entries that git add would make for paths, through filters
// and line-ending conversion, given those that the index holds for them now.
func (s *scratch) hash(paths []string, current []entry) (git.Edits, error) {
	hashed := make(git.Edits, len(paths))
	if len(paths) == 0 {
		return hashed, nil
	}
	idx, err := s.update(encodeIndex(current, s.repo.Format), time.Now(), strings.Join(paths, "\x00")+"\x00",
		"-c", "core.sparseCheckout=false", "update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin")
	if err != nil {
		return nil, err
	}
	for _, e := range idx.entries {
		hashed[e.path] = e.treeEntry("")
	}
	return hashed, nil
}
