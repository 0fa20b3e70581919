// Package doctor examines a clone's set-up, and gives a fix for each problem.
package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"git-receipts/githooks/install"
	"git-receipts/hooks/setup"
	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// Level is how much a finding matters.
type Level string

// Only a Problem makes a clone unhealthy.
const (
	OK      Level = "ok"
	Note    Level = "note"
	Problem Level = "problem"
)

// Finding is what one look at one part showed.
type Finding struct {
	Part    string `json:"part"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

type exam struct {
	project *checks.Project
	repo    *git.Repo
	config  git.Config

	part     string
	findings []Finding
}

// Examine looks at every part, whatever it finds in the others. It changes nothing.
func Examine(ctx context.Context, project *checks.Project, version string) ([]Finding, error) {
	if err := project.Repo.NeedWorkTree(); err != nil {
		return nil, err
	}
	settings, err := project.Repo.Config()
	if err != nil {
		return nil, err
	}
	e := &exam{project: project, repo: project.Repo, config: settings}
	for _, part := range []struct {
		name string
		look func()
	}{
		{"program", func() { e.program(version) }},
		{"config", e.checks},
		{"hook", func() { e.hook(ctx) }},
		{"signing", func() { e.signing(ctx) }},
		{"refspecs", e.refspecs},
		{"agents", e.agents},
	} {
		e.part = part.name
		part.look()
	}
	return e.findings, ctx.Err()
}

func (e *exam) add(level Level, message, fix string) {
	e.findings = append(e.findings, Finding{e.part, level, message, fix})
}

// report takes the fix from err's hints, or else from fallback.
func (e *exam) report(level Level, err error, fallback string) {
	if hints := hint.Of(err); len(hints) > 0 {
		fallback = strings.Join(hints, "; ")
	}
	e.add(level, err.Error(), fallback)
}

func (e *exam) program(version string) {
	gitVersion, _ := e.repo.Run("version")
	e.add(OK, fmt.Sprintf("git-receipts %s, %s; object store: %s", version, gitVersion, e.repo.Objects().Name()), "")
}

func (e *exam) checks() {
	file, err := e.project.Config()
	if err == nil && len(file.Checks) > 0 {
		_, err = e.project.Working() // which finds bad pathspecs, and unreadable receipts
	}
	switch off, _ := e.project.Off(); {
	case err != nil:
		e.report(Problem, err, "correct that, then run: git receipts doctor")
		return
	case off:
		e.add(Problem, "the gate is turned off in this clone", "git receipts check --on")
		return
	case len(file.Checks) == 0:
		e.report(Problem, checks.ErrNoChecks, "")
		return
	}
	var names []string
	for _, check := range file.Checks {
		names = append(names, check.Name)
	}
	e.add(OK, text.Count(len(names), "check")+": "+text.List(names, 10), "")
	if changed, _ := e.repo.Run("status", "--porcelain", "--ignored", "--untracked-files=normal", "--", config.FileName); changed != "" {
		e.add(Note, config.FileName+" is not committed as it stands, so other clones do not see these checks",
			"git add -f "+config.FileName+" && git commit")
	}
}

func (e *exam) hook(ctx context.Context) {
	problems, err := install.Diagnose(ctx, e.repo)
	if err != nil {
		problems = append(problems, err)
	}
	if len(problems) == 0 {
		e.add(OK, "a trial push fired the gate once, and stopped when it refused", "")
	}
	for _, problem := range problems {
		e.report(Problem, problem, "correct that, then run: git receipts install git")
	}
	if gap := install.Gap(e.repo); gap != nil {
		e.report(Note, gap, "")
	}
}

func (e *exam) agents() {
	before := len(e.findings)
	for _, agent := range setup.Agents() {
		status := setup.Inspect(agent, e.repo.Root)
		for _, problem := range status.Problems {
			e.add(Problem, agent+": "+problem.What, problem.Fix)
		}
		switch {
		case len(status.Problems) > 0, !status.Project && !status.User:
		case status.Fired.IsZero():
			e.add(Note, agent+": installed, but not seen firing yet", "start "+agent+" here, accept the hooks if it asks, and have it run any command")
		default:
			e.add(OK, agent+": installed, and last fired at "+status.Fired.Local().Format(time.DateTime), "")
		}
	}
	if len(e.findings) == before {
		e.add(OK, "no agent has hooks here", "")
	}
}
