// Package userfile edits files that belong to the user, such as hook scripts and
// other tools' settings. Links stay links, and nothing of ours is left behind.
package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"git-receipts/internal/files"
)

// Read returns a file's content, which is nil only if there is no file. It
// refuses a folder, and the pipes and devices that could block.
func Read(path string, limit int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	content, err := files.Read(path, limit)
	return append([]byte{}, content...), err
}

// Write is files.Write, also through a link whose target does not exist yet. It
// clears away the temporary files of earlier writes that were killed.
func Write(path string, content []byte, perm fs.FileMode) error {
	path = target(path)
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		defer dir.Close()
		if syscall.Flock(int(dir.Fd()), syscall.LOCK_EX) == nil { // so that no live writer's file is taken
			removeLeftovers(dir, filepath.Base(path))
		}
	}
	return files.Write(path, content, perm)
}

// target follows links to the file that they name, whether or not it exists.
func target(path string) string {
	const maxLinks = 40
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(Resolve(filepath.Dir(path)), next)
		}
		path = next
	}
	return path
}

// removeLeftovers knows a temporary file by its name: a dot, the file's own
// name and a long random number.
func removeLeftovers(dir *os.File, base string) {
	const leastDigits = 15
	names, _ := dir.Readdirnames(0) // what could be listed is enough
	for _, name := range names {
		if number, ok := strings.CutPrefix(name, "."+base); ok && len(number) >= leastDigits && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(dir.Name(), name)) // at worst it stays
		}
	}
}

// Remove deletes a file, and the folders below top that this leaves empty.
func Remove(path, top string) error {
	err := os.Remove(path)
	for dir := filepath.Dir(path); len(dir) > len(top) && syscall.Rmdir(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}

// IsLink reports whether path is a symbolic link.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// Resolve returns path without links, or as it is if it does not exist.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Within reports whether path is dir or is below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
