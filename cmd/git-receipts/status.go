package main

import (
	"context"
	"slices"

	"git-receipts/githooks/install"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
)

type statusCmd struct{ jsonFlag }

type statusJSON struct {
	Off     bool         `json:"off"`
	Working *verdictJSON `json:"working"` // null without a work tree
	Head    *verdictJSON `json:"head"`    // null before the first commit
	Next    string       `json:"next,omitempty"`
}

func (c *statusCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	status, err := readStatus(app, project)
	if err != nil {
		return err
	} else if c.JSON {
		return app.out.JSON(status)
	}
	out, working, head := app.out, status.Working, status.Head
	same := working != nil && head != nil && working.Tree == head.Tree &&
		slices.EqualFunc(working.Checks, head.Checks, func(a, b resultJSON) bool { return a.State == b.State })
	switch {
	case (working == nil || len(working.Checks) == 0) && (head == nil || len(head.Checks) == 0):
		out.Printf("no checks are configured\n")
	case same:
		out.Printf("HEAD %s, same as the working content\n", git.Short(head.Commit))
		out.Results(*working)
	default:
		if working != nil {
			out.Printf("working content\n")
			out.Results(*working)
		}
		if head != nil {
			out.Printf("HEAD %s\n", git.Short(head.Commit))
			out.Results(*head)
		}
	}
	if status.Off {
		out.Printf(gatesOff)
	}
	if status.Next != "" {
		out.Printf("next: %s\n", status.Next)
	}
	return nil
}

func readStatus(app *app, project *checks.Project) (status statusJSON, err error) {
	if status.Off, err = project.Off(); err != nil {
		return status, err
	}
	var working, head checks.Verdict
	if project.Repo.Root != "" {
		if working, err = project.Working(); err != nil {
			return status, err
		}
		status.Working = explainVerdict(project, working)
		for i, result := range working.Results {
			if result.State == checks.Passed {
				status.Working.Checks[i].Rerun = project.WhyRerun(context.Background(), result)
			}
		}
	}
	if commit := project.Repo.Head(); commit.ID != "" {
		if head, err = project.Commit(commit); err != nil {
			return status, err
		}
		status.Head = explainVerdict(project, head)
	}
	app.warnUnread(checks.Unread(working, head))
	status.Next = nextStep(project, working, head)
	return status, nil
}

// explainVerdict is describeVerdict with the files changed since each last pass.
func explainVerdict(project *checks.Project, v checks.Verdict) *verdictJSON {
	described := describeVerdict(v)
	for i, result := range v.Results {
		if result.State != checks.Passed {
			described.Checks[i].Changed = project.ChangedSincePass(v, result)
		}
	}
	return &described
}

func nextStep(project *checks.Project, working, head checks.Verdict) string {
	switch {
	case len(working.Results)+len(head.Results) == 0:
		return "git receipts init"
	case working.Uncovered() && !head.Blocks():
		return "commit, undo or ignore what no receipt can cover, then: git receipts run"
	case working.Blocks() && working.Tree == head.Tree && project.NeverSynced():
		return "git receipts sync, for the receipts of others; or " + project.Remedy(working, "")
	case working.Blocks():
		return project.Remedy(working, "")
	case head.Blocks() && working.Verified():
		return "commit your changes as they are; or, to check and push HEAD without them: git receipts push"
	case head.Blocks():
		return project.Remedy(head, "")
	case project.Repo.Root != "" && !install.Live(project.Repo):
		return "git receipts install git"
	}
	return ""
}
