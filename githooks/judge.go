// Package githooks is publishing: the gate on a push, at either end, and the
// receipts that travel with it.
package githooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// ErrRefused marks an error that is the gate's "no", rather than its failure.
var ErrRefused = errors.New("push refused")

// blocked is a tip that is not verified.
type blocked struct {
	tip
	verdict checks.Verdict
}

// gate returns the tips that may not be pushed.
func gate(p *checks.Project, updates []Update, known string) ([]blocked, error) {
	if off, err := p.Off(); off || err != nil {
		return nil, err
	}
	tips, err := gated(p.Repo, updates, known)
	if err != nil {
		return nil, err
	}
	var found []blocked
	for _, tip := range tips {
		verdict, err := p.Commit(tip.Commit)
		if err != nil {
			return nil, err
		} else if verdict.Blocks() {
			found = append(found, blocked{tip, verdict})
		}
	}
	return found, nil
}

// refsExplained bounds the length of a refusal.
const refsExplained = 10

func refusal(p *checks.Project, found []blocked, remedy string) error {
	var reasons []string
	for _, b := range found[:min(len(found), refsExplained)] {
		reasons = append(reasons, p.Explain(b.ref, b.verdict))
	}
	if rest := len(found) - len(reasons); rest > 0 {
		reasons = append(reasons, "and "+text.Count(rest, "more ref"))
	}
	return hint.With(fmt.Errorf("%w: %s", ErrRefused, strings.Join(reasons, "\n")), remedy)
}

// Judge returns nil if the updates may go to a remote, and otherwise the
// refusal, whose hint is the command that clears it. pushArgs are the push's own
// arguments, where they are known.
func Judge(p *checks.Project, updates []Update, remote string, pushArgs ...string) error {
	found, err := gate(p, updates, knownTo(remote))
	if len(found) == 0 {
		return err
	}
	remedy := pushCommand(updates, remote, pushArgs)
	if !slices.ContainsFunc(found, func(b blocked) bool { return b.ID != found[0].ID }) {
		remedy = p.Remedy(found[0].verdict, remedy)
	}
	return refusal(p, found, remedy)
}

// pushCommand returns the git receipts push that makes the same push.
func pushCommand(updates []Update, remote string, args []string) string {
	if args == nil {
		args = []string{remote}
		for _, update := range updates {
			args = append(args, update.Object+":"+update.Ref)
		}
	}
	command := "git receipts push"
	for _, arg := range args {
		command += " " + text.Quote(text.WithoutPassword(arg))
	}
	return command
}

// keepsNotes refuses an update of the notes ref that would lose records.
func keepsNotes(p *checks.Project, update Update, remedy string) error {
	if update.Old == "" {
		return nil
	}
	dropped, err := p.Store.Dropped(update.Old, update.Object)
	switch {
	case update.Object == "":
		err = fmt.Errorf("%w: it would delete %s", ErrRefused, notes.Ref)
	case errors.Is(err, git.ErrNoObject):
		err = fmt.Errorf("%w: it would overwrite receipts in %s that this clone has not seen", ErrRefused, notes.Ref)
	case len(dropped) > 0:
		err = fmt.Errorf("%w: it would drop records from %s in %s", ErrRefused, text.Count(len(dropped), "note"), notes.Ref)
	}
	return hint.With(err, remedy)
}
