package tree

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"git-receipts/internal/git"
)

// Paths is a set of paths, given as git pathspecs. A nil *Paths is every path.
type Paths struct {
	include, exclude []pathspec
	filtered         sync.Map // folderAt to the ID that filter gave it
}

// PathspecError is a pathspec that cannot be used.
type PathspecError struct {
	Pathspec string
	Problem  string
}

func (e *PathspecError) Error() string { return fmt.Sprintf("pathspec %q %s", e.Pathspec, e.Problem) }

// ParsePaths returns nil if there are no pathspecs.
func ParsePaths(pathspecs []string) (*Paths, error) {
	if len(pathspecs) == 0 {
		return nil, nil
	}
	paths := &Paths{}
	for _, given := range pathspecs {
		spec, err := parsePathspec(given)
		switch {
		case err != nil:
			return nil, &PathspecError{given, err.Error()}
		case spec.exclude:
			paths.exclude = append(paths.exclude, spec)
		default:
			paths.include = append(paths.include, spec)
		}
	}
	if paths.include == nil {
		paths.include = []pathspec{{given: pathspecs[0]}}
	}
	return paths, nil
}

// Covers reports whether a file or a submodule is in the set.
func (p *Paths) Covers(name string) bool {
	// The name may be a submodule's, which a pattern with a final slash matches.
	return p == nil || p.covers(name) || slices.ContainsFunc(p.include, func(s pathspec) bool {
		return len(s.pattern) == len(name)+1 && s.pattern == s.fold(name)+"/"
	})
}

func (p *Paths) covers(name string) bool {
	return anyMatches(p.include, name) && !anyMatches(p.exclude, name)
}

func anyMatches(specs []pathspec, name string) bool {
	for i := range specs {
		if specs[i].matches(name) {
			return true
		}
	}
	return false
}

func widest(specs []pathspec, folder string) (widest reach) {
	for i := range specs {
		widest = max(widest, specs[i].reach(folder))
	}
	return widest
}

// reach is how much of a folder is in the set.
func (p *Paths) reach(folder string) reach {
	if p == nil {
		return all
	}
	return min(widest(p.include, folder), all-widest(p.exclude, folder))
}

// Key returns an ID for the names, modes and content that the set holds in a
// tree. It fails with a *PathspecError if a pathspec selects nothing there,
// since a mistyped one would let a pass outlive the edits it should not.
func (p *Paths) Key(trees *git.Trees, root string) (string, error) {
	id, err := p.filter(trees, folderAt{"", root})
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", &PathspecError{p.include[0].given, "matches no file"}
	}
	if len(p.include) > 1 {
		for _, spec := range p.include {
			if found, err := spec.occurs(trees, folderAt{"", root}); err != nil {
				return "", err
			} else if !found {
				return "", &PathspecError{spec.given, "matches no file"}
			}
		}
	}
	return trees.Format.Hash(git.Object{Kind: git.KindBlob, Data: []byte("git-receipts paths " + id + "\n")}), nil
}

// folderAt is a tree and its path, with a final slash.
type folderAt struct{ path, id string }

func (f folderAt) child(e git.Entry) folderAt { return folderAt{f.path + e.Name + "/", e.ID()} }

func (f folderAt) pathOf(e git.Entry) string {
	if e.Mode == git.ModeSubmodule {
		return f.path + e.Name + "/"
	}
	return f.path + e.Name
}

// filter returns the ID of the folder cut down to the set, or "" if nothing is
// left. It reads only folders that the set divides.
func (p *Paths) filter(trees *git.Trees, f folderAt) (string, error) {
	if reach := p.reach(f.path); reach == none {
		return "", nil
	} else if reach == all {
		return f.id, nil
	}
	if id, ok := p.filtered.Load(f); ok {
		return id.(string), nil
	}
	kept, err := trees.ReadOnce(f.id)
	if err != nil {
		return "", err
	}
	var folders errgroup.Group
	folders.SetLimit(runtime.GOMAXPROCS(0))
	for i := range kept {
		switch e := &kept[i]; {
		case e.IsTree() && f.path == "": // the top folders are shared among the cores
			folders.Go(func() error { return p.narrow(trees, f, e) })
		case e.IsTree():
			err = cmp.Or(err, p.narrow(trees, f, e))
		case !p.covers(f.pathOf(*e)):
			e.Raw = ""
		}
	}
	if err := cmp.Or(folders.Wait(), err); err != nil {
		return "", err
	}
	id := ""
	if kept = slices.DeleteFunc(kept, func(e git.Entry) bool { return e.Raw == "" }); len(kept) > 0 {
		id = trees.Format.Hash(git.EncodeTree(kept))
	}
	p.filtered.Store(f, id)
	return id, nil
}

// narrow cuts a folder's entry down to the set, or to no ID.
func (p *Paths) narrow(trees *git.Trees, parent folderAt, e *git.Entry) error {
	id, err := p.filter(trees, parent.child(*e))
	*e = git.NewEntry(e.Name, e.Mode, id)
	return err
}

// occurs reports whether the pathspec matches anything in the folder.
func (s *pathspec) occurs(trees *git.Trees, f folderAt) (bool, error) {
	if reach := s.reach(f.path); reach != some {
		return reach == all, nil
	}
	entries, err := trees.Read(f.id)
	for _, e := range entries {
		found := !e.IsTree() && s.matches(f.pathOf(e))
		if e.IsTree() {
			found, err = s.occurs(trees, f.child(e))
		}
		if found || err != nil {
			return found, err
		}
	}
	return false, err
}

// Changed names the files in the set that differ between two trees, in order.
func (p *Paths) Changed(trees *git.Trees, from, to string) ([]string, error) {
	edits, err := trees.Diff(from, to)
	var names []string
	for name := range edits {
		if p.Covers(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}
