package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"git-receipts/githooks/install"
	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
)

type checkCmd struct {
	Command []string `arg:"" optional:"" passthrough:"partial" help:"The command, which sh runs at the top of the repository. Without one, list the checks."`
	Name    string   `default:"test" help:"The check's name."`
	Local   bool     `help:"Keep the check in this clone, out of .receipts.toml and out of every receipt."`
	Remove  bool     `xor:"action" help:"Remove the check."`
	Off     bool     `xor:"action" help:"Turn the gates off in this clone."`
	On      bool     `xor:"action" help:"Turn them on again. Setting a check does so too."`
}

func (c *checkCmd) Run(app *app) error {
	repo, err := app.Repo()
	if err != nil {
		return err
	}
	switch {
	case len(c.Command) > 0 && (c.Remove || c.Off || c.On):
		return errors.New("--remove, --off and --on take no command")
	case c.Off || c.On:
		return c.toggle(app.out, repo)
	case c.Remove:
		return c.remove(app.out, repo)
	case len(c.Command) == 0:
		return listChecks(app)
	}
	return c.set(app.out, repo)
}

// line takes one argument as a whole command, and several as its words.
func (c *checkCmd) line() string {
	words := c.Command
	if words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 1 {
		return strings.TrimSpace(words[0])
	}
	return text.Command(words...)
}

func (c *checkCmd) store(repo *git.Repo) error {
	if c.Local {
		return checks.EditLocal(repo.StateDir(), func(local *checks.Local) error {
			local.Off = false
			return local.Set(c.Name, c.line())
		})
	}
	if err := repo.NeedWorkTree(); err != nil {
		return err
	}
	if err := config.SetCheck(filepath.Join(repo.Root, config.FileName), c.Name, c.line()); err != nil {
		return err
	}
	if local, _ := checks.ReadLocal(repo.StateDir()); local != nil && local.Off {
		return setOff(repo, false)
	}
	return nil
}

func (c *checkCmd) set(out *printer, repo *git.Repo) error {
	if err := c.store(repo); err != nil {
		return err
	}
	where := config.FileName
	if c.Local {
		where = "this clone"
	}
	out.Printf("set in %s: %s runs `%s`\n", where, c.Name, text.Line(c.line()))
	if repo.Root != "" && !install.Live(repo) {
		out.Printf("next: git receipts install git\n")
	} else {
		out.Printf("next: git receipts run\n")
	}
	return nil
}

const gatesOff = "the gates are off in this clone; to turn them on: git receipts check --on\n"

func setOff(repo *git.Repo, off bool) error {
	return checks.EditLocal(repo.StateDir(), func(local *checks.Local) error {
		local.Off = off
		return nil
	})
}

func (c *checkCmd) toggle(out *printer, repo *git.Repo) error {
	err := setOff(repo, c.Off)
	if err == nil && c.Off {
		out.Printf(gatesOff)
	} else if err == nil {
		out.Printf("the gates are on\n")
	}
	return err
}

func (c *checkCmd) remove(out *printer, repo *git.Repo) (err error) {
	path := filepath.Join(repo.Root, config.FileName)
	file, err := config.Read(path, config.FileName)
	if c.Local {
		err = checks.EditLocal(repo.StateDir(), func(local *checks.Local) error {
			if !local.Remove(c.Name) {
				return fmt.Errorf("there is no local check named %q", c.Name)
			}
			return nil
		})
	} else if err == nil {
		if !file.Has(c.Name) {
			return fmt.Errorf("%s has no check named %q; for a local one, add --local", config.FileName, c.Name)
		}
		err = config.RemoveCheck(path, c.Name)
	}
	if err == nil {
		out.Printf("removed the check %s\n", text.Line(c.Name))
	}
	return err
}

func listChecks(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	list, err := project.Checks()
	if err == nil && len(list) == 0 {
		return checks.ErrNoChecks
	}
	for _, check := range list {
		app.out.Printf("%s: %s\n", check.Label(), text.Line(check.Run))
	}
	return err
}
