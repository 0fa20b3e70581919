package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// ErrNoReceipt reports an ID that names no record.
var ErrNoReceipt = errors.New("no such receipt")

// minIDDigits is the shortest start of an ID that is looked up.
const minIDDigits = 6

// Find returns the record whose ID starts with prefix.
func (p *Project) Find(prefix string) (*notes.Receipt, error) {
	view, err := p.View()
	var found []*notes.Receipt
	prefix = strings.ToLower(prefix)
	if err == nil && len(prefix) >= minIDDigits && git.IsHex(prefix) {
		found, err = view.Find(prefix)
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, hint.With(fmt.Errorf("%w: %q", ErrNoReceipt, prefix), "git receipts log --runs")
	case len(found) > 1:
		return nil, hint.With(fmt.Errorf("%s start with %s", text.Count(len(found), "receipt"), prefix), "give more digits of the ID")
	}
	return found[0], nil
}

// Recent returns up to limit of the records that this clone made, newest first.
func (p *Project) Recent(limit int) ([]*notes.Receipt, error) {
	sources, own, err := p.sources()
	if err != nil {
		return nil, err
	}
	var recent []*notes.Receipt
	for _, id := range slices.Backward(own.ids()) {
		found, err := sources[0].Find(id)
		if err != nil {
			return nil, err
		}
		recent = append(recent, found...)
		if len(recent) >= limit {
			break
		}
	}
	return recent, nil
}

// Records returns all that is filed for a commit, whether it counts or not,
// newest first.
func (p *Project) Records(commit git.Commit) (notes.Note, error) {
	var all notes.Note
	view, err := p.View()
	if err != nil {
		return all, err
	}
	for _, key := range p.Keys([]git.Commit{commit}) {
		note, err := view.Note(key)
		if err != nil {
			return all, err
		}
		all.Records, all.Unread = append(all.Records, note.Records...), append(all.Unread, note.Unread...)
	}
	all.Records = distinct(all.Records)
	return all, nil
}
