package checks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
)

// IgnoreOutput makes this clone ignore the folders that its kinds of project
// fill while they are tested, since a run that adds files proves nothing. It
// returns those that git did not ignore already.
func IgnoreOutput(repo *git.Repo) (added []string, err error) {
	at := folder(repo.Root)
	for output, kind := range map[string]config.Check{"node_modules/": at.node(), "target/": at.cargo(), "__pycache__/": at.python()} {
		if kind.Run != "" {
			if _, err := repo.Run("check-ignore", "--quiet", "--no-index", output+"x.pyc"); git.ExitCode(err) == 1 {
				added = append(added, output)
			}
		}
	}
	slices.Sort(added)
	if len(added) == 0 {
		return nil, nil
	}
	exclude := filepath.Join(repo.CommonDir, "info", "exclude")
	content, err := os.ReadFile(exclude)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return added, files.Write(exclude, append(content, "\n"+strings.Join(added, "\n")+"\n"...), 0o666)
}
