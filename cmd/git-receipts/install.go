package main

import (
	"git-receipts/githooks/install"
)

type installCmd struct {
	Targets []string `arg:"" optional:"" name:"target" help:"git."`
	DryRun  bool     `help:"Show the changes without making them."`
}

func (c *installCmd) Run(app *app) error {
	repo, err := app.Repo()
	if err != nil {
		return err
	}
	changes, err := install.Install(repo, c.DryRun)
	for _, change := range changes {
		app.out.Printf("%s\n", change)
	}
	return err
}
