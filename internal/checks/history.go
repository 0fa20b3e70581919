package checks

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-receipts/internal/diag"
	"git-receipts/internal/git"
	"git-receipts/notes"
)

// What this file stores only improves messages. No verdict reads it, and a
// failure to write it fails nothing.

// logsKept is how many runs keep their logs.
const logsKept = 500

func (p *Project) logDir() string  { return filepath.Join(p.Repo.StateDir(), "logs") }
func (p *Project) lastDir() string { return filepath.Join(p.Repo.StateDir(), "last") }

func save(path string, data []byte) {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	diag.Log().Debug().Err(err).Str("path", path).Msg("save")
}

func (p *Project) saveLog(id string, log []byte) {
	save(filepath.Join(p.logDir(), id), log)
	logs, _ := os.ReadDir(p.logDir())
	if len(logs) <= logsKept {
		return
	}
	ids := (&journal{dir: p.Repo.StateDir()}).ids()
	for _, log := range logs {
		if !slices.Contains(ids[max(0, len(ids)-logsKept):], log.Name()) {
			_ = os.Remove(filepath.Join(p.logDir(), log.Name()))
		}
	}
}

// Log returns what a run printed, if it ran in this clone and is recent enough.
func (p *Project) Log(record *notes.Receipt) ([]byte, bool) {
	log, err := os.ReadFile(filepath.Join(p.logDir(), record.ID))
	return log, err == nil
}

// lastRun is a check's latest run in this clone.
type lastRun struct {
	V          int           `json:"v"`
	Definition string        `json:"definition"`
	Duration   time.Duration `json:"duration_ns"`
	Pass       *content      `json:"pass,omitempty"` // of the latest that passed
}

// content is a tree that the store may lack, as edits to one that it has.
type content struct {
	Base  string `json:"base"`
	Edits []edit `json:"edits"`
}

type edit struct {
	Path []byte   `json:"path"` // a name need not be UTF-8
	Mode git.Mode `json:"mode"`
	ID   string   `json:"id"`
}

func (p *Project) describe(root string) *content {
	c := &content{Base: p.Repo.Head().Tree}
	edits, err := p.trees.Diff(c.Base, root)
	if err != nil {
		return nil
	}
	for path, entry := range edits {
		c.Edits = append(c.Edits, edit{[]byte(path), entry.Mode, entry.ID()})
	}
	return c
}

// rebuild puts the tree in trees and returns its ID, or "" if it cannot.
func (c *content) rebuild(trees *git.Trees) string {
	if c == nil {
		return ""
	}
	edits := git.Edits{}
	for _, e := range c.Edits {
		edits[string(e.Path)] = git.NewEntry("", e.Mode, e.ID)
	}
	root, _ := trees.Edit(c.Base, edits)
	return root
}

func (p *Project) lastPath(c *rule) string {
	return filepath.Join(p.lastDir(), fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, c.Name, c.Local))))
}

func (p *Project) lastRun(c *rule) (last lastRun) {
	data, _ := os.ReadFile(p.lastPath(c))
	if len(data) == 0 || json.Unmarshal(data, &last) != nil || last.V != stateVersion {
		return lastRun{}
	}
	return last
}

func (p *Project) remember(c *rule, record *notes.Receipt) {
	last := p.lastRun(c)
	last.V, last.Definition = stateVersion, c.definition
	if record.Outcome == notes.Passed {
		last.Duration, last.Pass = record.Duration(), p.describe(record.Tree)
	}
	if data, err := json.Marshal(last); err == nil {
		save(p.lastPath(c), data)
	}
}
