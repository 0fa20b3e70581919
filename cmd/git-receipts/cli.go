package main

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"git-receipts/internal/hint"
)

// cli is the command line: one field for each command.
type cli struct {
	Init  initCmd  `cmd:"" group:"Set up" help:"Detect the project's checks, write .receipts.toml and install the pre-push hook."`
	Check checkCmd `cmd:"" group:"Set up" help:"Set, list or remove checks, or turn the gates off in this clone."`
	Trust trustCmd `cmd:"" group:"Set up" help:"Add your SSH key to the signers file, so that your receipts count in CI."`

	Status statusCmd `cmd:"" group:"Checks" default:"1" help:"Show each check on the working content and on HEAD."`
	Run    runCmd    `cmd:"" group:"Checks" help:"Run the checks that are not yet proven."`
	Verify verifyCmd `cmd:"" group:"Checks" help:"Say whether commits are verified, without running anything."`
	Push   pushCmd   `cmd:"" group:"Checks" passthrough:"" help:"Run what the pushed commits lack, then send commits and receipts together."`

	Sync   syncCmd   `cmd:"" group:"Receipts" help:"Exchange receipts with a remote."`
	Log    logCmd    `cmd:"" group:"Receipts" help:"Show commits against checks."`
	Show   showCmd   `cmd:"" group:"Receipts" help:"Show a receipt in full, with its log."`
	Revoke revokeCmd `cmd:"" group:"Receipts" help:"Withdraw a receipt in every clone."`
	Clear  clearCmd  `cmd:"" group:"Receipts" help:"Forget this clone's passes and logs."`

	Install   installCmd   `cmd:"" group:"Hooks" help:"Install the pre-push hook, or the hooks of coding agents."`
	Uninstall uninstallCmd `cmd:"" group:"Hooks" help:"Remove hooks, and restore what was there before."`
	Doctor    doctorCmd    `cmd:"" group:"Hooks" help:"Prove that the gate fires, and give a fix for each problem."`
	Hook      hookCmd      `cmd:"" group:"Hooks" help:"What the hooks of git and of agents call."`

	Claims claimsCmd `cmd:"" group:"Agents" help:"Check what an agent says it did."`
	Ledger ledgerCmd `cmd:"" group:"Agents" help:"Read and verify the record of agents' tool calls."`

	Tree       treeCmd       `cmd:"" group:"Other" help:"Print the tree ID of the working content."`
	Version    versionCmd    `cmd:"" group:"Other" help:"Print the version, and that of the linked libgit2."`
	Completion completionCmd `cmd:"" group:"Other" help:"Print the completion script for a shell."`
	Complete   completeCmd   `cmd:"" hidden:""`
	Manual     manualCmd     `cmd:"" group:"Other" help:"Print or install the man page."`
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

// grammarFor returns cli cut down to the command that args start with, if any.
// Reflecting over every command would take as long as most of them do.
func grammarFor(args []string) any {
	for field := range reflect.TypeFor[cli]().Fields() {
		if args[0] == strings.ToLower(field.Name) && field.Name != "Complete" { // which completes them all
			return reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()
		}
	}
	return &cli{}
}

func (a *app) dispatch(args []string) error {
	switch {
	case len(args) == 0 || args[0] == "--json":
		args = append([]string{"status"}, args...)
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == "claims":
		args = messagesAsText(args)
	}
	parser, err := newParser(grammarFor(args))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return hint.With(err, "git receipts -h")
	}
	return cmp.Or(command.Run(a), a.out.failure)
}
