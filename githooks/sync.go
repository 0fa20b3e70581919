package githooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/notes"
)

// Synced is what Sync did.
type Synced struct {
	Remote   string `json:"remote"`
	Received int    `json:"received"` // notes that were new or had new records
	Sent     int    `json:"sent"`     // records
}

// Sync merges a remote's receipts, and sends it those of the commits that it
// has. An empty name is the remote that git push would choose.
func Sync(ctx context.Context, p *checks.Project, name string) (Synced, error) {
	if name == "" {
		local, err := pushplan.Read(p.Repo)
		if err != nil {
			return Synced{}, err
		}
		name = local.Remote("")
	}
	sources, errSources := p.Store.Remotes(name, false)
	destinations, errDestinations := p.Store.Remotes(name, true)
	if err := errors.Join(errSources, errDestinations); err != nil {
		return Synced{}, err
	} else if sources[0].Name == "" {
		return Synced{}, hint.With(fmt.Errorf("there is no remote named %q", sources[0].String()),
			"name one that git remote lists; to read a URL's signed receipts, use: git receipts verify --fetch URL")
	}
	done := Synced{Remote: name}
	var err error
	if done.Received, err = p.Store.Pull(ctx, sources[0]); err != nil {
		return done, err
	}
	for _, remote := range destinations {
		keys, err := keysOnRemote(ctx, p, remote)
		if err != nil {
			return done, err
		}
		sent, err := p.Store.Publish(ctx, remote, keys)
		done.Sent += sent
		if err != nil {
			return done, err
		}
	}
	if done.Sent > 0 { // so that git itself could push the local ref
		err = p.Store.MergeTracked(sources[0])
	}
	return done, err
}

// keysOnRemote returns the keys of the commits that a remote has, as far as
// they could hold something that it lacks.
func keysOnRemote(ctx context.Context, p *checks.Project, remote notes.Remote) ([]string, error) {
	unsent, err := p.Store.Unsent(remote)
	if err != nil || len(unsent) == 0 {
		return nil, err
	}
	// Only the remote can tell of tags, and of a CI job's merge commit.
	advertised, err := p.Store.Advertised(ctx, remote)
	if err != nil {
		return nil, err
	}
	commits, err := p.Repo.Walk(advertised, knownTo(remote.Name))
	head := p.Repo.Head()
	if slices.ContainsFunc(commits, func(c git.Commit) bool { return c.ID == head.ID }) || p.Repo.Fetched(head.ID, remote.URL) {
		commits = slices.Insert(commits, 0, head)
	}
	return p.Keys(commits), err
}
