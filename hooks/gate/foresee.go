package gate

import (
	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/hint"
	"git-receipts/internal/shell"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"

	// maxReplayed bounds the work that one line's forecasts may take.
	maxReplayed = 2048
)

// foresee returns the refs and config that c will find in project, once the
// commands before it on the line have run.
func (s *session) foresee(project *checks.Project, c shell.Command, g shell.Git) (*pushplan.Local, error) {
	local, err := s.repos.snapshot(project)
	if err != nil {
		return nil, err
	}
	if s.replayed += 8; s.replayed > maxReplayed {
		return nil, hint.With(shell.ErrTooComplex, "publish in a line of its own: "+blessedPush)
	}
	f := forecast{Local: local, repo: project.Repo}
	_, worktree := s.newWorktree(g.Dir)
	if worktree != "" {
		local.Head = shell.Unknown
	}
	for _, earlier := range s.history {
		move, ok := asGit(earlier)
		if !ok || !shell.Listed(movers, move.Sub) {
			continue
		}
		s.replayed++
		f.certain = c.After(earlier)
		_, where := s.newWorktree(move.Dir)
		switch other, err := s.project(move); {
		case !shell.Known(move.Dir):
			f.certain = false
			f.apply(move)
		case err != nil || other.Repo.CommonDir != project.Repo.CommonDir:
			if edit, _ := parseConfig(move.Args); move.Sub == "config" && edit.shared {
				f.apply(move)
			}
		case other.Repo.GitDir == project.Repo.GitDir && where == worktree:
			f.apply(move)
		default: // a linked worktree shares the refs but has its own HEAD
			linked := *local
			linked.Head = shell.Unknown
			(&forecast{Local: &linked, repo: other.Repo, certain: f.certain}).apply(move)
		}
	}
	for _, setting := range g.Config {
		local.Set(setting)
	}
	return local, nil
}

// look returns the repository that g runs in, and what it will find there or nil.
func (s *session) look(c shell.Command, g shell.Git) (*checks.Project, *pushplan.Local) {
	project, err := s.project(g)
	if err != nil {
		return nil, nil
	}
	local, _ := s.foresee(project, c, g)
	return project, local
}

// asGit returns c as a git command, or as one that moves the same refs.
func asGit(c shell.Command) (shell.Git, bool) {
	gh, _ := c.GH()
	switch {
	case gh.Sub == "pr checkout", gh.Sub == "co", gh.Sub == "pr merge" && gh.Has("-d", "--delete-branch"):
		return shell.Git{Dir: c.Dir, Sub: "switch", Args: []string{shell.Unknown}}, true
	case shell.Listed("npm pnpm yarn", c.Name()) && len(c.Args) > 2 && c.Args[1] == "version":
		return shell.Git{Dir: c.Dir, Sub: "version-bump"}, true
	}
	return c.Git()
}
