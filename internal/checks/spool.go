package checks

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"git-receipts/internal/diag"
	"git-receipts/internal/files"
	"git-receipts/notes"
)

// spooled is a receipt made where .git is read-only, such as in an agent's
// sandbox. It waits among the temporary files, which sandboxes leave writable.
type spooled struct {
	V         int    `json:"v"`
	CommonDir string `json:"common_dir"`
	Line      string `json:"line"`
	Log       []byte `json:"log"`

	path   string
	record *notes.Receipt
}

const spoolPattern = "receipt-*.json"

// private reports whether only this user can have put files in dir.
func private(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.Mode().Perm()&0o022 == 0 && files.OwnFolder(dir)
}

func (p *Project) spool(record *notes.Receipt, log []byte) error {
	dir := files.PrivateTempDir()
	if err := os.MkdirAll(dir, 0o700); err != nil || !private(dir) {
		return fmt.Errorf("no receipt can be stored: neither .git nor %s can be written safely", dir)
	}
	data, err := json.Marshal(spooled{V: stateVersion, CommonDir: p.Repo.CommonDir, Line: record.Line(), Log: log})
	if err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, "receipt-"+record.ID+".json"), data, 0o600)
}

func readSpool() (waiting []*spooled) {
	dir := files.PrivateTempDir()
	if !private(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if ours, _ := filepath.Match(spoolPattern, entry.Name()); !ours {
			continue
		}
		s := &spooled{path: filepath.Join(dir, entry.Name())}
		data, err := files.Read(s.path, notes.MaxNoteSize)
		if err == nil && json.Unmarshal(data, s) == nil && s.V == stateVersion {
			if s.record, err = notes.Parse(s.Line); err == nil {
				waiting = append(waiting, s)
			}
		}
	}
	return waiting
}

func (s *spooled) file(p *Project) error {
	err := p.file(s.record, s.Log)
	if err == nil {
		_ = os.Remove(s.path) // filing it twice changes nothing
	}
	return err
}

// adoptSpooled files this repository's waiting receipts, and returns those that
// must wait on.
func (p *Project) adoptSpooled() (waiting []*notes.Receipt) {
	for _, s := range readSpool() {
		if s.CommonDir != p.Repo.CommonDir {
			continue
		}
		if err := s.file(p); err != nil {
			diag.Log().Debug().Err(err).Msg("file a waiting receipt")
			waiting = append(waiting, s.record)
		}
	}
	return waiting
}

// FileSpooled files every waiting receipt. With none, it costs one system call.
func FileSpooled() error {
	var problems []error
	for _, s := range readSpool() {
		if _, err := os.Stat(s.CommonDir); errors.Is(err, os.ErrNotExist) {
			problems = append(problems, os.Remove(s.path))
			continue
		}
		p, err := Open(s.CommonDir)
		if err == nil {
			err = s.file(p)
			p.Close()
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
