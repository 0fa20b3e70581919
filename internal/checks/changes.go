package checks

import (
	"fmt"

	"git-receipts/internal/text"
)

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
