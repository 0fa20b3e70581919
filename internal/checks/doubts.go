package checks

import (
	"fmt"
	"strconv"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/tree"
)

// DescribeDoubts words the first cause among doubts, with its paths.
func DescribeDoubts(doubts []tree.Doubt) string {
	var paths []string
	for _, doubt := range doubts {
		if doubt.Cause == doubts[0].Cause {
			paths = append(paths, doubt.Path)
		}
	}
	return fmt.Sprintf("%s (%s)", doubts[0].Cause, text.List(paths, namesShown))
}

// doubtError refuses a run in a work tree whose disk is not what its ID names.
func doubtError(c *rule, doubts []tree.Doubt, in *git.Repo) error {
	where, step := "a work tree", "git receipts run --rev HEAD"
	switch {
	case in.Scratch:
		where = "even a fresh checkout"
		step = "have the check's setup fetch that content, or leave it out of the check's paths with " + strconv.Quote(":!"+doubts[0].Path)
	case in.Head().ID == "":
		step = "commit, then: " + step
	}
	return hint.With(fmt.Errorf("%s can earn no receipt in %s with %s", c.Name, where, DescribeDoubts(doubts)), step)
}
