package gate

import (
	"path/filepath"
	"strings"

	"git-receipts/internal/shell"
)

// callsUs reports whether the file at path holds an entry of ours.
func callsUs(path string) bool {
	content := shell.ReadText(path)
	return strings.Contains(content, "git-receipts") || strings.Contains(content, "git receipts hook")
}

func viaHusky(root string) bool { return callsUs(filepath.Join(root, ".husky/pre-push")) }

func viaLefthook(root string) bool {
	return callsUs(filepath.Join(root, ".lefthook/pre-push/receipts.sh")) ||
		callsUs(filepath.Join(root, ".lefthook-local/pre-push/receipts.sh"))
}

// managerSwitch names the variable with which c turns off the hook manager that
// runs the gate in the work tree at root, or returns "".
func managerSwitch(c shell.Command, root string) string {
	off := func(name string) bool { return shell.Listed("0 false "+shell.Unknown, c.Env[name]) }
	switch {
	case off("HUSKY") && viaHusky(root):
		return "HUSKY=0"
	case off("LEFTHOOK") && viaLefthook(root):
		return "LEFTHOOK=0"
	case c.Env["LEFTHOOK_EXCLUDE"]+c.Env["LEFTHOOK_CONFIG"]+c.Env["LEFTHOOK_BIN"] != "" && viaLefthook(root):
		return "changing what lefthook runs"
	}
	return ""
}

// judgeManager denies a hook manager's command that would take the gate's place or remove it.
func (s *session) judgeManager(c shell.Command) *Denial {
	name, _, _ := strings.Cut(c.Name(), "@")
	if !shell.Listed("husky lefthook pre-commit", name) {
		return nil
	}
	opts := shell.ParseOptions(c.Args[1:], "-t --hook-type -c --config")
	root, verb, unseats := workTree(c.Dir), opts.Operand(0), false
	switch {
	case opts.Has("-h", "--help", "-v", "--version"):
	case name == "husky": // it points core.hooksPath at its own folder, or away from it
		unseats = viaHusky(root) == (verb == "uninstall")
	case name == "lefthook" && viaLefthook(root):
		unseats = verb == "uninstall"
	case name == "lefthook":
		unseats = verb == "install" && strings.Contains(shell.ReadText(filepath.Join(root, "lefthook.yml")), "pre-push")
	default:
		unseats = verb == "install" && opts.Has("-f", "--overwrite") && strings.Contains(strings.Join(c.Args, " "), "pre-push")
	}
	if !unseats || !s.gated(c, shell.Git{Dir: c.Dir}) {
		return nil
	}
	return usersOnly(c, "stop git from running the pre-push gate")
}
