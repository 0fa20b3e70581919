package install

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"

	"git-receipts/internal/git"
)

// Live reports whether a push from repo's work tree would run the gate, as far
// as git's settings and the hook files show. Diagnose proves it.
func Live(repo *git.Repo) bool {
	s, err := survey(repo)
	return err == nil && (s.filesRunGate() || s.runsConfigHook())
}

func (s *site) filesRunGate() bool {
	dir := cmp.Or(s.forwarding, s.dir)
	if !executable(filepath.Join(dir, hookName)) {
		return false
	}
	if s.usesHusky() {
		return os.Getenv("HUSKY") != "0" && runsGate(read(s.projectScript()))
	}
	hook := slot(dir)
	switch script := read(hook); {
	case !executable(hook):
		return false
	case isLefthookHook(script):
		entry, config := s.lefthookEntry()
		off := os.Getenv("LEFTHOOK") == "0" || os.Getenv("LEFTHOOK") == "false"
		return !off && entry["use_stdin"] == true && entry["skip"] == nil && entry["only"] == nil &&
			runsGate(read(s.lefthookScriptPath(config)))
	default:
		return runsGate(script)
	}
}

// runsGate is callsGate, less the scripts that would pass for want of the program.
func runsGate(script string) bool {
	ours, _ := writtenByUs(script)
	return callsGate(script) && (ours || onPath())
}

func onPath() bool {
	_, err := exec.LookPath(program)
	return err == nil
}
