package main

import (
	"context"

	"git-receipts/internal/text"
)

type revokeCmd struct {
	ID string `arg:"" help:"The receipt's ID, or its first six or more digits."`
}

func (c *revokeCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	target, err := project.Find(c.ID)
	if err != nil {
		return err
	}
	warning, err := project.Revoke(context.Background(), target)
	if err != nil {
		return err
	} else if warning != nil {
		app.errs.Warn(warning)
	}
	app.out.Printf("revoked %s (%s %s)\nnext, to tell the remote now: git receipts sync\n", target.Short(), text.Line(target.Check), target.Outcome)
	return nil
}

type clearCmd struct{}

func (*clearCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	removed, err := project.Clear()
	if err == nil {
		app.out.Printf("forgot %s and all logs; revocations, standing failures and what remotes hold are kept\n", text.Count(removed, "record"))
	}
	return err
}
