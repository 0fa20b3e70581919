package gate

import (
	"slices"
	"strings"

	"git-receipts/internal/shell"
)

// gitCommands are git's own, and a few well-known extensions. No alias can
// replace one, so they need no look at the config.
const gitCommands = `status diff log add commit show checkout switch branch fetch pull stash rev-parse restore reset
	merge rebase tag remote grep ls-files blame rm mv clean clone init am annotate apply archive bisect bundle cat-file
	check-attr check-ignore check-ref-format checkout-index cherry cherry-pick commit-graph commit-tree count-objects
	credential describe diff-files diff-index diff-tree difftool fast-export filter-branch for-each-ref format-patch
	fsck gc hash-object help interpret-trailers lfs ls-remote ls-tree maintenance merge-base merge-file merge-tree
	mergetool mktag mktree name-rev pack-refs patch-id prune range-diff read-tree reflog repack replace rerere rev-list
	revert shortlog show-branch show-ref sparse-checkout submodule update-index var verify-commit verify-pack
	verify-tag version whatchanged worktree write-tree`

func (s *session) visitGit(c shell.Command, g shell.Git) shell.Reply {
	switch g.Sub {
	case "push", "subtree", "send-pack", "http-push", shell.Unknown:
		if s.denial == nil {
			s.deny(s.judgePush(c, g))
		}
	case "receipts":
		s.deny(s.judgeReceipts(c, g))
	case "config":
		s.deny(s.judgeConfig(c, g))
	case "notes", "update-ref", "symbolic-ref", "fetch", "pull", "fast-import":
		s.deny(s.judgeNotes(c, g))
	case "worktree":
		if slices.Contains(g.Args, "add") {
			s.worktrees = append(s.worktrees, g)
		}
	case "":
	default:
		if !shell.Listed(gitCommands, g.Sub) {
			return shell.Reply{Runs: s.expandAlias(c, g)}
		}
	}
	return shell.Reply{Output: s.answerGit(c, g), Runs: gitRuns(g)}
}

// expandAlias returns the command that a git alias stands for, or nil.
func (s *session) expandAlias(c shell.Command, g shell.Git) []string {
	if strings.HasPrefix(c.Name(), "git-") {
		return nil
	}
	project, local := s.look(c, g)
	if local == nil { // the user's own aliases apply in any repository
		project, local = s.look(c, shell.Git{Dir: s.repos.home, Config: g.Config})
	}
	if local == nil {
		return nil
	}
	alias := local.Get("alias." + g.Sub)
	code, isShell := strings.CutPrefix(alias, "!")
	switch {
	case alias == "":
		return nil
	case !isShell:
		return slices.Concat(c.Args[:len(c.Args)-len(g.Args)-1], shell.Split(alias), g.Args)
	}
	dir := g.Dir
	if within(project.Repo.Root, realPath(dir)) {
		dir = project.Repo.Root
	}
	var settings []string
	for _, setting := range g.Config {
		settings = append(settings, setting.Key+"="+setting.Value)
	}
	env := []string{"env", "-C", dir, "GIT_CONFIG_PARAMETERS=" + shell.Quote(settings)}
	return slices.Concat(env, []string{"sh", "-c", code + ` "$@"`, g.Sub}, g.Args)
}

// gitRuns returns the command that git is told to run, or nil.
func gitRuns(g shell.Git) []string {
	dir, code := g.Dir, ""
	switch g.Sub {
	case "rebase":
		code = strings.Join(shell.ParseOptions(g.Args, "-x --exec").Values("-x", "--exec"), "\n")
	case "bisect":
		if len(g.Args) > 1 && g.Args[0] == "run" {
			code = shell.Quote(g.Args[1:])
		}
	case "submodule":
		if i := slices.Index(g.Args, "foreach"); i >= 0 {
			dir, code = shell.Unknown, strings.Join(shell.ParseLeading(g.Args[i+1:], "").Operands, " ")
		}
	}
	if code == "" {
		return nil
	}
	return []string{"env", "-C", dir, "sh", "-c", code}
}
