package notes

import (
	"cmp"
	"maps"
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
		if at, ok := slices.BinarySearchFunc(entries, git.Entry{Name: rest}, git.CompareEntries); ok {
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
		case !e.IsTree() && depth+len(e.Name) == 2*l.Format.Size():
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

// lines returns the distinct lines of the blobs, less blank ones.
func (l layout) lines(blobs []filed, limit int64) ([]string, error) {
	var lines []string
	for _, f := range blobs {
		blob, err := l.Object(f.blob.ID(), git.KindBlob, limit)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(blob.Data)) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return union(lines, nil), nil
}

// union returns the distinct lines in order, as git's cat_sort_uniq merge does.
func union(a, b []string) []string {
	lines := slices.Concat(a, b)
	slices.Sort(lines)
	return slices.Compact(lines)
}

// lacking returns the lines that the sorted others lack.
func lacking(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

// replace adds the edits that put one blob, or none, in place of a note's blobs.
func replace(edits git.Edits, key string, old []filed, blob git.Entry) {
	for _, f := range old {
		edits[f.path] = git.Entry{}
	}
	edits[pathFor(key)] = blob
}

// blobOf returns the zero Entry for no lines.
func (l layout) blobOf(lines []string) git.Entry {
	if len(lines) == 0 {
		return git.Entry{}
	}
	return git.NewEntry("", git.ModeFile, l.Add(git.Object{Kind: git.KindBlob, Data: []byte(strings.Join(lines, "\n") + "\n")}))
}

// file returns root with the records added under all their keys. It returns
// root itself if they are all there already.
func (l layout) file(root string, records []*Receipt) (string, error) {
	added := map[string][]string{}
	for _, r := range records {
		for _, key := range r.Keys {
			added[key] = append(added[key], r.Line())
		}
	}
	edits := git.Edits{}
	for key, lines := range added {
		blobs, err := l.find(root, key)
		if err != nil {
			return "", err
		}
		old, err := l.lines(blobs, git.NoLimit)
		if err != nil {
			return "", err
		}
		if lines = union(old, lines); len(lines) > len(old) {
			replace(edits, key, blobs, l.blobOf(lines))
		}
	}
	return l.apply(root, edits)
}

func (l layout) apply(root string, edits git.Edits) (string, error) {
	if len(edits) == 0 {
		return root, nil
	}
	return l.Edit(root, edits)
}

// additions returns the edits that give one tree all the lines of another.
func (l layout) additions(to, from string) (git.Edits, error) {
	edits := git.Edits{}
	err := l.compare(from, to, "", func(key string, offered, held []filed) error {
		if len(held) == 0 && len(offered) == 1 {
			replace(edits, key, nil, offered[0].blob)
			return nil
		}
		theirs, errTheirs := l.lines(offered, git.NoLimit)
		ours, errOurs := l.lines(held, git.NoLimit)
		if lines := union(ours, theirs); len(lines) > len(ours) {
			replace(edits, key, held, l.blobOf(lines))
		}
		return cmp.Or(errTheirs, errOurs)
	})
	return edits, err
}

// manyEdits is where it pays to see whether merging the other way is less work.
const manyEdits = 500

// merge returns a tree with the lines of both, which is ours if theirs adds none.
func (l layout) merge(ours, theirs string) (string, error) {
	if ours == "" {
		return theirs, nil
	}
	edits, err := l.additions(ours, theirs)
	if err == nil && len(edits) > manyEdits {
		var reverse git.Edits
		if reverse, err = l.additions(theirs, ours); len(reverse) < len(edits) {
			ours, edits = theirs, reverse
		}
	}
	if err != nil {
		return "", err
	}
	return l.apply(ours, edits)
}

// dropped returns the keys under which one tree has lines that a later one lacks.
func (l layout) dropped(before, after string) ([]string, error) {
	keys := map[string]bool{}
	err := l.compare(before, after, "", func(key string, was, is []filed) error {
		if len(is) == 0 {
			keys[key] = true
			return nil
		}
		old, errOld := l.lines(was, git.NoLimit)
		kept, errKept := l.lines(is, git.NoLimit)
		if len(lacking(old, kept)) > 0 {
			keys[key] = true
		}
		return cmp.Or(errOld, errKept)
	})
	return slices.Sorted(maps.Keys(keys)), err
}
