package setup

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"git-receipts/internal/files"
)

// backupDir holds the earlier versions of one file. It is outside the work
// tree, where a backup would change the content that checks are run on.
func backupDir(path string) string {
	return filepath.Join(files.DataDir(), "backups", shortHash([]byte(path)))
}

// backupPath is named for the content, so that no backup replaces another.
func backupPath(path string, content []byte) string {
	return filepath.Join(backupDir(path), shortHash(content)+"-"+filepath.Base(path))
}

// backups returns the earlier versions of a file that can be read.
func backups(path string) [][]byte {
	entries, _ := os.ReadDir(backupDir(path)) // there need not be any
	var versions [][]byte
	for _, entry := range entries {
		name := filepath.Join(backupDir(path), entry.Name())
		if content, err := read(name); err == nil && name == backupPath(path, content) {
			versions = append(versions, content)
		}
	}
	return versions
}

func shortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:6])
}
