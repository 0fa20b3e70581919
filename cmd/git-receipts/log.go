package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

type logCmd struct {
	Rev   string `arg:"" optional:"" default:"HEAD" help:"The commit to start from, or a range such as A..B."`
	Count int    `short:"n" default:"20" help:"Show at most this many."`
	Runs  bool   `help:"List this clone's own runs instead, those on uncommitted content too."`
	jsonFlag
}

func (c *logCmd) Run(app *app) error {
	project, err := app.Project()
	switch {
	case err != nil:
		return err
	case c.Count < 1:
		return errors.New("--count must be 1 or more")
	case c.Runs || (c.Rev == "HEAD" && project.Repo.Head().ID == ""):
		return c.runs(app.out, project)
	}
	commits, err := project.Repo.Log(fmt.Sprint("--max-count=", c.Count), "--end-of-options", c.Rev)
	if err != nil {
		return err
	}
	rows := make([]verdictJSON, len(commits))
	for i, commit := range commits {
		verdict, err := project.Commit(commit)
		if err != nil { // one commit's broken config must not hide the rest
			app.errs.Warn(err)
		}
		rows[i] = describeVerdict(verdict)
		rows[i].Subject = commit.Subject
	}
	if c.JSON {
		return app.out.JSON(map[string]any{"commits": rows})
	}
	printGrid(app.out, rows)
	return nil
}

// printGrid shows commits against checks.
func printGrid(out *printer, rows []verdictJSON) {
	var columns []string
	for _, row := range rows {
		for _, result := range row.Checks {
			if !slices.Contains(columns, result.label()) {
				columns = append(columns, result.label())
			}
		}
	}
	out.Printf("%s\n", out.Dim(strings.Join(slices.Concat([]string{pad("commit", 10)}, columns, []string{"subject"}), "  ")))
	for _, row := range rows {
		cells := []string{git.Short(row.Commit)}
		for _, column := range columns {
			mark := " "
			if at := slices.IndexFunc(row.Checks, func(r resultJSON) bool { return r.label() == column }); at >= 0 && row.Checks[at].Flaky {
				mark = out.Yellow("~")
			} else if at >= 0 {
				mark = out.Mark(row.Checks[at].State)
			}
			cells = append(cells, mark+pad("", len([]rune(column))-1))
		}
		out.Printf("%s  %s\n", strings.Join(cells, "  "), text.Line(text.Clip(row.Subject, 72)))
	}
	out.Printf("%s\n", out.Dim("✓ passed  ~ flaky  ✗ failed  - no pass; every run of this clone: git receipts log --runs"))
}

func (c *logCmd) runs(out *printer, project *checks.Project) error {
	recent, err := project.Recent(c.Count)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return out.JSON(map[string]any{"receipts": append([]*notes.Receipt{}, recent...)})
	case len(recent) == 0:
		out.Printf("this clone has no runs\nnext: git receipts run\n")
	}
	for _, r := range recent {
		out.Record(r)
	}
	return nil
}

// Record writes a record on one line.
func (p *printer) Record(r *notes.Receipt) {
	p.Printf("%s %s %s %s on tree %s, %s by %s\n", p.Mark(checks.State(r.Outcome)), r.Short(),
		text.Line(r.Check), r.Outcome, git.Short(r.Tree), text.Ago(r.Time), text.Line(r.Actor))
}
