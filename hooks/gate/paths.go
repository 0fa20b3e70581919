package gate

import (
	"path/filepath"
	"strings"

	"git-receipts/internal/files"
)

// These find a repository's files without git, so that an ordinary edit starts
// no process. They only pick out suspects: git confirms each before a denial.

// workTree returns the top of the work tree that holds path, or "".
func workTree(path string) string {
	for dir := path; ; dir = filepath.Dir(dir) {
		if files.Exists(dir + "/.git") {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	dir := existingPart(path)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return filepath.Join(resolved, strings.TrimPrefix(path, dir))
	}
	return path
}

// existingPart returns path, or the nearest folder above it that exists.
func existingPart(path string) string {
	for !files.Exists(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return path
}

// within reports whether path is dir or is below it.
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || rest[0] == '/' || dir == "/")
}
