package main

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"git-receipts/githooks"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
)

type hookCmd struct {
	Name string   `arg:"" help:"pre-push, pre-receive, or an agent: claude, codex, gemini, copilot, cursor, opencode, hermes or gptme."`
	Args []string `arg:"" optional:"" passthrough:"" name:"argument" help:"What the caller passes to its hooks."`
}

func (c *hookCmd) Run(app *app) error {
	switch c.Name {
	case "pre-push":
		return c.prePush(app)
	case "pre-receive":
		repo, err := git.OpenReceiving()
		if err != nil {
			return err
		}
		app.repo = repo
		return githooks.PreReceive(checks.New(repo), os.Stdin)
	}
	return hint.With(errors.New("there is no hook named "+c.Name), "git receipts hook -h")
}

func (c *hookCmd) prePush(app *app) error {
	onTerminal := term.IsTerminal(0)
	if probe := os.Getenv("RECEIPTS_PROBE"); probe != "" { // doctor is asking what reaches the gate
		var input []byte
		if !onTerminal {
			input, _ = io.ReadAll(os.Stdin)
		}
		return errors.Join(appendTo(probe, string(input)), errNo)
	}
	if onTerminal || len(c.Args) == 0 {
		return hint.With(errors.New("the pre-push hook was not given git's arguments and input, so it cannot tell what is being pushed"), "git receipts doctor")
	}
	project, err := app.Project()
	if err == nil {
		err = githooks.PrePush(context.Background(), project, c.Args[0], c.Args[len(c.Args)-1], os.Stdin, pushReporter{app.errs})
	}
	return err
}
