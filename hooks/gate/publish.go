package gate

import (
	"errors"
	"slices"
	"strings"

	"git-receipts/githooks"
	"git-receipts/githooks/install"
	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

// judgePush judges git push, and the other git commands that send commits.
func (s *session) judgePush(c shell.Command, g shell.Git) *Denial {
	// Git may know an option that we do not, so the rest is judged regardless.
	push, _ := shell.ParsePush(g.Args)
	if push.Help || push.DryRun || g.Sub == "subtree" && !slices.Contains(g.Args, "push") {
		return nil
	}
	project, err := s.project(g)
	if err != nil {
		return s.noProject(c, err)
	}
	if d := s.judgeSkipping(c, g, push); d != nil {
		return d
	}
	if g.Sub != "push" {
		return s.judgeUnknown(c, g, shell.Push{}, project)
	}
	if c.Script != "" && c.Conditional && install.Live(project.Repo) {
		return nil // the script may never get there, and the hook is waiting if it does
	}
	local, err := s.foresee(project, c, g)
	if err != nil {
		return unlessUngated(project, err)
	}
	plan, err := local.Plan(push)
	if err != nil {
		return unlessUngated(project, err)
	}
	if slices.ContainsFunc(plan.Updates, replacesNotes) && hasChecks(project) {
		return &Denial{Reason: "this push would replace or delete the remote's receipts", Next: s.retry(g, "sync", plan.Remote)}
	}
	tips, known := pushedTips(plan, local.Head)
	if err := githooks.Judge(project, tips, plan.Remote, pushArgs(push)...); err != nil && (!s.ranChecks(project) || !install.Live(project.Repo)) {
		return s.refusalIn(g, err)
	}
	if !known {
		return s.judgeUnknown(c, g, push, project)
	}
	return nil
}

// pushedTips returns what a plan sends, and whether that is all of it.
func pushedTips(plan *pushplan.Plan, head string) (tips []githooks.Update, known bool) {
	known = shell.Known(plan.Remote) || len(plan.Refspecs) > 0
	for _, u := range plan.Updates {
		switch {
		case u.Delete, u.Unchanged && u.Source != head:
		case !shell.Known(u.Object):
			known = false
		default:
			tips = append(tips, githooks.Update{Ref: u.Ref, Object: u.Object})
		}
	}
	return tips, known
}

// judgeUnknown judges a push whose content cannot be known beforehand. It is
// left to the pre-push hook if that is live and likely to agree.
func (s *session) judgeUnknown(c shell.Command, g shell.Git, push shell.Push, project *checks.Project) *Denial {
	const reason = "what this push would send is not known until the line runs, and "
	if file, err := project.Config(); err != nil || len(file.Checks) == 0 {
		return refusal(err)
	}
	if !install.Live(project.Repo) {
		return &Denial{Reason: reason + "no pre-push hook would check it", Next: "in place of the push, use: " + s.retryPush(g, push)}
	}
	if s.ranChecks(project) || c.Script != "" && c.Conditional {
		return nil
	}
	verdict, err := project.Working()
	if err != nil || verdict.Verified() {
		return refusal(err)
	}
	return &Denial{Reason: reason + "the working content is not verified", Next: s.retry(g, "run")}
}

// ranChecks reports whether the line has called git receipts run in project.
func (s *session) ranChecks(project *checks.Project) bool {
	return slices.ContainsFunc(s.runs, func(g shell.Git) bool {
		other, err := s.project(g)
		return err == nil && other.Repo.CommonDir == project.Repo.CommonDir
	})
}

// judgePullRequest judges putting a branch up for review. No hook stands behind
// that, so what cannot be known is denied.
func (s *session) judgePullRequest(c shell.Command, dir, head string) *Denial {
	g := shell.Git{Dir: dir}
	project, err := s.project(g)
	if err != nil {
		return s.noProject(c, err)
	}
	local, err := s.foresee(project, c, g)
	if err != nil {
		return unlessUngated(project, err)
	}
	remote, rev, ref := local.Remote(""), head, "refs/heads/"+head
	switch {
	case head == "HEAD" && local.Branch() != "":
		ref = local.Head
	case local.Refs[ref] != "":
		rev = ref
	case head != "HEAD" && local.FullName(remote+"/"+head) != "":
		rev = remote + "/" + head
	}
	object, err := local.Resolve(rev)
	switch {
	case err != nil:
		return unlessUngated(project, err)
	case shell.Known(object):
		return s.refusalIn(g, githooks.Judge(project, []githooks.Update{{Ref: ref, Object: object}}, remote, remote, head))
	case hasChecks(project):
		return &Denial{
			Reason: "the commit that this pull request would offer is not known until the line runs",
			Next:   "open it in a line of its own, after: " + s.retry(g, "push", "-u", remote, head),
		}
	}
	_, err = project.Config()
	return refusal(err)
}

// noProject judges publishing from a repository that could not be opened.
func (s *session) noProject(c shell.Command, err error) *Denial {
	switch unknown := errors.Is(err, errUnknownRepo); {
	case errors.Is(err, git.ErrNoRepo), unknown && c.Script != "", !s.repos.mayGate():
		return nil
	case unknown:
		return &Denial{Reason: err.Error(), Next: "publish in a line of its own, with the directory spelled out: cd DIR && " + blessedPush}
	}
	return refusal(err)
}

// unlessUngated refuses on err, except in a repository known to have no checks.
func unlessUngated(project *checks.Project, err error) *Denial {
	if file, configErr := project.Config(); configErr == nil && len(file.Checks) == 0 {
		return nil
	}
	return refusal(err)
}

// refusalIn is refusal for a command that may run elsewhere than the line starts.
func (s *session) refusalIn(g shell.Git, err error) *Denial {
	d := refusal(err)
	if d != nil {
		d.Next = strings.Replace(d.Next, "git receipts", s.retry(g), 1)
	}
	return d
}

// retry spells a git receipts command that runs where g would have.
func (s *session) retry(g shell.Git, args ...string) string {
	command := []string{"git"}
	if g.Dir != s.repos.home {
		command = append(command, "-C", g.Dir)
	}
	return spell(slices.Concat(command, []string{"receipts"}, args)...)
}

// retryPush spells the same push as git receipts push.
func (s *session) retryPush(g shell.Git, push shell.Push) string {
	return s.retry(g, append([]string{"push"}, pushArgs(push)...)...)
}

// pushArgs returns a push's arguments, less --no-verify. It is never nil.
func pushArgs(push shell.Push) []string {
	args := slices.DeleteFunc(append([]string{}, push.Flags...), func(flag string) bool { return strings.HasPrefix(flag, "--no-veri") })
	if push.Remote != "" {
		args = slices.Concat(args, []string{push.Remote}, push.Refspecs)
	}
	return args
}
