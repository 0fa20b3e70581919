package checks

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
	"git-receipts/notes"
	"git-receipts/tree"
)

// attempt is a run that has started: its record so far, and the stamps that
// will show whether its content held still.
type attempt struct {
	Record  *notes.Receipt
	Stamps  tree.Stamps
	Folders tree.FolderStamps
	Moves   int64
}

// begin fails if the disk is not what the snapshot's ID names.
func (p *Project) begin(result Result, at *site, who notes.Who) (*attempt, error) {
	c, before, now := result.rule, at.before, at.now
	doubts, err := before.Doubts(c.paths)
	if err != nil {
		return nil, err
	} else if len(doubts) > 0 {
		return nil, doubtError(c, doubts, at.repo)
	}
	if c.rewrites != nil {
		if _, err := c.rewrites.Key(p.trees, before.ID); err != nil {
			return nil, c.locate("rewrites", err)
		}
	}
	before.Settle()
	record := newRecord(who)
	record.Check, record.Definition, record.Tree, record.Keys = c.Name, c.definition, before.ID, []string{before.ID}
	record.Env, record.Tools = digests(now.env, record.Nonce), digests(now.tools, record.Nonce)
	record.Supersedes = result.evidence.supersedable()
	if !c.Local {
		record.Command = c.Run
	}
	if result.key != before.ID {
		record.Keys = append(record.Keys, result.key)
	}
	return &attempt{record, before.Stamps(c.paths, c.rewrites), before.FolderStamps(c.paths), before.MovesMark()}, nil
}

func newRecord(who notes.Who) *notes.Receipt {
	return &notes.Receipt{Time: time.Now(), Platform: Platform, Who: who, Nonce: strings.ToLower(rand.Text()[:16])}
}

// conclude completes the record, given the content afterwards or why it could
// not be taken, and returns what there is to say beyond the outcome.
func (a *attempt) conclude(p *Project, c *rule, end ending, output *capture, after *tree.Snapshot, err error) (detail string) {
	r := a.Record
	r.Outcome, r.Exit, r.Output, r.Ledger = end.outcome(), end.exit, output.digest(), ledger.Head()
	var changed []string
	if err == nil {
		changed, err = a.changed(p, c, after)
	}
	switch {
	case err != nil:
		r.Outcome, detail = notes.Changed, "the content could not be read afterwards: "+text.Line(err.Error())
	case len(changed) > 0:
		r.Outcome, detail = notes.Changed, "written while it ran: "+text.List(changed, 4*namesShown)
	case r.Outcome != notes.Passed:
		detail = end.String()
	}
	if !r.Outcome.Decisive() {
		r.Supersedes = nil
	}
	return detail
}

// changed names all that did not hold still, in order.
func (a *attempt) changed(p *Project, c *rule, after *tree.Snapshot) ([]string, error) {
	differing, errDiffering := c.paths.Changed(p.trees, a.Record.Tree, after.ID)
	moved, errMoved := after.MovedSince(a.Moves, p.trees, c.paths)
	written := a.Stamps.Written(after.Stamps(c.paths, c.rewrites))
	changed := slices.Concat(differing, moved, written, a.Folders.Moved(after.FolderStamps(c.paths)))
	for _, doubt := range after.Unseen(c.paths) {
		changed = append(changed, doubt.Path)
	}
	slices.Sort(changed)
	return slices.Compact(changed), cmp.Or(errDiffering, errMoved)
}

// logOf adds to a check's output what only this clone may know of the run.
func logOf(output *capture, detail string) []byte {
	log := append([]byte{}, output.log()...)
	if detail != "" {
		log = fmt.Appendf(log, "\n[git receipts: %s]\n", detail)
	}
	return log
}
