package notes

import (
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/git"
)

// View is the receipts at one commit of a notes ref. It never changes.
type View struct {
	layout  layout
	commit  string // "" if the ref is absent
	root    string
	damaged func(error) error // words a failure to read its objects
}

// Note is what is filed under one key.
type Note struct {
	Records []*Receipt
	Unread  []error // why each other line does not count
}

// Note returns the note for a tree ID or a key of paths.
func (v *View) Note(key string) (Note, error) {
	lines, err := v.lines(key)
	return parseNote(key, lines), err
}

func (v *View) lines(key string) ([]string, error) {
	blobs, err := v.layout.find(v.root, key)
	var lines []string
	if err == nil {
		lines, err = v.layout.lines(blobs)
	}
	if err != nil && !isOversized(err) {
		return nil, v.damaged(err)
	}
	return lines, err
}

func parseNote(key string, lines []string) (note Note) {
	for _, line := range lines {
		r, err := Parse(line)
		if err == nil && !slices.Contains(r.Keys, key) {
			err = fmt.Errorf("(receipt %s) %w", r.Short(), ErrMisfiled)
		}
		if err != nil {
			note.Unread = append(note.Unread, fmt.Errorf("a line of the note on %s %w", git.Short(key), err))
		} else {
			note.Records = append(note.Records, r)
		}
	}
	return note
}

// Find returns the records whose IDs start with prefix, newest first. The empty
// prefix gives them all. It passes over notes that are too large to read.
func (v *View) Find(prefix string) ([]*Receipt, error) {
	var found []*Receipt
	err := v.layout.compare(v.root, "", prefix[:min(len(prefix), idTreeDigits)], func(key string, blobs, _ []filed) error {
		lines, err := v.layout.lines(blobs)
		if isOversized(err) {
			return nil
		}
		for _, r := range parseNote(key, lines).Records {
			if key == r.Tree && strings.HasPrefix(r.ID, prefix) {
				found = append(found, r)
			}
		}
		return err
	})
	slices.SortFunc(found, NewestFirst)
	return slices.CompactFunc(found, func(a, b *Receipt) bool { return a.ID == b.ID }), err
}

// With returns a view that also has the records, without storing them.
func (v *View) With(records []*Receipt) (*View, error) {
	root, err := v.layout.file(v.root, records)
	return &View{v.layout, v.commit, root, v.damaged}, err
}

// Empty reports whether there are no notes at all.
func (v *View) Empty() bool { return v.root == "" }
