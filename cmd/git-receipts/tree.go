package main

import (
	"fmt"

	"git-receipts/internal/checks"
)

type treeCmd struct{ jsonFlag }

func (c *treeCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	snapshot, err := project.Snapshot()
	if err != nil {
		return err
	}
	if doubts := snapshot.Unseen(nil); len(doubts) > 0 {
		app.errs.Warn(fmt.Errorf("this ID does not cover %s", checks.DescribeDoubts(doubts)))
	}
	if c.JSON {
		return app.out.JSON(map[string]string{"tree": snapshot.ID})
	}
	app.out.Printf("%s\n", snapshot.ID)
	return nil
}
