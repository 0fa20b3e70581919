package gate

import (
	"io/fs"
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
	"git-receipts/internal/text"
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

// judgeChange denies a change to a guarded file. It starts git only to deny,
// or for a file that is named like a pre-push hook.
func (s *session) judgeChange(c change) *Denial {
	c, ok := s.locate(c)
	if !ok {
		return nil
	}
	target := realPath(c.path)
	if c.entry {
		target = filepath.Join(realPath(filepath.Dir(c.path)), filepath.Base(c.path))
	}
	for _, g := range slices.Concat(s.guards(target), s.movedHooks(c)) {
		if !g.covers(target, c.tree) && !g.covers(c.path, c.tree) || g.applies != nil && !g.applies() || !s.repos.gates(g.root) {
			continue
		}
		d := &Denial{Reason: "this would change " + text.Line(g.path) + ", " + g.what, Next: g.next}
		if d.Next == "" {
			d.Next = "leave it as it is; if it must change, ask the user to change it"
		}
		return d
	}
	return nil
}

// locate settles a partly unknown path, where what is known gives cause to. An
// unknown start is taken for the top of the work tree, and an unknown name in
// git's folder for every name there.
func (s *session) locate(c change) (change, bool) {
	if rest, ok := strings.CutPrefix(c.path, shell.Unknown+"/"); ok {
		root := workTree(s.repos.home)
		if c.path = filepath.Join(root, rest); rest == hookName || rest == "hooks/"+hookName {
			c.path = filepath.Join(git.GuessCommonDir(root), "hooks", hookName)
		}
	}
	if known, _, partly := strings.Cut(c.path, shell.Unknown); partly {
		c.path, c.tree = filepath.Dir(known), true
		return c, strings.Contains(known, "/.git/") && strings.HasSuffix(known, "/")
	}
	return c, true
}

// covers reports whether changing path changes the guarded file. Removing a
// whole work tree is no way around its gate.
func (g guard) covers(path string, tree bool) bool {
	return within(g.path, path) || tree && within(path, g.path) && !within(path, g.root) && exists(g.path)
}

// members returns the guarded path, the folders above it and some of the files in it.
func (g guard) members() (paths []string) {
	const enough = 32
	_ = filepath.WalkDir(g.path, func(path string, _ fs.DirEntry, _ error) error {
		if paths = append(paths, path); len(paths) == enough {
			return fs.SkipAll
		}
		return nil
	})
	for dir := filepath.Dir(g.path); dir != g.root && within(g.root, dir); dir = filepath.Dir(dir) {
		paths = append(paths, dir)
	}
	return paths
}

// guards returns the guards that may cover path: those of the work tree that
// the line starts in, the user's own, and those of the work tree that path is in.
func (s *session) guards(path string) []guard {
	if s.homeGuards == nil {
		s.homeRoot = workTree(s.repos.home)
		s.homeGuards = slices.Concat(repoGuards(s.homeRoot), userGuards(s.homeRoot))
	}
	if root := workTree(path); root != s.homeRoot {
		return slices.Concat(s.homeGuards, repoGuards(root))
	}
	return s.homeGuards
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
		{path: policy, what: "which defines the checks", applies: func() bool { return exists(policy) }},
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
		return []guard{}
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
	for _, path := range setup.Files(root) {
		guards = append(guards, guard{path: path, what: "which puts an agent behind the gate", applies: func() bool { return callsUs(path) }})
	}
	for i := range guards {
		guards[i].root = root
	}
	return guards
}

// movedHooks guards a pre-push hook that core.hooksPath or a link has put elsewhere.
func (s *session) movedHooks(c change) []guard {
	if filepath.Base(c.path) != hookName && (!c.tree || !exists(filepath.Join(c.path, hookName))) {
		return nil
	}
	project, err := s.repos.at(s.repos.home)
	if err != nil {
		return nil
	}
	dir, err := project.Repo.Run("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return nil
	}
	return []guard{{path: realPath(filepath.Join(dir, hookName)), what: aHook, root: s.homeRoot}}
}
