package checks

import (
	"context"
	"fmt"
	"io"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
	"git-receipts/tree"
)

// site is a work tree that holds the content to check.
type site struct {
	repo   *git.Repo
	before *tree.Snapshot
	now    conditions
}

// enter returns the site for a tree, and the function that gives it up.
func (r *runner) enter(ctx context.Context, c *rule, root string, here func() conditions, shown io.Writer) (*site, func(), error) {
	p := r.project
	before, err := p.Snapshot()
	if r.commit.ID == "" || (err == nil && before.ID == root && p.onDisk(root)) {
		return &site{p.Repo, before, here()}, func() {}, err
	}
	checkout, err := p.Repo.Checkout(ctx, r.commit.ID)
	if err != nil {
		return nil, nil, fmt.Errorf("check out %s: %w", git.Short(r.commit.ID), err)
	}
	at := &site{repo: checkout.Repo}
	if err = r.prepare(ctx, c, at, shown); err != nil {
		checkout.Remove()
	}
	return at, checkout.Remove, err
}

func (r *runner) prepare(ctx context.Context, c *rule, at *site, shown io.Writer) (err error) {
	if c.Setup != "" {
		if end := execute(ctx, c.Setup, at.repo.Root, c.Timeout, newCapture(shown)); end.outcome() != notes.Passed {
			return hint.With(fmt.Errorf("the setup of %s did not succeed: %s", c.Name, end), "mend the setup command, or check the commit out and run: git receipts run")
		}
	}
	at.now = c.measure(ctx, at.repo.Root)
	if at.before, err = r.project.retake(at.repo); err != nil {
		return err
	}
	changed, err := c.paths.Changed(r.project.trees, r.commit.Tree, at.before.ID)
	if len(changed) > 0 {
		return hint.With(fmt.Errorf("after checkout and setup, the files differ from commit %s in %s", git.Short(r.commit.ID), text.List(changed, namesShown)),
			"commit those files as they come out, or list them in .gitignore")
	}
	return err
}

// retake takes a work tree's content afresh. Later checks start from it.
func (p *Project) retake(repo *git.Repo) (*tree.Snapshot, error) {
	snapshot, err := tree.Take(repo, p.trees)
	if repo == p.Repo {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.snapshot = snapshot
	}
	return snapshot, err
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
