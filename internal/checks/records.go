package checks

import (
	"context"
	"errors"
	"fmt"
	"os"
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
	if prefix = strings.ToLower(prefix); err == nil && len(prefix) >= minIDDigits && git.IsHex(prefix) {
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
		if recent = append(recent, found...); len(recent) >= limit {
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

// Revocation returns a record that withdraws target, or nil.
func (p *Project) Revocation(target *notes.Receipt) (*notes.Receipt, error) {
	view, err := p.View()
	if err != nil {
		return nil, err
	}
	note, err := view.Note(target.Tree)
	if at := slices.IndexFunc(note.Records, func(r *notes.Receipt) bool { return r.Revokes == target.ID }); at >= 0 {
		return note.Records[at], nil
	}
	return nil, err
}

// Revoke withdraws a pass or a failure with a record that travels as they do.
func (p *Project) Revoke(ctx context.Context, target *notes.Receipt) (warning, err error) {
	if !target.Outcome.Decisive() {
		return nil, fmt.Errorf("receipt %s is neither a pass nor a failure, so there is nothing to revoke", target.Short())
	}
	r, err := p.workingRules()
	if err != nil {
		return nil, err
	}
	record := newRecord(p.whoAmI(""))
	record.Outcome, record.Revokes = notes.Revoked, target.ID
	record.Check, record.Definition, record.Tree, record.Keys = target.Check, target.Definition, target.Tree, target.Keys
	if warning, err = p.seal(ctx, r, record, false); err != nil {
		return nil, err
	}
	defer p.reload()
	return warning, p.file(record, nil)
}

// Clear forgets this clone's passes and logs, and returns how many records went.
// Revocations and standing failures stay, so that no pass which they overrule
// comes back from a remote.
func (p *Project) Clear() (int, error) {
	r, err := p.workingRules()
	if err != nil {
		return 0, err
	}
	_, own, err := p.sources()
	if err != nil {
		return 0, err
	}
	defer p.reload()
	removed, err := p.Store.Keep(func(records []*notes.Receipt) []*notes.Receipt {
		counted := slices.DeleteFunc(slices.Clone(records), func(record *notes.Receipt) bool {
			objection, err := r.objection(record, false)
			return record.Outcome != notes.Failed && (objection != "" || err != nil) && !own.has(record.ID)
		})
		standing := notes.Standing(counted)
		return slices.DeleteFunc(slices.Clone(records), func(record *notes.Receipt) bool {
			return record.Outcome != notes.Revoked && (record.Outcome != notes.Failed || !slices.Contains(standing, record))
		})
	})
	if err != nil {
		return 0, err
	}
	return removed, errors.Join(os.RemoveAll(p.logDir()), os.RemoveAll(p.lastDir()))
}
