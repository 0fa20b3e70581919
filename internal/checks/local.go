package checks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// stateVersion is the format of the JSON files that stay on this machine.
const stateVersion = 1

// Local is the settings of one clone.
type Local struct {
	V      int          `json:"v"`
	Off    bool         `json:"off,omitempty"` // the gates let everything through
	Checks []LocalCheck `json:"checks,omitempty"`
}

// LocalCheck is a check that applies in one clone only.
type LocalCheck struct {
	Name string `json:"name"`
	Run  string `json:"run"`
}

func localPath(stateDir string) string { return filepath.Join(stateDir, "local.json") }

// ReadLocal reads a clone's settings, which need not exist.
func ReadLocal(stateDir string) (*Local, error) {
	local, path := &Local{V: stateVersion}, localPath(stateDir)
	data, err := files.Read(path, config.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return local, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text.TrimBOM(data), local); err != nil {
		return nil, hint.With(fmt.Errorf("%s is damaged: %w", path, err), "repair or delete that file")
	} else if local.V != stateVersion {
		return nil, hint.With(fmt.Errorf("%s has version %d", path, local.V), "upgrade git-receipts")
	}
	return local, nil
}

// EditLocal saves a change to a clone's settings.
func EditLocal(stateDir string, change func(*Local) error) error {
	unlock, err := files.Lock(localPath(stateDir) + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	local, err := ReadLocal(stateDir)
	if err == nil {
		err = change(local)
	}
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(local, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(localPath(stateDir), append(data, '\n'), 0o666)
}

// Set adds a check, or replaces the one of that name.
func (l *Local) Set(name, command string) error {
	if err := cmp.Or(config.ValidName(name), config.ValidCommand(command)); err != nil {
		return err
	}
	l.Remove(name)
	l.Checks = append(l.Checks, LocalCheck{name, command})
	return nil
}

// Remove deletes a check, and reports whether there was one.
func (l *Local) Remove(name string) bool {
	before := len(l.Checks)
	l.Checks = slices.DeleteFunc(l.Checks, func(c LocalCheck) bool { return c.Name == name })
	return len(l.Checks) < before
}

func (l *Local) checks() (checks []config.Check) {
	for _, c := range l.Checks {
		checks = append(checks, config.Check{Name: c.Name, Run: c.Run, Local: true})
	}
	return checks
}
