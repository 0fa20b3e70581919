package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"git-receipts/internal/files"
	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

// program is the name by which hooks and plugins call us.
const program = "git-receipts"

// Detect returns the agents that are on PATH, or have settings in the work tree
// at root or in the user's home.
func Detect(root string) []string {
	var found []string
	for _, a := range agents() {
		marked := root != "" && slices.ContainsFunc(a.marks, func(mark string) bool { return files.Exists(filepath.Join(root, mark)) })
		if marked || files.Exists(a.userDir()) || slices.ContainsFunc(append(a.programs, a.name), onPath) {
			found = append(found, a.name)
		}
	}
	return found
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// Status is the state of one agent's hooks.
type Status struct {
	Project, User bool // installed there
	// Fired is when the agent last reported a tool call since our files were
	// written, and from this work tree unless the hooks are the user's. It is
	// zero if the hooks have not been seen to fire.
	Fired    time.Time
	Problems []Problem
}

// Problem is a reason why installed hooks may not fire, and what to do about it.
type Problem struct{ What, Fix string }

// Inspect tells whether an agent's hooks are installed, and whether they fire.
func Inspect(name, root string) Status {
	var status Status
	a, err := lookUp(name)
	if err != nil {
		return status
	}
	var written time.Time
	for _, at := range a.places(root) {
		installed, changed, problems := a.inspect(at)
		if !installed {
			continue
		}
		status.User, status.Project = at.user, status.Project || !at.user
		status.Problems = append(status.Problems, problems...)
		if written.IsZero() || changed.Before(written) {
			written = changed
		}
	}
	if !status.Project && !status.User {
		return status
	}
	if problem, missing := programMissing(); missing {
		status.Problems = append(status.Problems, problem)
	}
	status.Problems = append(status.Problems, a.switchedOff(root)...)
	if status.User {
		root = ""
	}
	status.Fired = lastCall(name, root, written)
	return status
}

// inspect looks at one place, and returns when its files last changed.
func (a agent) inspect(at place) (installed bool, changed time.Time, problems []Problem) {
	reinstall := "git receipts install " + a.name
	if at.user {
		reinstall += " --user"
	}
	for _, p := range a.parts(at) {
		content, err := read(p.path)
		if err != nil {
			continue
		}
		_, unreadable := p.remove(content) // which fails only on a file that names us
		installed = installed || p.in(content) || unreadable != nil
		if added, err := p.add(content); err != nil {
			problems = append(problems, Problem{fmt.Sprintf("%s: %v", p.path, err), "mend that file, then " + reinstall})
		} else if !same(added, content) {
			problems = append(problems, Problem{p.path + " lacks some of the hooks, or has outdated ones", reinstall})
		}
		if info, err := os.Stat(p.path); err == nil && info.ModTime().After(changed) {
			changed = info.ModTime()
		}
	}
	return installed, changed, problems
}

func programMissing() (Problem, bool) {
	return Problem{program + " is not on PATH, so the hooks do nothing", "add its folder to PATH"}, !onPath(program)
}

// switchedOff finds the settings with which an agent ignores all hooks.
func (a agent) switchedOff(root string) []Problem {
	var problems []Problem
	for _, at := range a.places(root) {
		var names []string
		setting, off := "disableAllHooks", gjson.True
		switch a.name {
		case "claude":
			names = []string{"settings.json", "settings.local.json"}
		case "gemini":
			names, setting, off = []string{"settings.json"}, "hooksConfig.enabled", gjson.False
		}
		for _, name := range names {
			path := at.path("."+a.name, name)
			content, _ := read(path) // inspect reports a file that cannot be read
			if doc, err := parseJSON(content, true); err == nil && standard(&doc.root).Get(setting).Type == off {
				problems = append(problems, Problem{path + " turns all hooks off", "remove " + setting + " from " + text.Quote(path)})
			}
		}
	}
	return problems
}

// lastCall returns the time of the agent's newest call below dir, if any is given.
func lastCall(agent, dir string, since time.Time) time.Time {
	for call, err := range ledger.Default().Calls(ledger.Filter{Agent: agent, Since: since.Truncate(time.Millisecond), Within: ledger.Recent}) {
		if err != nil {
			break
		}
		if dir == "" || userfile.Within(dir, call.Workspace) {
			return call.Time
		}
	}
	return time.Time{}
}
