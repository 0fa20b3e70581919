package checks

import (
	"context"
	"fmt"

	"git-receipts/internal/hint"
	"git-receipts/notes"
)

// seal gives a record its ID and, where the rules name signers, its signature.
// A record that cannot be signed is still good in this clone, so that is
// reported as a warning.
func (p *Project) seal(ctx context.Context, r *rules, record *notes.Receipt, unattended bool) (warning, err error) {
	if err := record.Seal(); err != nil || r.signers == nil || record.Outcome == notes.Changed || record.Outcome == notes.Unknown {
		return nil, err
	}
	key, err := notes.SigningKey(p.Repo)
	if err == nil {
		key.Unattended = unattended
		err = key.Sign(ctx, record)
	}
	if err != nil {
		return fmt.Errorf("receipt %s is unsigned, so it counts only in this clone: %w", record.Short(), err), nil
	}
	objection, err := r.signers.Objection(record)
	if objection != "" {
		return hint.With(fmt.Errorf("receipt %s %s, so it counts only in this clone", record.Short(), objection), "git receipts trust"), nil
	}
	return err, nil
}

// file stores a sealed record that this clone made, with its log if it has one.
func (p *Project) file(record *notes.Receipt, log []byte) error {
	if err := (&journal{dir: p.Repo.StateDir()}).add(record.ID); err != nil {
		return err
	}
	if err := p.Store.Append(record); err != nil {
		return err
	}
	if log != nil {
		p.saveLog(record.ID, log)
	}
	return nil
}
