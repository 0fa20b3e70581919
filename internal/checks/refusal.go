package checks

import (
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/text"
)

// namesShown is how many files a message names before it counts the rest.
const namesShown = 5

// Explain names the ref, each check that has not passed, why, and the files
// that changed since its last pass.
func (p *Project) Explain(ref string, v Verdict) string {
	var b strings.Builder
	b.WriteString(text.Line(ref) + " is not verified")
	if v.Commit != "" {
		b.WriteString(" at " + git.Short(v.Commit))
	}
	for _, result := range v.Results {
		if result.State != Passed {
			fmt.Fprintf(&b, "\n  %s: %s", result.Check.Label(), result.Reason)
			if since := p.sinceLastPass(v, result); since != "" {
				b.WriteString("\n    " + since)
			}
		}
	}
	return b.String()
}

func (p *Project) sinceLastPass(v Verdict, result Result) string {
	if changed := p.ChangedSincePass(v, result); len(changed) > 0 {
		return DescribeChanges(changed)
	}
	return ""
}

// DescribeChanges words what ChangedSincePass returns.
func DescribeChanges(changed []string) string {
	return "changed since the last pass: " + text.List(changed, namesShown)
}

// Remedy returns the command that runs what a verdict lacks. A plain run serves
// only where the working content is the commit's. Otherwise the remedy is
// elsewhere, or if that is empty, a run of the commit.
func (p *Project) Remedy(v Verdict, elsewhere string) string {
	var names []string
	for _, result := range v.Results {
		if result.State != Passed && !slices.Contains(names, result.Check.Name) {
			names = append(names, result.Check.Name)
		}
	}
	run := "git receipts run " + strings.Join(names, " ")
	switch {
	case v.Commit == "" && slices.ContainsFunc(v.Results, func(r Result) bool { return r.uncovered }):
		return run + " --rev HEAD"
	case v.Commit == "" || (v.Commit == p.Repo.Head().ID && p.onDisk(v.Tree)):
		return run
	case elsewhere != "":
		return elsewhere
	}
	return run + " --rev " + git.Short(v.Commit)
}

// NeverSynced reports whether the clone has remote branches but no receipts, so
// that others may have proven what it has not.
func (p *Project) NeverSynced() bool {
	if view, err := p.View(); err != nil || !view.Empty() || len(p.fetched) > 0 {
		return false
	}
	branch, _ := p.Repo.Run("for-each-ref", "--count=1", "refs/remotes") // it is only advice
	return branch != ""
}

// Vouches reports whether a run here would count in other clones, under the
// rules of a verdict that has checks.
func (p *Project) Vouches(v Verdict) bool {
	r := v.Results[0].rules
	return r.signers == nil || p.signsFor(r)
}

// onDisk reports whether a check that runs in the work tree sees exactly this tree.
func (p *Project) onDisk(root string) bool {
	snapshot, err := p.Snapshot()
	if err != nil || snapshot.ID != root {
		return false
	}
	doubts, err := snapshot.Doubts(nil)
	return err == nil && len(doubts) == 0
}

// ancestorsSearched bounds the search for a last pass that this clone did not make.
const ancestorsSearched = 50

// ChangedSincePass names the covered files in which a verdict's content differs
// from that of the check's last pass. It is only advice, so it is empty where
// it cannot be worked out.
func (p *Project) ChangedSincePass(v Verdict, result Result) []string {
	passed := p.lastRun(result.rule).Pass.rebuild(p.trees)
	if passed == "" {
		passed = p.passedAncestor(v, result)
	}
	if passed == "" {
		return nil
	}
	changed, _ := result.rule.paths.Changed(p.trees, passed, v.Tree)
	return changed
}

func (p *Project) passedAncestor(v Verdict, result Result) string {
	if view, err := p.View(); err != nil || (view.Empty() && len(p.fetched) == 0) {
		return ""
	}
	from := v.Commit
	if from == "" {
		from = "HEAD"
	}
	ancestors, _ := p.Repo.Log("--first-parent", fmt.Sprint("--max-count=", ancestorsSearched), from)
	for _, ancestor := range ancestors {
		if earlier, err := p.judge(result.rules, result.rule, ancestor.Tree); err == nil && earlier.State == Passed {
			return ancestor.Tree
		}
	}
	return ""
}
