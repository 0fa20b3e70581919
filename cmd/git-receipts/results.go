package main

import (
	"fmt"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// How verdicts and receipts are shown, by every command that shows them.

// resultJSON is one check's part of a verdict.
type resultJSON struct {
	Name    string         `json:"name"`
	Local   bool           `json:"local,omitempty"`
	State   checks.State   `json:"state"`
	Reason  string         `json:"reason,omitempty"`
	Flaky   bool           `json:"flaky,omitempty"`
	Changed []string       `json:"changed_since_pass,omitempty"`
	Rerun   string         `json:"rerun,omitempty"` // why run would not reuse the pass
	Receipt *notes.Receipt `json:"receipt,omitempty"`
}

type verdictJSON struct {
	Commit   string       `json:"commit,omitempty"`
	Subject  string       `json:"subject,omitempty"`
	Tree     string       `json:"tree"`
	Verified bool         `json:"verified"`
	Checks   []resultJSON `json:"checks"`
	Error    string       `json:"error,omitempty"` // why there is no verdict
}

func describeVerdict(v checks.Verdict) verdictJSON {
	described := verdictJSON{Commit: v.Commit, Tree: v.Tree, Verified: v.Verified(), Checks: []resultJSON{}}
	for _, r := range v.Results {
		described.Checks = append(described.Checks,
			resultJSON{Name: r.Check.Name, Local: r.Check.Local, State: r.State, Reason: r.Reason, Flaky: r.Flaky, Receipt: r.Receipt})
	}
	return described
}

func (r resultJSON) label() string { return config.Check{Name: r.Name, Local: r.Local}.Label() }

// summary is the result in words.
func (r resultJSON) summary() string {
	switch {
	case r.State != checks.Passed:
		return r.Reason
	case r.Flaky:
		return "passed " + origin(r.Receipt) + "; flaky: it failed on this content before"
	}
	return "passed " + origin(r.Receipt)
}

// origin says when and by whom a record was made.
func origin(r *notes.Receipt) string {
	by := r.Actor
	if r.Agent != "" {
		by += " through " + r.Agent
	}
	if r.Platform != checks.Platform {
		by += " on " + r.Platform
	}
	return fmt.Sprintf("%s by %s (receipt %s)", text.Ago(r.Time), text.Line(by), r.Short())
}

// Mark is a state at a glance.
func (p *printer) Mark(state checks.State) string {
	switch state {
	case checks.Passed:
		return p.Green("✓")
	case checks.Failed:
		return p.Red("✗")
	default:
		return p.Yellow("-")
	}
}

// Results writes a line for each check of a verdict.
func (p *printer) Results(v verdictJSON) {
	width := 0
	for _, r := range v.Checks {
		width = max(width, len(r.label()))
	}
	for _, r := range v.Checks {
		p.Printf("  %s %s  %s\n", p.Mark(r.State), pad(r.label(), width), r.summary())
		indent := strings.Repeat(" ", width+6)
		if len(r.Changed) > 0 {
			p.Printf("%s%s\n", indent, checks.DescribeChanges(r.Changed))
		}
		if r.Rerun != "" {
			p.Printf("%srun would not reuse it: %s\n", indent, r.Rerun)
		}
	}
}

// warnUnread reports the lines of notes that could not be counted.
func (a *app) warnUnread(problems []error) {
	const shown = 5
	for _, problem := range problems[:min(len(problems), shown)] {
		a.errs.Warn(fmt.Errorf("%w; it is kept, and not counted", problem))
	}
	if rest := len(problems) - shown; rest > 0 {
		a.errs.Warn(fmt.Errorf("and %s like that", text.Count(rest, "more line")))
	}
}

// describeRun is a finished run in words.
func describeRun(run *checks.Run) string {
	r := run.Receipt
	if run.Reused {
		return "reused the pass from " + origin(r)
	}
	words := string(r.Outcome) + " in " + text.Duration(r.Duration())
	if !r.Outcome.Decisive() {
		words = "no result (" + string(r.Outcome) + ") after " + text.Duration(r.Duration())
	}
	if run.Detail != "" {
		words += "; " + run.Detail
	}
	if run.Spooled {
		return words + " (receipt " + r.Short() + "; .git is read-only here, so the next hook will file it)"
	}
	return words + " (receipt " + r.Short() + ")"
}
