package gate

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-receipts/internal/shell"
)

// A lister is a command that picks files for another to work on.
type lister struct {
	dir   string
	roots []string // where it looks, as typed
	picks func(root, rel, path string, isDir bool) bool
}

// listerOf recognises find, grep -l, git grep -l, and git ls-files with patterns.
func listerOf(c shell.Command) (lister, bool) {
	g, _ := c.Git()
	switch {
	case c.Name() == "find":
		find := shell.ParseFind(c.Args[1:])
		return lister{c.Dir, find.Roots, func(root, rel, _ string, isDir bool) bool { return find.Finds(root, rel, isDir) }}, true
	case !c.Captured:
	case c.Name() == "grep":
		return grepLister(c.Dir, c.Args[1:], false)
	case g.Sub == "grep":
		return grepLister(g.Dir, g.Args, true)
	case g.Sub == "ls-files":
		globs := shell.ParseOptions(g.Args, "").Operands
		return lister{g.Dir, []string{"."}, func(_, rel, _ string, isDir bool) bool {
			return !isDir && !within(".git", rel) && matchesAny(globs, rel)
		}}, true
	}
	return lister{}, false
}

func grepLister(dir string, args []string, tracked bool) (lister, bool) {
	opts := shell.ParseOptions(args, "-e --regexp --include --exclude --exclude-dir")
	patterns, roots := opts.Values("-e", "--regexp"), opts.Operands
	if patterns == nil && len(roots) > 0 {
		patterns, roots = roots[:1], roots[1:]
	}
	if len(roots) == 0 {
		roots = []string{"."}
	}
	return lister{dir, roots, func(_, rel, path string, _ bool) bool {
		name, folders := filepath.Base(path), strings.Split(filepath.Dir(rel), "/")
		if tracked && folders[0] == ".git" || opts.Has("--include") && !matchesAny(opts.Values("--include"), name) ||
			matchesAny(opts.Values("--exclude"), name) ||
			slices.ContainsFunc(folders, func(folder string) bool { return matchesAny(opts.Values("--exclude-dir"), folder) }) {
			return false
		}
		content := shell.ReadText(path)
		return shell.Known(content) && slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := regexp.MatchString("(?m)"+strings.ReplaceAll(pattern, `\|`, "|"), content)
			return matched || strings.Contains(content, pattern)
		})
	}}, opts.Has("-l", "--files-with-matches", "--name-only")
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return shell.Match(glob, name) })
}

// answerListing returns the guarded files among those that a lister would pick.
// The rest, which could take long to list and do not matter, stay unknown.
func (s *session) answerListing(l lister) string {
	if s.asked = true; !s.answering {
		return ""
	}
	var found []string
	for _, root := range l.roots {
		in := s.folder(shell.Join(l.dir, root))
		top := in.real
		for _, guard := range in.guards {
			if !within(top, guard.path) && !within(guard.path, top) {
				continue
			}
			for _, path := range guard.members() {
				rel, _ := filepath.Rel(top, path)
				if info, err := os.Lstat(path); err == nil && within(top, path) && !slices.Contains(found, path) && l.picks(root, rel, path, info.IsDir()) {
					found = append(found, path)
				}
			}
		}
	}
	return strings.Join(append(found, shell.Unknown), "\n") + "\n"
}
