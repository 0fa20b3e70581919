package checks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"git-receipts/internal/config"
	"git-receipts/notes"
)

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
// It writes none if an earlier one does all that a new one would.
func (p *Project) Revoke(ctx context.Context, target *notes.Receipt) (warning, err error) {
	if !target.Outcome.Decisive() {
		return nil, fmt.Errorf("receipt %s is neither a pass nor a failure, so there is nothing to revoke", target.Short())
	}
	r, err := p.workingRules()
	if err != nil {
		return nil, err
	}
	if done, err := p.revoked(r, target); done || err != nil {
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

// revoked reports whether a revocation of target counts in every clone, or
// counts in this one while no trusted key could sign another.
func (p *Project) revoked(r *rules, target *notes.Receipt) (bool, error) {
	e, err := p.gather(r, &rule{Check: config.Check{Name: target.Check}, definition: target.Definition}, target.Tree)
	if err != nil {
		return false, err
	}
	revokes := func(record *notes.Receipt) bool { return record.Revokes == target.ID }
	return slices.ContainsFunc(e.vouched, revokes) || (slices.ContainsFunc(e.counted, revokes) && !p.signsFor(r)), nil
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
