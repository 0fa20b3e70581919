// Package checks runs checks and says whether content is verified. Commands,
// hooks and claims all take their verdicts from here.
package checks

import (
	"context"
	"runtime"
	"sync"

	"git-receipts/internal/git"
	"git-receipts/notes"
	"git-receipts/tree"
)

// Platform is where this process runs, as receipts spell it.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// Project is a repository with its checks and receipts. Verdicts may be asked
// for concurrently.
type Project struct {
	Repo  *git.Repo
	Store *notes.Store

	trees   *git.Trees
	local   func() (*Local, error)
	policy  *rules    // set by UsePolicy
	fetched []*source // added by Consult
	byFiles sync.Map  // the blobs of a config and a signers file, to their *rules
	byBlob  sync.Map  // the blob of a config, to its *config.File

	mu       sync.Mutex
	stored   *source
	snapshot *tree.Snapshot
	own      *journal
}

// Open opens the project that holds dir.
func Open(dir string) (*Project, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	return New(repo), nil
}

// New returns the project in an open repository. It reads nothing yet.
func New(repo *git.Repo) *Project {
	return &Project{
		Repo: repo, Store: notes.Open(repo), trees: repo.Trees(),
		local: sync.OnceValues(func() (*Local, error) { return ReadLocal(repo.StateDir()) }),
	}
}

// Close closes the repository.
func (p *Project) Close() { p.Repo.Close() }

// source is a set of receipts that verdicts read.
type source struct {
	*notes.View
	signedOnly bool
}

// Consult makes verdicts read a remote's receipts too, without merging them.
// Those from a bare URL count only if a listed key signed them.
func (p *Project) Consult(ctx context.Context, nameOrURL string) error {
	remotes, err := p.Store.Remotes(nameOrURL, false)
	if err != nil {
		return err
	}
	view, err := p.Store.Fetch(ctx, remotes[0])
	if err == nil {
		p.fetched = append(p.fetched, &source{view, remotes[0].Name == ""})
	}
	return err
}

// Receive makes verdicts read the receipts at a notes commit that is arriving.
func (p *Project) Receive(commit string) error {
	view, err := p.Store.ViewAt(commit)
	if err == nil {
		p.fetched = append(p.fetched, &source{View: view})
	}
	return err
}

// View returns this clone's receipts, with those that a sandbox has yet to file.
func (p *Project) View() (*notes.View, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stored == nil {
		waiting := p.adoptSpooled()
		view, err := p.Store.View()
		if err == nil {
			view, err = view.With(waiting)
		}
		if err != nil {
			return nil, err
		}
		p.stored, p.own = &source{View: view}, &journal{dir: p.Repo.StateDir(), waiting: waiting}
	}
	return p.stored.View, nil
}

// sources returns all that verdicts read, and which records this clone made.
func (p *Project) sources() ([]*source, *journal, error) {
	view, err := p.View()
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]*source{{View: view}}, p.fetched...), p.own, err
}

// reload makes the next verdict read the receipts again.
func (p *Project) reload() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stored = nil
}

// Snapshot returns the working content as it was when last taken.
func (p *Project) Snapshot() (snapshot *tree.Snapshot, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.snapshot == nil {
		p.snapshot, err = tree.Take(p.Repo, p.trees)
	}
	return p.snapshot, err
}
