package main

import (
	"context"

	"git-receipts/githooks"
	"git-receipts/internal/checks"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

type pushCmd struct {
	Args []string `arg:"" optional:"" name:"git-push-argument" help:"Anything that git push takes."`
}

func (c *pushCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	ctx, stop := checkContext()
	defer stop()
	watcher := newRunWatcher(app.errs, app.errs, false)
	watcher.skipReused = githooks.Quiet(c.Args)
	options := checks.RunOptions{Watcher: watcher}
	return githooks.Push(ctx, project, append([]string{}, c.Args...), options, pushReporter{app.errs})
}

// pushReporter tells of the receipts that travel with a push.
type pushReporter struct{ *printer }

func (r pushReporter) Sent(remote notes.Remote, receipts int) {
	r.Printf("receipts: sent %s to %s\n", text.Count(receipts, "record"), remote)
}

type syncCmd struct {
	Remote string `arg:"" optional:"" help:"A remote's name. Without one, the remote that git push would use."`
	jsonFlag
}

func (c *syncCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	done, err := githooks.Sync(context.Background(), project, c.Remote)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return app.out.JSON(done)
	}
	app.out.Printf("%s: received %s, sent %s\n", text.Line(done.Remote), text.Count(done.Received, "note"), text.Count(done.Sent, "record"))
	return nil
}
