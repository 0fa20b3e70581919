package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

type ledgerVerifyCmd struct {
	File string `arg:"" optional:"" help:"A ledger file, instead of your own."`
	jsonFlag
}

func (c *ledgerVerifyCmd) Run(app *app) error {
	l := ledger.Default()
	if named, _ := filepath.Abs(c.File); c.File != "" && named != l.Path {
		l = ledger.Open(c.File)
	}
	anchors, err := app.anchors()
	if err != nil {
		return err
	}
	audit, err := l.Verify(anchors)
	if err != nil {
		return fmt.Errorf("read the ledger: %w", err)
	}
	if _, err := os.Stat(l.Path); err != nil && audit.Lines+len(audit.Problems) == 0 {
		return hint.With(fmt.Errorf("there is no ledger at %s", l.Path), "name its file, or begin one with git receipts install AGENT")
	}
	if c.JSON {
		err = app.out.JSON(audit)
	} else {
		app.out.audit(audit)
	}
	if err == nil && len(audit.Problems) > 0 {
		return errNo
	}
	return err
}

// anchors returns the ledger heads that the current repository's receipts carry.
func (a *app) anchors() ([]ledger.Anchor, error) {
	repo, err := a.Repo()
	if errors.Is(err, git.ErrNoRepo) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	view, err := notes.Open(repo).View()
	if err != nil {
		return nil, err
	}
	receipts, err := view.Find("")
	var anchors []ledger.Anchor
	for _, r := range receipts {
		anchors = append(anchors, ledger.Anchor{Head: r.Ledger, Keeper: "receipt " + r.ID})
	}
	return anchors, err
}

func (p *printer) audit(a ledger.Audit) {
	for _, f := range slices.Concat(a.Problems, a.Notes) {
		label := p.Red(string(f.Fault))
		if f.Fault == "" {
			label = p.Dim("note")
		}
		p.Printf("%s: line %d: %s: %s\n", text.Line(f.File), f.Line, label, text.Line(f.Detail))
	}
	verdict := p.Green("intact")
	if n := len(a.Problems) + a.More; n > 0 {
		verdict = p.Red(text.Count(n, "problem"))
	}
	p.Printf("%s: %s, %s, %s matched\n", verdict, text.Count(a.Lines, "call"), text.Count(a.Outcomes, "outcome"), text.Count(a.Anchors, "receipt"))
	if a.Unchained > 0 {
		p.Printf("%s from gptme-action-receipts, checked for edits only\n", text.Count(a.Unchained, "line"))
	}
	if a.Foreign > 0 {
		p.Printf("%s from other ledgers or deleted archives, not checked\n", text.Count(a.Foreign, "receipt"))
	}
}
