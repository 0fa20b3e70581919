package tree

import (
	"encoding/hex"
	"strconv"
	"strings"

	"git-receipts/internal/git"
)

// stagedTree returns the tree of the index's staged entries. It hashes only the
// folders for which the index holds no valid ID.
func (idx *index) stagedTree(trees *git.Trees) string {
	known := map[string]string{}
	readCache(idx.cache, "", trees.Format.Size(), known)
	if id := buildTree(idx.entries, "", known, trees); id != "" {
		return id
	}
	return trees.Make(nil)
}

// readCache reads one folder of the cache-tree extension into known, by path
// with a final slash, and returns what follows. It skips what a valid folder
// holds, and stops quietly at damage: the cache is only a shortcut.
func readCache(data, parent string, idSize int, known map[string]string) string {
	name, data, _ := strings.Cut(data, "\x00")
	counts, data, _ := strings.Cut(data, "\n")
	entries, folders, _ := strings.Cut(counts, " ")
	children, err := strconv.Atoi(folders)
	valid := !strings.HasPrefix(entries, "-")
	if err != nil || (valid && len(data) < idSize) {
		return ""
	}
	path := ""
	if known != nil && name != "" {
		path = parent + name + "/"
	}
	if valid {
		if known != nil {
			known[path] = hex.EncodeToString([]byte(data[:idSize]))
			if path == "" {
				return ""
			}
		}
		data, known = data[idSize:], nil
	}
	for ; children > 0 && data != ""; children-- {
		data = readCache(data, path, idSize, known)
	}
	return data
}

// buildTree returns "" for a folder with nothing staged.
func buildTree(entries []entry, prefix string, known map[string]string, trees *git.Trees) string {
	if id, ok := known[prefix]; ok {
		return id
	}
	var built []git.Entry
	for len(entries) > 0 {
		e, taken := &entries[0], 1
		if name, _, nested := strings.Cut(e.path[len(prefix):], "/"); nested {
			folder := e.path[:len(prefix)+len(name)+1]
			taken = max(1, span(entries, folder))
			if id := buildTree(entries[:taken], folder, known, trees); id != "" {
				built = append(built, git.NewEntry(name, git.ModeTree, id))
			}
		} else if e.staged() {
			built = append(built, e.treeEntry(name))
		}
		entries = entries[taken:]
	}
	if len(built) == 0 {
		return ""
	}
	return trees.Make(built)
}
