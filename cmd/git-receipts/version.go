package main

import "git-receipts/internal/git"

// jsonFlag is the flag of every command that reports.
type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

type versionCmd struct{ jsonFlag }

func (c *versionCmd) Run(app *app) error {
	libgit2 := git.Libgit2Version()
	switch {
	case c.JSON:
		return app.out.JSON(map[string]string{"version": version, "libgit2": libgit2})
	case libgit2 == "":
		app.out.Printf("git-receipts %s (git plumbing, built without libgit2)\n", version)
	default:
		app.out.Printf("git-receipts %s (libgit2 %s)\n", version, libgit2)
	}
	return nil
}
