package git

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// ReplacedContent returns the trees and blobs that git replace has given a
// stand-in. A checkout puts the stand-in's content on disk, and the real ID in
// the index.
func (r *Repo) ReplacedContent() (ids []string, err error) {
	if !r.mayReplace() {
		return nil, nil
	}
	refs, err := r.Run("for-each-ref", "--format=%(objecttype) %(refname:lstrip=2)", "refs/replace/")
	for line := range strings.SplitSeq(refs, "\n") {
		if kind, id, _ := strings.Cut(line, " "); kind == KindTree.String() || kind == KindBlob.String() {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// mayReplace spares the usual repository, which has no such refs, a git process.
func (r *Repo) mayReplace() bool {
	if loose, _ := os.ReadDir(filepath.Join(r.CommonDir, "refs", "replace")); len(loose) > 0 {
		return true
	}
	stores := []string{"packed-refs"}
	tables, _ := os.ReadDir(filepath.Join(r.CommonDir, "reftable"))
	for _, table := range tables {
		stores = append(stores, filepath.Join("reftable", table.Name()))
	}
	for _, store := range stores {
		// A reftable leaves out the start that a name shares with the last, such as refs/remotes.
		if data, _ := os.ReadFile(filepath.Join(r.CommonDir, store)); bytes.Contains(data, []byte("place/")) {
			return true
		}
	}
	return false
}
