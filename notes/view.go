package notes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
)

// MaxNoteSize is the largest note that is read: over 10,000 runs on one tree.
const MaxNoteSize = 16 << 20

// View is the receipts at one commit of a notes ref. It never changes.
type View struct {
	layout layout
	commit string // "" if the ref is absent
	root   string
}

// Note is what is filed under one key.
type Note struct {
	Records []*Receipt
	Unread  []error // why each other line does not count
}

// Note returns the note for a tree ID or a key of paths.
func (v *View) Note(key string) (Note, error) {
	blobs, err := v.layout.find(v.root, key)
	if err != nil {
		return Note{}, fmt.Errorf("read %s: %w", Ref, err)
	}
	return v.read(key, blobs)
}

func (v *View) read(key string, blobs []filed) (Note, error) {
	lines, err := v.layout.lines(blobs, MaxNoteSize)
	if errors.Is(err, files.ErrTooLarge) {
		return Note{}, hint.With(fmt.Errorf("the note on %s is %w", git.Short(key), err), "git notes --ref receipts remove "+key)
	} else if err != nil {
		return Note{}, fmt.Errorf("read the note on %s: %w", git.Short(key), err)
	}
	var note Note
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
	return note, nil
}

// Find returns the records whose IDs start with prefix, newest first. The empty
// prefix gives them all.
func (v *View) Find(prefix string) ([]*Receipt, error) {
	var found []*Receipt
	err := v.layout.compare(v.root, "", prefix[:min(len(prefix), idTreeDigits)], func(key string, blobs, _ []filed) error {
		note, err := v.read(key, blobs)
		for _, r := range note.Records {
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
	return &View{v.layout, v.commit, root}, err
}

// Empty reports whether there are no notes at all.
func (v *View) Empty() bool { return v.root == "" }
