package gate

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
)

// judgeChange denies a change to a guarded file. It starts git only to deny,
// or for a file that is named like a pre-push hook.
func (s *session) judgeChange(c change) *Denial {
	c, ok := s.locate(c)
	if !ok || c.entry && strings.HasSuffix(c.path, ".lock") {
		return nil
	}
	path := c.path
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 && !c.entry {
		path = realPath(path)
	}
	in := s.folder(filepath.Dir(path))
	target := filepath.Join(in.real, filepath.Base(path))
	for _, g := range append(slices.Clip(in.guards), s.movedHooks(c)...) {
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
		root := s.folder(s.repos.home).root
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
	return within(g.path, path) || tree && within(path, g.path) && !within(path, g.root) && files.Exists(g.path)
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

// A folder is a directory's real path, the top of its work tree, and the guards
// that may cover what is in it: that work tree's, and those where the line starts.
type folder struct {
	real, root string
	guards     []guard
}

// folder looks at each directory once, since a wildcard can name thousands of files.
func (s *session) folder(dir string) folder {
	f, ok := s.folders[dir]
	if ok {
		return f
	}
	f.real = realPath(dir)
	f.root = workTree(f.real)
	if dir == s.repos.home {
		f.guards = append(repoGuards(f.root), userGuards(f.root)...)
	} else if home := s.folder(s.repos.home); f.root == home.root {
		f.guards = home.guards
	} else {
		f.guards = slices.Concat(home.guards, repoGuards(f.root))
	}
	s.folders[dir] = f
	return f
}

// movedHooks guards a pre-push hook that core.hooksPath or a link has put elsewhere.
func (s *session) movedHooks(c change) []guard {
	if filepath.Base(c.path) != hookName && (!c.tree || !files.Exists(filepath.Join(c.path, hookName))) {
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
	return []guard{{path: realPath(filepath.Join(dir, hookName)), what: aHook, root: project.Repo.Root}}
}
