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
	case v.Uncovered():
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
