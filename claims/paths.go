package claims

import (
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/files"
)

func expandHome(path string) string {
	rest, underHome := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); underHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// folderOf returns a folder itself, and for anything else the one above it.
func folderOf(path string) string {
	if files.IsDir(path) {
		return path
	}
	return filepath.Dir(path)
}

// below returns a path relative to a folder, and whether it is inside it.
func below(folder, path string) (rel string, inside bool) {
	rel, err := filepath.Rel(realPath(folder), realPath(path))
	return rel, err == nil && filepath.IsLocal(rel)
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}
