package checks

import (
	"slices"

	"git-receipts/internal/git"
)

// maxKeyedCommits bounds the commits whose keys of paths are worked out.
const maxKeyedCommits = 1000

// Keys returns every key that the verdicts of commits, given newest first, read.
func (p *Project) Keys(commits []git.Commit) []string {
	var keys []string
	for i, commit := range commits {
		keys = append(keys, commit.Tree)
		if i >= maxKeyedCommits {
			continue
		}
		// A commit with a broken config has no verdict, and so reads no key.
		r, _ := p.rulesIn(commit, false)
		if r == nil && (i == 0 || commit.ID == p.Repo.Head().ID) {
			r, _ = p.commitRules(commit)
		}
		if r == nil {
			continue
		}
		for _, c := range r.checks {
			if key, err := c.key(p.trees, commit.Tree); err == nil {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
