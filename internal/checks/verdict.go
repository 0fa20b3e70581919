package checks

import (
	"runtime"
	"slices"
	"sync"

	"git-receipts/internal/git"
)

// Verdict says whether some content is verified.
type Verdict struct {
	Commit  string // "" for the working content
	Tree    string
	Results []Result
}

// Verified reports whether there are checks and all have passed.
func (v Verdict) Verified() bool { return len(v.Results) > 0 && !v.Blocks() }

// Blocks reports whether some check has not passed.
func (v Verdict) Blocks() bool {
	return slices.ContainsFunc(v.Results, func(r Result) bool { return r.State != Passed })
}

// Uncovered reports whether the work tree holds what no tree ID can, so that no
// run there can help.
func (v Verdict) Uncovered() bool {
	return slices.ContainsFunc(v.Results, func(r Result) bool { return r.uncovered })
}

// Unread returns why each line of the notes behind the verdicts could not count.
func Unread(verdicts ...Verdict) (problems []error) {
	seen := map[string]bool{}
	for _, verdict := range verdicts {
		for _, result := range verdict.Results {
			for _, problem := range result.evidence.unread {
				if !seen[problem.Error()] {
					problems, seen[problem.Error()] = append(problems, problem), true
				}
			}
		}
	}
	return problems
}

// Commit answers the gates' question: a pass from any platform will do.
func (p *Project) Commit(commit git.Commit) (Verdict, error) {
	r, err := p.commitRules(commit)
	if err != nil {
		return Verdict{Commit: commit.ID, Tree: commit.Tree}, err
	}
	return p.verdict(r, commit)
}

// Verify is Commit, but wants a pass from each platform that a check lists.
func (p *Project) Verify(commit git.Commit) (Verdict, error) {
	verdict, err := p.Commit(commit)
	for i := range verdict.Results {
		verdict.Results[i].requirePlatforms()
	}
	return verdict, err
}

// VerifyAll is Verify for many commits, on every core. Each has its own error.
func (p *Project) VerifyAll(commits []git.Commit) ([]Verdict, []error) {
	verdicts, errs := make([]Verdict, len(commits)), make([]error, len(commits))
	var workers sync.WaitGroup
	share := min(runtime.GOMAXPROCS(0), len(commits))
	work := func(first int) {
		for i := first; i < len(commits); i += share {
			verdicts[i], errs[i] = p.Verify(commits[i])
		}
	}
	for first := 1; first < share; first++ {
		workers.Go(func() { work(first) })
	}
	work(0)
	workers.Wait()
	return verdicts, errs
}

// Working is Commit for the working content.
func (p *Project) Working() (Verdict, error) {
	r, err := p.workingRules()
	if err != nil || len(r.checks) == 0 {
		return Verdict{}, err
	}
	snapshot, err := p.Snapshot()
	if err != nil {
		return Verdict{}, err
	}
	verdict, err := p.verdict(r, git.Commit{Tree: snapshot.ID})
	for i := range verdict.Results {
		result := &verdict.Results[i]
		if doubts := snapshot.Unseen(result.rule.paths); len(doubts) > 0 {
			result.State, result.Receipt, result.Flaky, result.uncovered = Missing, nil, false, true
			result.Reason = "no receipt can cover " + DescribeDoubts(doubts)
		}
	}
	return verdict, err
}

func (p *Project) verdict(r *rules, commit git.Commit) (Verdict, error) {
	verdict := Verdict{Commit: commit.ID, Tree: commit.Tree}
	for _, c := range r.checks {
		result, err := p.judge(r, c, commit.Tree)
		if err != nil {
			return Verdict{Commit: commit.ID, Tree: commit.Tree}, err
		}
		verdict.Results = append(verdict.Results, result)
	}
	return verdict, nil
}
