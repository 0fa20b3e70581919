package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Checkout is a scratch work tree of one commit, whole even if the user's is
// sparse. It shares the repository's objects and settings but is never
// registered with it, so a crash leaves nothing there to prune.
type Checkout struct {
	*Repo
	dir   string
	inUse *flock.Flock
}

const checkoutPattern = "git-receipts-checkout-*"

// Checkout checks a commit out among the temporary files, with its submodules.
func (r *Repo) Checkout(ctx context.Context, commit string) (*Checkout, error) {
	sweepCheckouts()
	dir, err := os.MkdirTemp("", checkoutPattern)
	if err != nil {
		return nil, err
	}
	c := &Checkout{dir: dir, inUse: flock.New(filepath.Join(dir, "lock"))}
	if err = c.inUse.Lock(); err == nil {
		// Some tools take the project's name from its folder.
		c.Repo, err = c.attach(ctx, r, commit, filepath.Join(dir, "work", filepath.Base(cmp.Or(r.Root, r.GitDir))))
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

// attach fills work from a commit, through a git folder of the kind that
// git worktree add makes.
func (c *Checkout) attach(ctx context.Context, from *Repo, commit, work string) (*Repo, error) {
	gitDir, err := os.MkdirTemp(c.dir, "git-")
	if err != nil {
		return nil, err
	}
	write := func(path, line string) error { return os.WriteFile(path, []byte(line+"\n"), 0o666) }
	if err := errors.Join(
		os.MkdirAll(work, 0o777), os.Mkdir(filepath.Join(gitDir, "reftable"), 0o777),
		write(filepath.Join(gitDir, "HEAD"), "ref: refs/heads/receipts-scratch"),
		write(filepath.Join(gitDir, "commondir"), from.CommonDir),
		write(filepath.Join(gitDir, "gitdir"), filepath.Join(work, ".git")),
		write(filepath.Join(work, ".git"), "gitdir: "+gitDir),
	); err != nil {
		return nil, err
	}
	for _, args := range [][]string{
		{"update-ref", "--no-deref", "HEAD", commit},
		{"-c", "core.sparseCheckout=false", "-c", "checkout.workers=0", "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"},
	} {
		if _, err := command(ctx, work, CleanEnv(), Quietly(args...)...).With("GIT_LFS_SKIP_SMUDGE=0").Output(); err != nil {
			return nil, err
		}
	}
	repo, err := Open(work)
	if err != nil {
		return nil, err
	}
	repo.Scratch = true
	return repo, c.attachSubmodules(ctx, from, repo)
}

// attachSubmodules borrows from the user's own submodules where they have the
// commit, and lets git clone the rest.
func (c *Checkout) attachSubmodules(ctx context.Context, from, repo *Repo) error {
	if _, err := os.Stat(filepath.Join(repo.Root, ".gitmodules")); err != nil {
		return nil // there are no submodules
	}
	entries, err := repo.Git("ls-files", "-z", "--stage").Fields()
	for _, entry := range entries {
		link, isSubmodule := strings.CutPrefix(entry, "160000 ")
		if !isSubmodule || err != nil {
			continue
		}
		commit, path, _ := strings.Cut(link, " 0\t")
		if own := submoduleWith(filepath.Join(from.Root, path), commit); own != nil {
			_, err = c.attach(ctx, own, commit, filepath.Join(repo.Root, path))
		} else { // active for this command only, so that the shared config is not written
			update := Quietly("--literal-pathspecs", "-c", "submodule.active=.", "submodule", "update", "--checkout", "--recursive", "--", path)
			_, err = repo.Command(ctx, update...).Output()
		}
	}
	return err
}

func submoduleWith(dir, commit string) *Repo {
	repo, err := Open(dir)
	if err != nil || repo.Root != dir {
		return nil
	}
	if _, err := repo.Run("cat-file", "-e", commit); err != nil {
		return nil
	}
	return repo
}

// Remove deletes the checkout.
func (c *Checkout) Remove() {
	if c.Repo != nil {
		c.Close()
	}
	if os.RemoveAll(c.dir) != nil { // a build may have left read-only folders
		_ = filepath.WalkDir(c.dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(c.dir)
	}
	_ = c.inUse.Unlock()
}

// sweepCheckouts removes those whose process has died.
func sweepCheckouts() {
	names, _ := fs.Glob(os.DirFS(os.TempDir()), checkoutPattern)
	for _, name := range names {
		dir := filepath.Join(os.TempDir(), name)
		c := &Checkout{dir: dir, inUse: flock.New(filepath.Join(dir, "lock"))}
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && time.Since(info.ModTime()) > time.Minute {
			if free, _ := c.inUse.TryLock(); free {
				c.Remove()
			}
		}
	}
}
