// Package install puts the pre-push gate into a clone beside whatever else
// manages its hooks, takes it out again, and tells whether it really fires.
//
// The gate always gets a place among the hook files, since every git runs
// those. From git 2.54 it is also a config hook, which no hook manager can
// displace; the file then stands aside for the gits that run both.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

// Change is one step of installing or uninstalling.
type Change struct {
	action string // create, update, move, remove, set or unset
	target string // a file, or a git setting
	note   string
	apply  func() error
}

// String describes the change in one line.
func (c Change) String() string {
	if c.note == "" {
		return text.Line(c.action + " " + c.target)
	}
	return text.Line(fmt.Sprintf("%s %s (%s)", c.action, c.target, c.note))
}

// Install makes pushes from repo run the gate, and returns what that took:
// nothing if they already do. Hooks that were there keep running.
func Install(repo *git.Repo, dryRun bool) ([]Change, error) {
	return change(repo, dryRun, (*site).install)
}

// Uninstall undoes Install, and removes only what it recognises as its own.
func Uninstall(repo *git.Repo, dryRun bool) ([]Change, error) {
	return change(repo, dryRun, (*site).uninstall)
}

// change plans everything before it writes anything, so that an error in the
// plan leaves the clone as it was.
func change(repo *git.Repo, dryRun bool, plan func(*site) error) ([]Change, error) {
	s, err := survey(repo)
	if err != nil {
		return nil, err
	}
	if !dryRun {
		unlock, err := files.Lock(filepath.Join(repo.StateDir(), "install.lock"))
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if err := plan(s); err != nil {
		return nil, err
	}
	if dryRun {
		return s.changes, nil
	}
	for i, c := range s.changes {
		if err := c.apply(); err != nil {
			return s.changes[:i], fmt.Errorf("%s %s: %w", c.action, c.target, err)
		}
	}
	return s.changes, nil
}

func (s *site) install() error {
	if callsGateByHand(s.entryPoint()) {
		return nil
	}
	asConfig := s.hasConfigHook() || supportsConfigHooks(s.repo)
	if err := s.addFiles(asConfig); err != nil {
		if !asConfig {
			return err
		}
		s.changes = nil
		s.addConfigHook("git before 2.54 will skip the gate: " + err.Error())
		return nil
	}
	if asConfig {
		s.addConfigHook("")
	}
	return nil
}

// addFiles gives the gate a place in the hooks that git runs today, and in
// those of a manager that the project uses but this clone has yet to set up.
// Only one of them is ever in charge.
func (s *site) addFiles(asConfig bool) error {
	if script := s.projectScript(); script != "" {
		if err := s.addEntry(script); err != nil {
			return err
		}
	}
	switch s.kind {
	case sharedHooks:
		s.addForwarding()
	case cloneHooks:
		if err := s.addToLefthook(); err != nil {
			return err
		}
		s.addCloneHook(asConfig)
	}
	return nil
}

func (s *site) uninstall() error {
	s.removeConfigHook()
	s.removeForwarding()
	s.removeEntry(s.projectScript())
	err := errors.Join(s.removeFromLefthook(), s.removeCloneHook(filepath.Join(s.repo.CommonDir, "hooks")))
	if s.kind == cloneHooks && s.dir != filepath.Join(s.repo.CommonDir, "hooks") {
		err = errors.Join(err, s.removeCloneHook(s.dir))
	}
	return err
}

func (s *site) plan(action, target, note string, apply func() error) {
	s.changes = append(s.changes, Change{action, target, note, apply})
}

// write plans to give a file this content, unless it has it.
func (s *site) write(path, content, note string, perm fs.FileMode) {
	action := "create"
	if files.Exists(path) {
		if action = "update"; read(path) == content {
			return
		}
	}
	s.plan(action, s.show(path), note, func() error { return userfile.Write(path, []byte(content), perm) })
}

func (s *site) remove(path, note string) {
	s.plan("remove", s.show(path), note, func() error { return os.Remove(path) })
}

// configure plans one `git config --local` for each list of arguments.
func (s *site) configure(action, key, note string, calls ...[]string) {
	s.plan(action, key, note, func() error {
		for _, args := range calls {
			if _, err := s.repo.Run(append([]string{"config", "--local"}, args...)...); err != nil {
				return err
			}
		}
		return nil
	})
}
