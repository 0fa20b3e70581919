package notes

import (
	"cmp"
	"slices"
	"strings"

	"git-receipts/internal/git"
)

// A notes tree holds each note under its key, split into folders of two digits
// to any depth. Git changes the depth as it pleases, and one key can be at
// several depths at once, so readers look at every depth. We write at two.

// filed is one blob of a note, at its path in the notes tree.
type filed struct {
	path string
	blob git.Entry
}

func (f filed) key() string { return strings.ReplaceAll(f.path, "/", "") }

func pathFor(key string) string { return key[:2] + "/" + key[2:4] + "/" + key[4:] }

// layout reads notes trees.
type layout struct{ *git.Trees }

// find returns the blobs of a key's note.
func (l layout) find(root, key string) (found []filed, err error) {
	for path, rest := "", key; root != "" && len(rest) >= 2; path, rest = path+rest[:2]+"/", rest[2:] {
		entries, err := l.Read(root)
		if err != nil {
			return nil, err
		}
		if at, ok := slices.BinarySearchFunc(entries, git.Entry{Name: rest}, git.CompareEntries); ok && entries[at].IsFile() {
			found = append(found, filed{path + rest, entries[at]})
		}
		root = ""
		if at, ok := slices.BinarySearchFunc(entries, git.Entry{Name: rest[:2], Mode: git.ModeTree}, git.CompareEntries); ok {
			root = entries[at].ID()
		}
	}
	return found, nil
}

// shelf is the part of a notes tree whose keys share a prefix.
type shelf struct {
	tree  string  // the folder for the prefix, or ""
	above []filed // notes with the prefix that are filed higher up
}

// divide splits a shelf, whose folder is at path, by its keys' next two digits.
func (l layout) divide(s shelf, path string) (map[string]shelf, error) {
	entries, err := l.Read(s.tree)
	depth := len(path) / 3 * 2
	parts := map[string]shelf{}
	notes := s.above
	for _, e := range entries {
		switch {
		case !git.IsHex(e.Name):
		case e.IsTree() && len(e.Name) == 2 && depth+2 < 2*l.Format.Size():
			parts[e.Name] = shelf{tree: e.ID()}
		case e.IsFile() && depth+len(e.Name) == 2*l.Format.Size():
			notes = append(notes, filed{path + e.Name, e})
		}
	}
	for _, note := range notes {
		digits := note.key()[depth : depth+2]
		parts[digits] = shelf{parts[digits].tree, append(parts[digits].above, note)}
	}
	return parts, err
}

// visitor receives a key and its note's blobs in two notes trees.
type visitor func(key string, here, there []filed) error

// compare visits each note in one tree, among the keys with a prefix, that is
// not the same in another. It skips the folders that the two share.
func (l layout) compare(here, there, prefix string, visit visitor) error {
	return l.compareShelves(shelf{tree: here}, shelf{tree: there}, "", prefix, visit)
}

func (l layout) compareShelves(here, there shelf, path, prefix string, visit visitor) error {
	if here.tree == there.tree && len(here.above)+len(there.above) == 0 {
		return nil
	}
	if here.tree == "" && there.tree == "" {
		return compareNotes(here.above, there.above, visit)
	}
	ours, errHere := l.divide(here, path)
	theirs, errThere := l.divide(there, path)
	if err := cmp.Or(errHere, errThere); err != nil {
		return err
	}
	wanted := prefix[:min(2, len(prefix))]
	for digits, part := range ours {
		if strings.HasPrefix(digits, wanted) {
			if err := l.compareShelves(part, theirs[digits], path+digits+"/", prefix[len(wanted):], visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func compareNotes(here, there []filed, visit visitor) error {
	theirs := byKey(there)
	for key, ours := range byKey(here) {
		if !slices.EqualFunc(ours, theirs[key], func(a, b filed) bool { return a.blob.Raw == b.blob.Raw }) {
			if err := visit(key, ours, theirs[key]); err != nil {
				return err
			}
		}
	}
	return nil
}

func byKey(notes []filed) map[string][]filed {
	grouped := make(map[string][]filed, len(notes))
	for _, note := range notes {
		grouped[note.key()] = append(grouped[note.key()], note)
	}
	return grouped
}
