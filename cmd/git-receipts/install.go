package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/githooks/install"
	"git-receipts/hooks/setup"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// gitTarget names the pre-push hook; every other target is an agent.
const gitTarget = "git"

func hookTargets() []string { return append([]string{gitTarget}, setup.Agents()...) }

// hookFlags are what install and uninstall share.
type hookFlags struct {
	Targets []string `arg:"" optional:"" name:"target" help:"git for the pre-push hook, or an agent: claude, codex, gemini, copilot, cursor, opencode, hermes or gptme."`
	User    bool     `help:"Use an agent's settings for all your projects, not this project's."`
	DryRun  bool     `help:"Show the changes without making them."`
}

// direction is installing or uninstalling.
type direction struct {
	git             func(*git.Repo, bool) ([]install.Change, error)
	agent           func(string, setup.Options) (setup.Result, error)
	defaults        func(root string, user bool) []string
	verb, unchanged string
}

type installCmd hookFlags

func (*installCmd) Help() string {
	return "With no target, installs the pre-push hook; with --user and no target, every agent that it finds. Existing hooks and settings are kept."
}

func (c *installCmd) Run(app *app) error {
	return (*hookFlags)(c).apply(app, direction{install.Install, setup.Install, func(_ string, user bool) []string {
		if user {
			return setup.Detect("")
		}
		return []string{gitTarget}
	}, "install", "already installed"})
}

type uninstallCmd hookFlags

func (*uninstallCmd) Help() string {
	return "With no target, removes all of this project's hooks; with --user and no target, all of yours. Receipts and checks stay."
}

func (c *uninstallCmd) Run(app *app) error {
	return (*hookFlags)(c).apply(app, direction{install.Uninstall, setup.Uninstall, func(root string, user bool) []string {
		return slices.DeleteFunc(hookTargets(), func(target string) bool {
			if target == gitTarget {
				return user
			}
			status := setup.Inspect(target, root)
			return user && !status.User || !user && !status.Project
		})
	}, "uninstall", "not installed"})
}

func (f *hookFlags) validate() error {
	for _, target := range f.Targets {
		if !slices.Contains(hookTargets(), target) {
			return hint.With(fmt.Errorf("unknown target %q", target), "choose from: "+strings.Join(hookTargets(), ", "))
		}
	}
	if f.User && slices.Contains(f.Targets, gitTarget) {
		return hint.With(errors.New("the pre-push hook belongs to one clone, so it has no --user"), "leave --user out, and run this in each clone")
	}
	return nil
}

// apply goes on to the other targets when one fails.
func (f *hookFlags) apply(app *app, d direction) error {
	if err := f.validate(); err != nil {
		return err
	}
	options := setup.Options{User: f.User, DryRun: f.DryRun}
	repo, err := app.Repo()
	if err == nil {
		options.Root = repo.Root
	} else if !f.User && (len(f.Targets) == 0 || slices.Contains(f.Targets, gitTarget) || !errors.Is(err, git.ErrNoRepo)) {
		return err
	}
	targets := f.Targets
	if len(targets) == 0 {
		targets = d.defaults(options.Root, f.User)
	}
	if len(targets) == 0 {
		app.out.Printf("found no agent to %s\n", d.verb)
	}
	var failure error
	for _, target := range targets {
		lines, err := d.change(repo, target, options)
		for _, line := range lines {
			app.out.Printf("%s: %s\n", target, line)
		}
		if err != nil {
			if failure != nil {
				app.errs.Error(failure)
			}
			failure = err
		}
	}
	return failure
}

// change acts on one target, and returns what to tell the user.
func (d direction) change(repo *git.Repo, target string, options setup.Options) (lines []string, err error) {
	would := ""
	if options.DryRun {
		would = "would "
	}
	var result setup.Result
	if target == gitTarget {
		var changes []install.Change
		changes, err = d.git(repo, options.DryRun)
		for _, change := range changes {
			lines = append(lines, would+change.String())
		}
	} else {
		result, err = d.agent(target, options)
	}
	for _, change := range result.Changes {
		lines = append(lines, would+describeAgentChange(change, options))
	}
	if len(lines) == 0 && err == nil {
		lines = append(lines, d.unchanged)
	}
	for _, note := range result.Notes {
		lines = append(lines, text.Line(note))
	}
	return lines, err
}

func describeAgentChange(change setup.Change, options setup.Options) string {
	path := change.Path
	if options.Root != "" {
		path = strings.TrimPrefix(path, options.Root+"/")
	}
	line := change.Verb() + " " + text.Line(path)
	switch {
	case options.DryRun:
		return line + "\n" + strings.TrimSuffix(text.Block(change.Diff()), "\n")
	case change.Backup != "":
		return line + " (backup: " + text.Line(change.Backup) + ")"
	}
	return line
}
