//go:build libgit2

package git

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	git2go "github.com/libgit2/git2go/v34"

	"git-receipts/internal/diag"
	"git-receipts/internal/files"
)

// #include <git2/version.h>
// #cgo pkg-config: libgit2
import "C"

// Libgit2Version returns the linked libgit2's version, or "" if there is none.
func Libgit2Version() string { return C.LIBGIT2_VERSION }

// libgit2 is Objects without a git process.
type libgit2 struct {
	mu   sync.Mutex
	repo *git2go.Repository
	odb  *git2go.Odb
	// git creates refs, since libgit2 can compare and swap only a
	// ref that exists, and stores many objects at once as one pack.
	git Objects
}

// unserved reports a setting that libgit2 1.5 would silently disregard: it reads
// a partial clone's unfetched objects as absent, and gives new files none of a
// shared repository's permissions.
func unserved(key string) bool {
	return key == "extensions.partialclone" || key == "core.sharedrepository" ||
		(strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".promisor"))
}

// openLibgit2 returns nil for a repository that libgit2 cannot serve. It also
// says whether the settings leave the work tree where git's defaults put it.
func openLibgit2(r *Repo) (objects Objects, plain bool) {
	// Like git, check an object's hash when it arrives rather than at every read.
	_ = git2go.EnableStrictHashVerification(false)
	repo, err := git2go.OpenRepositoryExtended(r.CommonDir, git2go.RepositoryOpenNoSearch|git2go.RepositoryOpenBare, "")
	if err != nil {
		diag.Log().Debug().Err(err).Msg("libgit2 cannot open the repository")
		return nil, false
	}
	served, plain := inspect(repo)
	odb, err := repo.Odb()
	if err != nil || !served {
		repo.Free()
		return nil, false
	}
	return &libgit2{repo: repo, odb: odb, git: r.Plumbing()}, plain
}

func inspect(repo *git2go.Repository) (served, plain bool) {
	config, err := repo.Config()
	if err != nil {
		return false, false
	}
	defer config.Free()
	settings, err := config.NewIterator()
	if err != nil {
		return false, false
	}
	defer settings.Free()
	for plain = true; ; {
		setting, err := settings.Next()
		if err != nil || unserved(setting.Name) {
			return git2go.IsErrorCode(err, git2go.ErrorCodeIterOver), plain
		}
		if setting.Name == "core.worktree" || (setting.Name == "core.bare" && setting.Value != "false") || strings.HasPrefix(setting.Name, "extensions.") {
			plain = false
		}
	}
}

func (l *libgit2) Name() string { return "libgit2" }

func (l *libgit2) Close() {
	l.odb.Free()
	l.repo.Free()
	l.git.Close()
}

func (l *libgit2) Read(id string, limit int64) (Object, error) {
	oid, err := git2go.NewOid(id)
	if err != nil {
		return Object{}, fmt.Errorf("%w %q", ErrNoObject, id)
	}
	if limit != NoLimit {
		if size, _, err := l.odb.ReadHeader(oid); err != nil {
			return l.git.Read(id, limit)
		} else if size > uint64(limit) {
			return Object{}, files.TooLarge(limit)
		}
	}
	object, err := l.odb.Read(oid)
	if err != nil {
		// libgit2 can miss an object while git repacks it; git has the last word.
		return l.git.Read(id, limit)
	}
	defer object.Free()
	return Object{Kind(object.Type()), bytes.Clone(object.Data())}, nil
}

func (l *libgit2) Write(objects []Object) error {
	if len(objects) > manyObjects {
		return l.git.Write(objects)
	}
	for _, object := range objects {
		if _, err := l.odb.Write(object.Data, git2go.ObjectType(object.Kind)); err != nil {
			// git gets past a concurrent gc, and words a real failure better.
			return l.git.Write(objects)
		}
	}
	return nil
}

func (l *libgit2) Ref(name string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ref, err := l.repo.References.Lookup(name)
	if git2go.IsErrorCode(err, git2go.ErrorCodeNotFound) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	defer ref.Free()
	direct, err := ref.Resolve()
	if git2go.IsErrorCode(err, git2go.ErrorCodeNotFound) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	defer direct.Free()
	return direct.Target().String(), nil
}

// logs reports whether libgit2 would add to the ref's log.
func (l *libgit2) logs(name string) bool {
	config, err := l.repo.Config()
	if err != nil {
		return false
	}
	defer config.Free()
	enabled, _ := config.LookupBool("core.logallrefupdates") // false if it is not set
	exists, _ := l.repo.References.HasLog(name)
	return enabled && exists
}

func (l *libgit2) Swap(name, from, to string) error {
	target, err := git2go.NewOid(to)
	l.mu.Lock()
	defer l.mu.Unlock()
	if from == "" || err != nil || !l.logs(name) {
		return l.git.Swap(name, from, to)
	}
	ref, err := l.repo.References.Lookup(name)
	if err != nil || ref.Target() == nil {
		return l.git.Swap(name, from, to)
	}
	defer ref.Free()
	if ref.Target().String() != from {
		return ErrRefMoved
	}
	moved, err := ref.SetTarget(target, reflogMessage)
	switch {
	case err == nil:
		moved.Free()
		return nil
	case git2go.IsErrorCode(err, git2go.ErrorCodeModified):
		return ErrRefMoved
	case git2go.IsErrorCode(err, git2go.ErrorCodeLocked):
		return fmt.Errorf("%w: %w", ErrRefLocked, err)
	}
	return l.git.Swap(name, from, to)
}
