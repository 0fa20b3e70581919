package main

import (
	"github.com/alecthomas/kong"

	"git-receipts/internal/hint"
)

// cli is the command line: one field for each command.
type cli struct {
	Claims     claimsCmd     `cmd:"" group:"Agents" help:"Check what an agent says it did."`
	Version    versionCmd    `cmd:"" group:"Other" help:"Print the version, and that of the linked libgit2."`
	Completion completionCmd `cmd:"" group:"Other" help:"Print the completion script for a shell."`
	Complete   completeCmd   `cmd:"" hidden:""`
	Manual     manualCmd     `cmd:"" group:"Other" help:"Print or install the man page."`
	Install    installCmd    `cmd:"" group:"Hooks" help:"Install the pre-push hook, or the hooks of coding agents."`
}

const description = "Run a repository's checks, keep each result as a git note, and hold pushes and coding agents to that evidence."

// newParser returns the parser for a grammar such as cli.
func newParser(grammar any) (*kong.Kong, error) {
	return kong.New(grammar,
		kong.Name("git receipts"),
		kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}

func (a *app) dispatch(args []string) error {
	parser, err := newParser(&cli{})
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return hint.With(err, "git receipts -h")
	}
	return command.Run(a)
}
