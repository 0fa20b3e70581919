package main

import (
	"path/filepath"
	"strings"

	"git-receipts/hooks/setup"
	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
)

type initCmd struct{}

// runNext is the next step in a project that has its checks already.
const runNext = "git receipts run"

func (*initCmd) Run(app *app) error {
	repo, err := app.WorkTree()
	if err != nil {
		return err
	}
	next, err := initConfig(app.out, repo)
	if err != nil {
		return err
	}
	if ignored, err := checks.IgnoreOutput(repo); err != nil {
		return err
	} else if len(ignored) > 0 {
		app.out.Printf("this clone now ignores %s, which tests write; for every clone, add that to .gitignore\n", strings.Join(ignored, " and "))
	}
	if err := (&installCmd{Targets: []string{"git"}}).Run(app); err != nil {
		return err
	}
	if agents := setup.Detect(repo.Root); len(agents) > 0 {
		app.out.Printf("found coding agents; to put them behind the gate: git receipts install %s\n", strings.Join(agents, " "))
	}
	if project, err := app.Project(); err == nil && next == runNext && project.NeverSynced() {
		next = "git receipts sync, for the receipts of others; then " + next
	}
	app.out.Printf("next: %s\n", next)
	return nil
}

// initConfig writes the checks that it detects, unless there are some already,
// and returns the user's next step.
func initConfig(out *printer, repo *git.Repo) (next string, err error) {
	path := filepath.Join(repo.Root, config.FileName)
	file, err := config.Read(path, config.FileName)
	if err != nil {
		return "", err
	} else if file != nil && len(file.Checks) > 0 {
		out.Printf("kept %s, which has %s\n", config.FileName, text.Count(len(file.Checks), "check"))
		return runNext, nil
	}
	detected := checks.Detect(repo.Root)
	if len(detected) == 0 {
		out.Printf("found no tests of a Go, Node, Cargo, Python or Make project, so no check is set\n")
		return "git receipts check 'YOUR TEST COMMAND'", nil
	}
	for _, check := range detected {
		if err = config.SetCheck(path, check.Name, check.Run); err == nil && check.Setup != "" {
			err = config.SetSetup(path, check.Name, check.Setup)
		}
		if err != nil {
			return "", err
		}
		out.Printf("wrote %s: %s runs `%s`\n", config.FileName, check.Name, check.Run)
	}
	return "commit " + config.FileName + ", then: git receipts run", nil
}
