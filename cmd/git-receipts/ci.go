package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
)

// ciReport is a Markdown job summary, and step outputs for GitHub Actions.
type ciReport struct {
	verified bool
	rows     [][4]string         // content, check, state and detail
	lists    map[string][]string // outputs that list names of checks
}

func (r *ciReport) add(commit, check, state, detail, list string) {
	content := "working content"
	if commit != "" {
		content = git.Short(commit)
	}
	r.rows = append(r.rows, [4]string{content, check, state, detail})
	if names, wanted := r.lists[list]; wanted && !slices.Contains(names, check) {
		r.lists[list] = append(names, check)
	}
}

// maxSummaryRows keeps a summary under GitHub's limit of 1 MiB.
const maxSummaryRows = 1000

func (r *ciReport) write(summaryPath string) error {
	var summary, outputs strings.Builder
	heading := "not verified"
	if r.verified {
		heading = "verified"
	}
	fmt.Fprintf(&summary, "### Receipts: %s\n\n| Content | Check | State | Detail |\n|---|---|---|---|\n", heading)
	for _, row := range r.rows[:min(len(r.rows), maxSummaryRows)] {
		fmt.Fprintf(&summary, "| %s | %s | %s | %s |\n", row[0], text.Markdown(row[1]), row[2], text.Markdown(text.Clip(row[3], 400)))
	}
	if rest := len(r.rows) - maxSummaryRows; rest > 0 {
		fmt.Fprintf(&summary, "\nAnd %s.\n", text.Count(rest, "more row"))
	}
	fmt.Fprintf(&outputs, "verified=%t\n", r.verified)
	for _, name := range slices.Sorted(maps.Keys(r.lists)) {
		fmt.Fprintf(&outputs, "%s=%s\n", name, strings.Join(r.lists[name], " "))
	}
	return errors.Join(appendTo(summaryPath, summary.String()+"\n"), appendTo(os.Getenv("GITHUB_OUTPUT"), outputs.String()))
}

func appendTo(path, content string) error {
	if path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	return errors.Join(err, f.Close())
}

func wantedByCI(summaryPath string) bool {
	return summaryPath != "" || os.Getenv("GITHUB_OUTPUT") != ""
}

func reportVerifyToCI(summaryPath string, verify verifyJSON) error {
	if !wantedByCI(summaryPath) {
		return nil
	}
	report := ciReport{verified: verify.Verified, lists: map[string][]string{"passed": nil, "unproven": nil}}
	for _, v := range verify.Commits {
		for _, r := range v.Checks {
			list := "unproven"
			if r.State == checks.Passed {
				list = "passed"
			}
			report.add(v.Commit, r.Name, string(r.State), r.summary(), list)
		}
	}
	report.lists["passed"] = slices.DeleteFunc(report.lists["passed"], func(name string) bool { return slices.Contains(report.lists["unproven"], name) })
	return report.write(summaryPath)
}

func reportRunsToCI(summaryPath string, runs []*checks.Run, passed bool) error {
	if !wantedByCI(summaryPath) {
		return nil
	}
	report := ciReport{verified: passed, lists: map[string][]string{"ran": nil, "reused": nil}}
	for _, run := range runs {
		list := "ran"
		if run.Reused {
			list = "reused"
		}
		report.add(run.Commit, run.Check.Name, string(run.Receipt.Outcome), describeRun(run), list)
	}
	return report.write(summaryPath)
}
