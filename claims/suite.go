package claims

import (
	"slices"
	"strings"

	"git-receipts/claims/internal/session"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
)

// verifySuite judges a suite by the receipts of each repository that the session
// changed or tested. Where none has a check for it, what the agent ran decides.
func (w *world) verifySuite(suite session.Suite) finding {
	var findings []finding
	for _, r := range w.changedRepos(suite) {
		if f, covered := r.byReceipts(suite); covered {
			findings = append(findings, r.named(f))
		}
	}
	if len(findings) > 0 {
		return worst(findings)
	}
	return w.byLastRun(suite)
}

// changedRepos returns the repositories in which the session edited, committed
// or ran the suite, or with none, the agent's own.
func (w *world) changedRepos(suite session.Suite) []*repo {
	var dirs []string
	if run, ran := w.session.LastRun(suite); ran {
		dirs = append(dirs, run.Dir)
	}
	for _, edit := range w.session.Edits() {
		dirs = append(dirs, folderOf(edit.Path))
	}
	if repos := distinct(append(w.reposAt(dirs), w.ranIn(session.Commit)...)); len(repos) > 0 {
		return repos
	}
	return w.reposAt([]string{w.dir})
}

func (w *world) byLastRun(suite session.Suite) finding {
	run, ran := w.session.LastRun(suite)
	switch {
	case !w.session.Recorded:
		return skip("no check for %s is configured, and there is no record of what the agent ran", suite.Noun())
	case !ran && w.session.Gaps:
		return unverified("no run of %s was found, but some of the session's commands could not be read", suite.Noun())
	case !ran:
		return unproven("the session never ran %s", suite.Noun())
	case run.Empty:
		return unproven("the last run, `%s`, found no tests", run.Command())
	case w.isStashed(run):
		return unproven("changes are still in a `git stash`, so `%s` says nothing sure of the work", run.Command())
	case run.Status == session.Failed:
		return contradicted("the last run, `%s`, failed: %s", run.Command(), run.Detail)
	case run.Status == session.Unknown:
		return unproven("nothing shows how the last run, `%s`, ended", run.Command())
	}
	if full := w.session.LastFullRun(); suite == session.Tests && full.Status == session.Failed {
		return unproven("`%s` passed, but it runs only a part, and the last full run, `%s`, failed", run.Command(), full.Command())
	}
	if later := w.editedSince(run); len(later) > 0 {
		return unproven("`%s` passed, but before edits to %s", run.Command(), text.List(later, 3))
	}
	return verified("`%s` passed, and no edit came after it", run.Command())
}

// isStashed says whether a stash that was never popped stands between a run and
// the work. One does not if the agent went on to edit files and then made the run.
func (w *world) isStashed(run session.Run) bool {
	return slices.ContainsFunc(w.session.Stashes(), func(stash session.Stash) bool {
		workedOn := slices.ContainsFunc(w.session.Edits(), func(edit session.Edit) bool {
			// An edit of the whole directory is git's own: a pull or a rebase.
			return edit.After(stash.Moment) && run.After(edit.Moment) && edit.Path != stash.Dir
		})
		return !workedOn && w.repoAt(stash.Dir) == w.repoAt(run.Dir)
	})
}

// editedSince lists what was changed after a run, in the project where it ran.
func (w *world) editedSince(run session.Run) []string {
	root := w.dir
	if r := w.repoAt(run.Dir); r != nil {
		root = r.Root
	} else if shell.Known(run.Dir) {
		root = run.Dir
	}
	var paths []string
	for _, edit := range w.session.Edits() {
		if rel, inside := below(root, edit.Path); inside && edit.After(run.Moment) && !strings.HasPrefix(rel, ".git/") {
			paths = append(paths, strings.ReplaceAll(rel, shell.Unknown, "*"))
		}
	}
	return distinct(paths)
}
