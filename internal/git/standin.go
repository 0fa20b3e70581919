package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// StandIn makes a writable repository among the temporary files, with the
// objects and settings of one that is read-only, and its refs under the given
// prefixes. The caller removes it.
func (r *Repo) StandIn(prefixes ...string) (standIn *Repo, remove func(), err error) {
	refs, err := r.Git(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...).Output()
	if err != nil {
		return nil, nil, err
	}
	dir, err := os.MkdirTemp("", "git-receipts-")
	if err != nil {
		return nil, nil, err
	}
	// Git takes a repository's format from its own file only, not from an included one.
	config := fmt.Sprintf("[include]\npath = %s\n[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = %s\n",
		strconv.Quote(filepath.Join(r.CommonDir, "config")), r.Format)
	err = errors.Join(os.MkdirAll(filepath.Join(dir, "objects", "info"), 0o700), os.Mkdir(filepath.Join(dir, "refs"), 0o700))
	for name, content := range map[string]string{
		"HEAD": "ref: refs/heads/none\n", "config": config, "packed-refs": string(refs),
		"objects/info/alternates": filepath.Join(r.CommonDir, "objects") + "\n",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if err == nil {
		standIn, err = open(dir, []string{"GIT_DIR=" + dir})
	}
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(dir))
	}
	standIn.Root = r.Root // a remote's path may be relative to it
	return standIn, func() { standIn.Close(); _ = os.RemoveAll(dir) }, nil
}
