package githooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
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
			return ran, hint.With(fmt.Errorf("%w: %s did not pass for %s, so nothing was sent", ErrRefused, runs[at].Check.Label(), text.Line(tip.ref)), "mend it, commit, and push again")
		}
	}
	return ran, nil
}

// combinable reports whether the notes can be one more refspec of a push. With
// these options git would refuse that, force the notes too, or hand the refspec
// on to submodules.
func combinable(plan *pushplan.Plan, config git.Config) bool {
	return !plan.All && !plan.Delete && !plan.Force && !plan.Prune && !config.Bool("push.recurseSubmodules") && !config.Bool("submodule.recurse") &&
		!slices.ContainsFunc(plan.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--por") || strings.HasPrefix(flag, "--recu") }) &&
		!slices.ContainsFunc(plan.Updates, func(u pushplan.Update) bool { return u.Ref == notes.Ref })
}

// mirrorArgs spells out --mirror, less the refs that hold this clone's own runs.
func mirrorArgs(plan *pushplan.Plan) []string {
	flags := slices.DeleteFunc(slices.Clone(plan.Flags), func(flag string) bool { return strings.HasPrefix(flag, "--m") })
	return slices.Concat([]string{"-c", "remote." + plan.Remote + ".mirror=false", "push", "--prune"}, flags,
		[]string{"--", plan.Remote, "+refs/*:refs/*", "^" + notes.Ref, "^refs/receipts/*"})
}

// explicitArgs spells out a plan, since a refspec for the notes would keep git
// from applying its defaults.
func explicitArgs(plan *pushplan.Plan, config git.Config) []string {
	args := slices.Concat(plan.Flags, []string{"--", plan.Remote}, plan.Refspecs)
	if len(plan.Refspecs) > 0 || plan.Tags {
		return args
	}
	for _, update := range plan.Updates {
		branch, isBranch := strings.CutPrefix(update.Source, "refs/heads/")
		if isBranch && config.Bool("push.autoSetupRemote") && config.Get("branch."+branch+".merge") == "" &&
			config.Get("push.default") != "matching" && config.Get("remote."+plan.Remote+".push") == "" {
			args = slices.Insert(args, 0, "--set-upstream")
		}
		if refspec := update.Source + ":" + update.Ref; update.Force {
			args = append(args, "+"+refspec)
		} else if !strings.HasPrefix(update.Ref, "refs/tags/") || !update.Unchanged {
			args = append(args, refspec)
		}
	}
	return args
}
