// Package files reads with a limit, writes atomically and locks across
// processes.
package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// ErrTooLarge reports input past its stated limit.
var ErrTooLarge = errors.New("too large")

// TooLarge returns ErrTooLarge with the limit in its message.
func TooLarge(limit int64) error {
	if limit >= 1<<20 {
		return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	return fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
}

// ReadAll reads r to its end, and stops with ErrTooLarge past limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, TooLarge(limit)
	}
	return data, err
}

// Read is ReadAll for the file at path.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := ReadAll(f, limit)
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%s is %w", path, err)
	}
	return data, err
}

// Write replaces the file at path, so that a crash leaves the old content or
// the new. It makes missing parents, writes through a symbolic link and keeps
// an existing file's mode; perm is for a new file.
func Write(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, perm, renameio.WithTempDir(dir))
}

const lockPatience = 30 * time.Second

// Lock waits for an exclusive lock on path, making the file and its parents if
// needed. The lock ends with the process, so none is ever stale.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
		defer cancel()
		_, err = lock.TryLockContext(ctx, 3*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}
