package gate

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

// maxRepos bounds the directories in which one line makes us start git.
const maxRepos = 64

// errUnknownRepo means that only running the line would show which repository a command is in.
var errUnknownRepo = errors.New("cannot tell which repository this would run in")

// repos opens each directory's repository once, at first need.
type repos struct {
	home string // where the line starts
	open map[string]opened
	refs map[*checks.Project]*pushplan.Local
}

type opened struct {
	project *checks.Project
	err     error
}

func newRepos(home string) *repos {
	return &repos{home: home, open: map[string]opened{}, refs: map[*checks.Project]*pushplan.Local{}}
}

func (r *repos) opened() bool { return len(r.open) > 0 }

func (r *repos) close() {
	for _, o := range r.open {
		if o.err == nil {
			o.project.Close()
		}
	}
}

// at returns the repository that holds an existing directory.
func (r *repos) at(dir string) (*checks.Project, error) {
	o, ok := r.open[dir]
	if !ok {
		if len(r.open) >= maxRepos && dir != r.home {
			return nil, errUnknownRepo
		}
		o.project, o.err = checks.Open(dir)
		r.open[dir] = o
	}
	return o.project, o.err
}

// snapshot returns a project's refs and config, for the caller to change.
func (r *repos) snapshot(project *checks.Project) (*pushplan.Local, error) {
	if r.refs[project] == nil {
		local, err := pushplan.Read(project.Repo)
		if err != nil {
			return nil, err
		}
		r.refs[project] = local
	}
	local := *r.refs[project]
	local.Refs, local.Config = maps.Clone(local.Refs), maps.Clone(local.Config)
	return &local, nil
}

// gates reports whether dir is in a repository that has checks.
func (r *repos) gates(dir string) bool {
	project, err := r.at(dir)
	return err == nil && hasChecks(project)
}

// mayGate reports whether the line starts in a repository that has checks, or
// in one that cannot be read.
func (r *repos) mayGate() bool {
	project, err := r.at(r.home)
	if err != nil {
		return !errors.Is(err, git.ErrNoRepo)
	}
	file, err := project.Config()
	return err != nil || len(file.Checks) > 0
}

func hasChecks(project *checks.Project) bool {
	file, err := project.Config()
	return err == nil && len(file.Checks) > 0
}

// project returns the repository that g will run in. The error is git.ErrNoRepo
// if there is none, or if the line itself starts one.
func (s *session) project(g shell.Git) (*checks.Project, error) {
	dir := g.Dir
	if g.GitDir != "" {
		dir = strings.TrimSuffix(g.GitDir, "/.git")
	}
	if from, worktree := s.newWorktree(dir); worktree != "" {
		dir = from
	}
	if !shell.Known(dir) {
		return nil, errUnknownRepo
	}
	existing := existingPart(dir)
	project, err := s.repos.at(existing)
	if existing == dir && err == nil {
		return project, nil
	}
	if err := s.newRepo(dir, existing); err != nil {
		return nil, err
	}
	if existing != dir && errors.Is(err, git.ErrNoRepo) && slices.ContainsFunc(s.history, mayMakeDirs) {
		return nil, errUnknownRepo
	}
	return project, err
}

func mayMakeDirs(c shell.Command) bool { return !shell.Listed("cd pushd echo", c.Name()) }

// newRepo returns an error if an earlier command makes a repository around dir,
// of which only the part called existing is there now.
func (s *session) newRepo(dir, existing string) error {
	for _, c := range slices.Backward(s.history) {
		g, _ := c.Git()
		switch {
		case g.Sub != "init" && g.Sub != "clone", !within(g.NewRepo(), dir), !within(existing, g.NewRepo()):
		case g.Sub == "init":
			return git.ErrNoRepo
		default:
			if source := shell.Join(g.Dir, g.NewRepoOptions().Operand(0)); files.Exists(filepath.Join(source, ".git")) && !s.repos.gates(source) {
				return git.ErrNoRepo
			}
			return errUnknownRepo
		}
	}
	return nil
}

// newWorktree returns the linked worktree around dir that an earlier command
// adds, and the directory that it is added from, or "" for both.
func (s *session) newWorktree(dir string) (from, worktree string) {
	for _, g := range s.worktrees {
		if path := shell.Join(g.Dir, shell.ParseOptions(g.Args, "-b -B").Operand(1)); within(path, dir) && !files.Exists(path) {
			return g.Dir, path
		}
	}
	return "", ""
}

// gated reports whether g runs where there are checks. An unknown repository
// counts as the one that the line starts in, except in a script file, which may
// well be a test suite at work on scratch repositories.
func (s *session) gated(c shell.Command, g shell.Git) bool {
	project, err := s.project(g)
	if errors.Is(err, errUnknownRepo) {
		return c.Script == "" && s.repos.gates(s.repos.home)
	}
	return err == nil && hasChecks(project)
}
