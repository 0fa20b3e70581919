package main

import (
	"git-receipts/internal/config"
	"git-receipts/internal/text"
)

type trustCmd struct {
	Key string `type:"path" help:"The SSH key to sign receipts with in this clone. Without it: git's SSH signing key, or else your usual key."`
}

func (c *trustCmd) Run(app *app) error {
	if _, err := app.WorkTree(); err != nil {
		return err
	}
	project, err := app.Project()
	if err != nil {
		return err
	}
	done, err := project.Trust(c.Key)
	if err != nil {
		return err
	}
	if done.KeyFile != "" {
		app.out.Printf("this clone signs receipts with %s\n", text.Line(done.KeyFile))
	}
	if !done.Added {
		app.out.Printf("%s already lists your key\n", text.Line(done.Signers))
		return nil
	}
	app.out.Printf("added the key of %s to %s\n", text.Line(done.Actor), text.Line(done.Signers))
	app.out.Printf("next: commit %s and %s; CI trusts the key once they are on the default branch\n", text.Line(done.Signers), config.FileName)
	return nil
}
