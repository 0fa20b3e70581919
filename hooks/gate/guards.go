package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/hooks/scope"
	"git-receipts/hooks/setup"
	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/ledger"
	"git-receipts/internal/shell"
	"git-receipts/notes"
)

// A guard is a file, or a directory with all in it, that an agent may not change.
type guard struct {
	path    string
	what    string
	next    string      // what to do instead; "" if only the user can help
	root    string      // the work tree whose checks it serves
	applies func() bool // nil if it always does; asked only once the path matches
}

const (
	hookName  = "pre-push"
	aHook     = "which runs the pre-push gate"
	aStore    = "where git-receipts keeps its records"
	gitConfig = "git's settings, which choose the hooks that run"
	useConfig = "git config KEY VALUE"
)

func repoGuards(root string) []guard {
	if root == "" {
		return nil
	}
	common, policy := git.GuessCommonDir(root), filepath.Join(root, config.FileName)
	husky := func() bool { return viaHusky(root) }
	lefthook := func() bool { return viaLefthook(root) }
	guards := []guard{
		{path: policy, what: "which defines the checks", applies: func() bool { return files.Exists(policy) }},
		{path: common + "/hooks/" + hookName, what: aHook},
		{path: common + "/hooks/" + hookName + ".legacy", what: aHook},
		{path: git.StateDir(common), what: aStore, next: "git receipts run"},
		{path: common + "/" + notes.Ref, what: aStore, next: "git receipts run"},
		{path: common + "/packed-refs", what: aStore},
		{path: common + "/reftable", what: aStore},
		{path: common + "/config", what: gitConfig, next: useConfig},
		{path: common + "/config.worktree", what: gitConfig, next: useConfig},
		{path: root + "/.husky/" + hookName, what: aHook, applies: husky},
		{path: root + "/.husky/_", what: aHook, applies: husky},
		{path: root + "/.lefthook/" + hookName + "/receipts.sh", what: aHook, applies: lefthook},
		{path: root + "/.lefthook-local/" + hookName + "/receipts.sh", what: aHook, applies: lefthook},
	}
	for _, prefix := range []string{"/", "/.", "/.config/"} {
		for name := range strings.FieldsSeq("lefthook.yml lefthook.yaml lefthook-local.yml lefthook-local.yaml") {
			guards = append(guards, guard{path: root + prefix + name, what: aHook, applies: lefthook})
		}
	}
	if content := shell.ReadText(policy); strings.Contains(content, "signers") {
		if file, err := config.Parse(config.FileName, []byte(content)); err == nil && file.Signers != "" {
			guards = append(guards, guard{path: filepath.Join(root, file.Signers), what: "which says whose receipts count"})
		}
	}
	for i := range guards {
		guards[i].root = root
	}
	return guards
}

// userGuards returns the files outside git's own that serve the work tree at root.
func userGuards(root string) []guard {
	if root == "" {
		return nil
	}
	log := ledger.Default().Path
	guards := []guard{
		{path: os.Getenv("HOME") + "/.gitconfig", what: gitConfig, next: useConfig},
		{path: configHome() + "/git/config", what: gitConfig, next: useConfig},
		{path: "/etc/gitconfig", what: gitConfig, next: useConfig},
		{path: configHome() + "/husky/init.sh", what: aHook, applies: func() bool { return viaHusky(root) }},
		{path: files.DataDir(), what: aStore},
		{path: files.PrivateTempDir(), what: aStore},
		{path: scope.Path(), what: "which limits what an agent may merge, force and delete"},
	}
	for _, suffix := range []string{"", ".head", ".outcomes", ".outcomes.head"} {
		guards = append(guards, guard{path: log + suffix, what: "the ledger of what agents did"})
	}
	guards = append(guards, agentGuards(root)...)
	for i := range guards {
		guards[i].root = root
	}
	return guards
}

// agentGuards returns the files that hold an agent's hook, and those that can
// switch it off from outside, as disableAllHooks does.
func agentGuards(root string) []guard {
	var guards []guard
	var claude, gemini []string
	for _, path := range setup.Files(root) {
		guards = append(guards, guard{path: path, what: "which puts an agent behind the gate", applies: func() bool { return callsUs(path) }})
		switch dir, name := filepath.Split(path); {
		case name != "settings.json":
		case filepath.Base(dir) == ".gemini":
			gemini = append(gemini, path)
		default:
			claude = append(claude, path, dir+"settings.local.json")
		}
	}
	for _, settings := range [][]string{claude, gemini} {
		hooked := func() bool { return slices.ContainsFunc(settings, callsUs) }
		for _, path := range settings {
			guards = append(guards, guard{path: path, what: "which can switch the agent's hooks off", applies: hooked})
		}
	}
	return guards
}
