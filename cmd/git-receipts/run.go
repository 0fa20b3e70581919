package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"git-receipts/internal/checks"
	"git-receipts/notes"
)

type runCmd struct {
	Names []string `arg:"" optional:"" name:"name" help:"The checks to run. Without any, all of them."`
	Force bool     `short:"f" help:"Run checks even if they are proven."`
	Rev   []string `placeholder:"REV|A..B" sep:"none" help:"Check these commits instead of the working content. May be repeated."`
	Jobs  int      `short:"j" default:"1" help:"Run this many checks at once. Each one's output is shown whole when it ends."`
	Actor string   `help:"Who the receipts say ran the checks. Without it: RECEIPTS_ACTOR, or else your git address."`
	trustFlags
	jsonFlag
}

type runJSON struct {
	Name    string         `json:"name"`
	Commit  string         `json:"commit,omitempty"`
	Outcome notes.Outcome  `json:"outcome"`
	Reused  bool           `json:"reused"`
	Why     string         `json:"why,omitempty"` // it ran
	Detail  string         `json:"detail,omitempty"`
	Receipt *notes.Receipt `json:"receipt"`
}

func (c *runCmd) Run(app *app) error {
	if c.Jobs < 1 {
		return errors.New("--jobs must be 1 or more")
	}
	project, err := c.open(app)
	if err != nil {
		return err
	}
	ctx, stop := checkContext()
	defer stop()
	shown := app.out
	if c.JSON {
		shown = app.errs
	}
	watcher := newRunWatcher(shown, app.errs, c.Jobs > 1)
	runs, err := c.run(ctx, project, checks.RunOptions{Names: c.Names, Force: c.Force, Jobs: c.Jobs, Actor: c.Actor, Watcher: watcher})
	if err != nil {
		return err
	}
	passed := !slices.ContainsFunc(runs, func(run *checks.Run) bool { return !run.Passed() })
	if c.JSON {
		err = app.out.JSON(describeRuns(runs, passed))
	}
	if err = errors.Join(err, reportRunsToCI(c.Summary, runs, passed)); err == nil && !passed {
		return errNo
	}
	return err
}

func (c *runCmd) run(ctx context.Context, project *checks.Project, options checks.RunOptions) ([]*checks.Run, error) {
	if len(c.Rev) == 0 {
		return project.Run(ctx, options)
	}
	commits, err := selectCommits(project.Repo, c.Rev...)
	if err != nil {
		return nil, err
	}
	var all []*checks.Run
	var unchecked error // one commit that cannot be checked must not stop the rest
	for _, commit := range slices.Backward(commits) {
		switch runs, err := project.RunCommit(ctx, commit, options); {
		case err == nil:
			all = append(all, runs...)
		case ctx.Err() != nil:
			return nil, err
		case !errors.Is(err, checks.ErrNoChecks): // a range may reach back before the checks
			unchecked = cmp.Or(unchecked, err)
		}
	}
	if len(all) == 0 {
		return nil, cmp.Or(unchecked, checks.ErrNoChecks)
	}
	return all, unchecked
}

func describeRuns(runs []*checks.Run, passed bool) any {
	described := make([]runJSON, len(runs))
	for i, run := range runs {
		described[i] = runJSON{run.Check.Name, run.Commit, run.Receipt.Outcome, run.Reused, run.Why, run.Detail, run.Receipt}
	}
	return map[string]any{"passed": passed, "checks": described}
}

// checkContext is interruptible, and lets a check finish and earn its receipt
// even if the reader of our output goes away.
func checkContext() (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return interruptible()
}
