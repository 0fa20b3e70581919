package checks

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// writable fails, before a long check is wasted, if no receipt can be stored.
func (p *Project) writable() error {
	err := os.MkdirAll(p.Repo.StateDir(), 0o777)
	for _, dir := range []string{p.Repo.StateDir(), filepath.Join(p.Repo.CommonDir, "objects"), filepath.Join(p.Repo.CommonDir, "refs")} {
		if denied := unix.Access(dir, unix.W_OK); err == nil && denied != nil {
			err = &fs.PathError{Op: "write", Path: dir, Err: denied}
		}
	}
	if err != nil {
		return hint.With(fmt.Errorf("no receipt can be stored: %w", err), "make "+text.Quote(p.Repo.CommonDir)+" writable")
	}
	return nil
}

// Sandboxed reports whether this is an agent's command, and .git is read-only to it.
func (p *Project) Sandboxed() bool { return inAgent() && p.writable() != nil }

// Publish sends a remote the receipts under keys. In a sandbox it works in a
// stand-in for the repository, and sends the receipts that wait to be filed too.
func (p *Project) Publish(ctx context.Context, remote notes.Remote, keys []string) (int, error) {
	if !p.Sandboxed() {
		return p.Store.Publish(ctx, remote, keys)
	}
	standIn, remove, err := p.Repo.StandIn(notes.Ref, "refs/receipts/")
	if err != nil {
		return 0, err
	}
	defer remove()
	store := notes.Open(standIn)
	if err := store.Append(p.adoptSpooled()...); err != nil {
		return 0, err
	}
	return store.Publish(ctx, remote, keys)
}
