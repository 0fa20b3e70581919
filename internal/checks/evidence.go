package checks

import (
	"slices"

	"git-receipts/notes"
)

// evidence is the records of one check under one key, sorted by what they are worth.
type evidence struct {
	counted    []*notes.Receipt // newest first
	vouched    []*notes.Receipt // those that count in any clone, not only in this one
	objections []string         // against passes that do not count
	redefined  bool             // the check passed here under another definition
	unread     []error
}

func (p *Project) gather(r *rules, c *rule, key string) (*evidence, error) {
	sources, own, err := p.sources()
	if err != nil {
		return nil, err
	}
	e := &evidence{}
	for _, source := range sources {
		note, err := source.Note(key)
		if err != nil {
			return nil, err
		}
		e.unread = append(e.unread, note.Unread...)
		for _, record := range note.Records {
			if record.Check != c.Name {
				continue
			} else if record.Definition != c.definition {
				e.redefined = e.redefined || record.Outcome == notes.Passed
				continue
			}
			objection, err := r.objection(record, source.signedOnly)
			if err != nil {
				return nil, err
			}
			e.add(record, objection, objection != "" && !r.strict && own.has(record.ID))
		}
	}
	e.counted, e.vouched = distinct(e.counted), distinct(e.vouched)
	return e, nil
}

// objection says why a record does not count in every clone, or "" if it does.
func (r *rules) objection(record *notes.Receipt, signedOnly bool) (string, error) {
	switch {
	case r.signers != nil:
		return r.signers.Objection(record)
	case signedOnly:
		return "came from a URL, where only signed receipts count, and no signers are configured", nil
	}
	return "", nil
}

func (e *evidence) add(record *notes.Receipt, objection string, own bool) {
	switch {
	case objection == "":
		e.counted, e.vouched = append(e.counted, record), append(e.vouched, record)
	case own:
		e.counted = append(e.counted, record)
	case record.Outcome == notes.Passed:
		e.objections = append(e.objections, "its pass "+record.Short()+" "+objection)
	}
}

func distinct(records []*notes.Receipt) []*notes.Receipt {
	slices.SortFunc(records, notes.NewestFirst)
	return slices.CompactFunc(records, func(a, b *notes.Receipt) bool { return a.ID == b.ID })
}

// supersedable returns the IDs that a run starting now on this platform will
// supersede: what stands here, and what stands for those who count only
// signed records.
func (e *evidence) supersedable() (ids []string) {
	for _, record := range distinct(append(notes.Standing(e.counted), notes.Standing(e.vouched)...)) {
		if record.Platform == Platform {
			ids = append(ids, record.ID)
		}
	}
	return ids
}
