package githooks

import (
	"context"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// Reporter hears what happens beside the push itself.
type Reporter interface {
	Sent(remote notes.Remote, receipts int)
	Warn(problem error)
}

// pushedKeys returns the keys whose receipts travel with the updates.
func pushedKeys(p *checks.Project, remote notes.Remote, updates []Update) ([]string, error) {
	if view, err := p.View(); err != nil || view.Empty() {
		return nil, err
	}
	tips, err := tipsOf(p.Repo, updates)
	if err != nil || len(tips) == 0 {
		return nil, err
	}
	go p.Store.Identity() // the parcel will need it
	commits, err := newCommits(p.Repo, tips, updates, knownTo(remote.Name))
	var newest []git.Commit
	for _, tip := range tips {
		newest = append(newest, tip.Commit)
	}
	return p.Keys(append(newest, commits...)), err
}

// publish sends the receipts that travel with the updates, and counts them.
func publish(ctx context.Context, p *checks.Project, remote notes.Remote, updates []Update) (int, error) {
	keys, err := pushedKeys(p, remote, updates)
	if err != nil {
		return 0, err
	}
	return p.Publish(ctx, remote, keys)
}

// tell reports how publish went. A failure never stops the code: receipts that
// do not go now go next time.
func tell(report Reporter, remote notes.Remote, sent int, err error) {
	if err != nil {
		report.Warn(hint.With(err, "they will go with a later push, or with: git receipts sync "+text.Quote(remote.String())))
	} else if sent > 0 {
		report.Sent(remote, sent)
	}
}
