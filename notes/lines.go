package notes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
)

// MaxNoteSize is the largest note that is read: over 10,000 runs on one tree. A
// larger one gives no verdict and takes no lines, and holds back no other note.
const MaxNoteSize = 16 << 20

func oversized(key string) error {
	return hint.With(fmt.Errorf("the note on %s is %w", git.Short(key), files.TooLarge(MaxNoteSize)), "git notes --ref receipts remove "+key)
}

func isOversized(err error) bool { return errors.Is(err, files.ErrTooLarge) }

// lines returns the distinct lines of a note's blobs, less blank ones.
func (l layout) lines(blobs []filed) ([]string, error) {
	var lines []string
	room := int64(MaxNoteSize)
	for _, f := range blobs {
		blob, err := l.Object(f.blob.ID(), git.KindBlob, room)
		if isOversized(err) {
			return nil, oversized(f.key())
		} else if err != nil {
			return nil, fmt.Errorf("read the note on %s: %w", git.Short(f.key()), err)
		}
		room -= int64(len(blob.Data))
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

// rewrite adds the edits that put the lines, which may be none, in place of a
// note's blobs.
func (l layout) rewrite(edits git.Edits, key string, old []filed, lines []string) error {
	var blob git.Entry
	if data := strings.Join(lines, "\n") + "\n"; len(data) > MaxNoteSize {
		return oversized(key)
	} else if len(lines) > 0 {
		blob = git.NewEntry("", git.ModeFile, l.Add(git.Object{Kind: git.KindBlob, Data: []byte(data)}))
	}
	for _, f := range old {
		edits[f.path] = git.Entry{}
	}
	edits[pathFor(key)] = blob
	return nil
}

// extend adds the edits, if any are needed, that give a note the lines.
func (l layout) extend(edits git.Edits, key string, held []filed, lines []string) error {
	old, err := l.lines(held)
	lines = union(old, lines)
	if err != nil || len(lines) == len(old) {
		return err
	}
	return l.rewrite(edits, key, held, lines)
}

// file returns root with the records added under all their keys, which is root
// itself if they are all there already. If a note has no room, it says so and
// still returns the tree with the others.
func (l layout) file(root string, records []*Receipt) (string, error) {
	added := map[string][]string{}
	for _, r := range records {
		for _, key := range r.Keys {
			added[key] = append(added[key], r.Line())
		}
	}
	edits := git.Edits{}
	var full error
	for key, lines := range added {
		held, err := l.find(root, key)
		if err == nil {
			err = l.extend(edits, key, held, lines)
		}
		if isOversized(err) {
			full = err
		} else if err != nil {
			return "", err
		}
	}
	root, err := l.apply(root, edits)
	return root, cmp.Or(err, full)
}

func (l layout) apply(root string, edits git.Edits) (string, error) {
	if len(edits) == 0 {
		return root, nil
	}
	return l.Edit(root, edits)
}

// additions returns the edits that give one tree all the lines of another, and
// whether every note had room for them.
func (l layout) additions(to, from string) (edits git.Edits, whole bool, err error) {
	edits, whole = git.Edits{}, true
	err = l.compare(from, to, "", func(key string, offered, held []filed) error {
		if len(held) == 0 && len(offered) == 1 {
			edits[pathFor(key)] = offered[0].blob
			return nil
		}
		lines, err := l.lines(offered)
		if err == nil {
			err = l.extend(edits, key, held, lines)
		}
		if isOversized(err) {
			whole, err = false, nil
		}
		return err
	})
	return edits, whole, err
}

// manyEdits is where it pays to see whether merging the other way is less work.
const manyEdits = 500

// merge returns a tree with the lines of both, which is ours if theirs adds none.
// It keeps all that ours has, even files that are not notes.
func (l layout) merge(ours, theirs string) (string, error) {
	if ours == "" {
		return theirs, nil
	}
	edits, _, err := l.additions(ours, theirs)
	if err != nil {
		return "", err
	}
	if len(edits) > manyEdits && l.onlyNotes(ours) {
		if reverse, whole, err := l.additions(theirs, ours); err == nil && whole && len(reverse) < len(edits) {
			return l.apply(theirs, reverse)
		}
	}
	return l.apply(ours, edits)
}

func (l layout) onlyNotes(root string) bool {
	entries, err := l.Read(root)
	return err == nil && !slices.ContainsFunc(entries, func(e git.Entry) bool { return !git.IsHex(e.Name) })
}

// dropped returns the keys under which one tree has lines that cannot be read in
// a later one.
func (l layout) dropped(before, after string) (keys []string, err error) {
	err = l.compare(before, after, "", func(key string, was, is []filed) error {
		lost, err := l.loses(was, is)
		if lost {
			keys = append(keys, key)
		}
		return err
	})
	slices.Sort(keys)
	return keys, err
}

func (l layout) loses(was, is []filed) (bool, error) {
	if len(is) == 0 {
		return true, nil
	}
	old, errOld := l.lines(was)
	kept, errKept := l.lines(is)
	if isOversized(errOld) || isOversized(errKept) {
		return !isOversized(errOld), nil
	}
	return len(lacking(old, kept)) > 0, cmp.Or(errOld, errKept)
}
