package main

import (
	"fmt"
	"os"
	"path/filepath"

	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

const manPage = "git-receipts.1"

type manualCmd struct {
	Install bool `help:"Put the page where man finds it, so that git receipts --help works."`
}

func (c *manualCmd) Run(app *app) error {
	if !c.Install {
		return app.printShared(manPage)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	page, err := share.ReadFile("share/" + manPage)
	if err != nil {
		return err
	}
	// For each folder on PATH, man looks in ../share/man.
	path := filepath.Join(filepath.Dir(self), "..", "share", "man", "man1", manPage)
	if err := files.Write(path, page, 0o644); err != nil {
		return hint.With(fmt.Errorf("install the man page: %w", err), "sudo "+text.Quote(self)+" manual --install")
	}
	app.out.Printf("wrote %s\n", text.Line(path))
	return nil
}
