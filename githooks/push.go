package githooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// ErrGitFailed reports a git push that failed and has said why itself.
var ErrGitFailed = errors.New("git push failed")

// Push is git push with the given arguments, after running whatever checks the
// pushed commits lack. Nothing connects until they have passed.
func Push(ctx context.Context, p *checks.Project, args []string, options checks.RunOptions, report Reporter) error {
	plan, err := pushplan.Make(p.Repo, args)
	if err != nil {
		return err
	}
	send := &sender{ctx: ctx, project: p, args: args, report: report}
	if plan.Refused != "" || plan.DryRun || plan.Help {
		return send.plainly()
	}
	if ran, err := prove(ctx, p, plan, options); err != nil {
		return err
	} else if ran { // the refs may have moved meanwhile
		if plan, err = pushplan.Make(p.Repo, args); err != nil {
			return err
		}
	}
	updates := updatesOf(plan)
	if found, err := gate(p, updates, knownTo(plan.Remote)); len(found) > 0 {
		return refusal(p, found, "mend it, commit, and run again: "+pushCommand(updates, plan.Remote, args))
	} else if err != nil {
		return err
	}
	return send.all(plan, updates)
}

func updatesOf(plan *pushplan.Plan) (updates []Update) {
	for _, update := range plan.Updates {
		if !update.Unchanged {
			updates = append(updates, Update{Ref: update.Ref, Object: update.Object})
		}
	}
	return updates
}

// prove runs each tip's checks that no pass stands in for, until one does not pass.
func prove(ctx context.Context, p *checks.Project, plan *pushplan.Plan, options checks.RunOptions) (ran bool, err error) {
	if off, err := p.Off(); off || err != nil {
		return false, err
	}
	tips, err := gated(p.Repo, updatesOf(plan), knownTo(plan.Remote))
	if err != nil {
		return false, err
	}
	done := map[string]bool{}
	for _, tip := range tips {
		if done[tip.ID] {
			continue
		}
		done[tip.ID] = true
		runs, err := p.RunCommit(ctx, tip.Commit, options)
		if err != nil && !errors.Is(err, checks.ErrNoChecks) {
			return ran, err
		}
		ran = ran || slices.ContainsFunc(runs, func(run *checks.Run) bool { return !run.Reused })
		if at := slices.IndexFunc(runs, func(run *checks.Run) bool { return !run.Passed() }); at >= 0 {
			err := fmt.Errorf("%w: %s did not pass for %s, so nothing was sent", ErrRefused, runs[at].Check.Label(), text.Line(tip.ref))
			return ran, hint.With(err, "mend it, commit, and push again")
		}
	}
	return ran, nil
}
