package git

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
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
	holds := func(store, name string) bool {
		data, _ := os.ReadFile(filepath.Join(r.CommonDir, store))
		return bytes.Contains(data, []byte(name))
	}
	loose, _ := os.ReadDir(filepath.Join(r.CommonDir, "refs", "replace"))
	tables, _ := os.ReadDir(filepath.Join(r.CommonDir, "reftable"))
	// A reftable leaves out the start that a name shares with the last, such as refs/remotes.
	inTable := func(table os.DirEntry) bool { return holds("reftable/"+table.Name(), "place/") }
	return len(loose) > 0 || holds("packed-refs", " refs/replace/") || slices.ContainsFunc(tables, inTable)
}
