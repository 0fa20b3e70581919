package files

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Exists reports whether anything is at path, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// OwnFolder reports whether path is a folder, not a link, that belongs to this user.
func OwnFolder(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFDIR && int(stat.Uid) == os.Geteuid()
}

// RemoveStale removes what has lain in dir, which need not exist, for over a day.
func RemoveStale(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // another process may have been quicker
		}
	}
}

// DataHome is the user's folder for all programs' data, or "" if they have no home.
func DataHome() string {
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share")
}

// DataDir is the user's folder for this tool's data. It may not exist yet.
func DataDir() string {
	if base := DataHome(); base != "" {
		return filepath.Join(base, "git-receipts")
	}
	return PrivateTempDir()
}

// PrivateTempDir names the user's own folder among the temporary files. It may
// not exist yet.
func PrivateTempDir() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("git-receipts-%d", os.Getuid()))
}
