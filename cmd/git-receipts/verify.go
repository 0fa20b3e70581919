package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// trustFlags say whose checks apply and whose receipts are read.
type trustFlags struct {
	Policy  *string  `placeholder:"REV" help:"Take the checks and signers only from this trusted revision."`
	Fetch   []string `placeholder:"REMOTE|URL" sep:"none" help:"Also read a remote's receipts, without merging them. From a URL, only signed ones count. May be repeated."`
	Summary string   `placeholder:"FILE" env:"GITHUB_STEP_SUMMARY" help:"Append a Markdown summary to this file."`
}

func (f *trustFlags) open(app *app) (*checks.Project, error) {
	project, err := app.Project()
	if err != nil {
		return nil, err
	}
	if f.Policy != nil { // an empty one, from an unset variable, is an error
		commit, err := project.Repo.Resolve(*f.Policy)
		if err == nil {
			err = project.UsePolicy(commit)
		}
		if err != nil {
			return nil, fmt.Errorf("read the policy: %w", err)
		}
	}
	for _, remote := range f.Fetch {
		if err := project.Consult(context.Background(), remote); err != nil {
			return nil, err
		}
	}
	return project, nil
}

// selectCommits refuses an empty range: it is usually the wrong way round, and
// would prove nothing.
func selectCommits(repo *git.Repo, revs ...string) ([]git.Commit, error) {
	commits, err := repo.Select(revs...)
	if err == nil && len(commits) == 0 {
		err = hint.With(fmt.Errorf("%s holds no commits", text.List(revs, 5)), "a range is OLD..NEW")
	}
	return commits, err
}

type verifyCmd struct {
	Revs []string `arg:"" optional:"" default:"HEAD" name:"rev" help:"Commits, or ranges such as A..B."`
	trustFlags
	jsonFlag
}

type verifyJSON struct {
	Verified bool          `json:"verified"`
	Commits  []verdictJSON `json:"commits"`
}

func (c *verifyCmd) Run(app *app) error {
	project, err := c.open(app)
	if err != nil {
		return err
	}
	commits, err := selectCommits(project.Repo, c.Revs...)
	if err != nil {
		return err
	}
	verdicts, errs := project.VerifyAll(commits)
	unjudged := cmp.Or(errs...) // one commit's broken config must not hide the rest
	if !slices.Contains(errs, nil) {
		return unjudged
	}
	app.warnUnread(checks.Unread(verdicts...))
	report := verifyJSON{Verified: !slices.ContainsFunc(verdicts, func(v checks.Verdict) bool { return !v.Verified() })}
	for i, verdict := range verdicts {
		if len(verdicts) == 1 {
			report.Commits = append(report.Commits, *explainVerdict(project, verdict))
		} else {
			report.Commits = append(report.Commits, describeVerdict(verdict))
		}
		if errs[i] != nil {
			report.Commits[i].Error = errs[i].Error()
		}
	}
	if err := cmp.Or(c.print(app.out, report), reportVerifyToCI(c.Summary, report), unjudged); err != nil {
		return err
	}
	if at := slices.IndexFunc(verdicts, checks.Verdict.Blocks); at >= 0 {
		app.errs.Hint(c.remedy(project, verdicts, verdicts[at]))
		return errNo
	} else if !report.Verified {
		return checks.ErrNoChecks
	}
	return nil
}

func (c *verifyCmd) print(out *printer, report verifyJSON) error {
	if c.JSON {
		return out.JSON(report)
	}
	buffered, verified := *out, 0
	buffer := bufio.NewWriter(out)
	buffered.Writer = buffer
	for _, v := range report.Commits {
		switch {
		case v.Verified:
			verified++
			buffered.Printf("%s %s\n", git.Short(v.Commit), out.Green("verified"))
		case v.Error != "":
			buffered.Printf("%s %s: %s\n", git.Short(v.Commit), out.Red("cannot be judged"), text.Line(v.Error))
		case len(v.Checks) == 0:
			buffered.Printf("%s %s\n", git.Short(v.Commit), out.Yellow("has no checks"))
		default:
			buffered.Printf("%s %s\n", git.Short(v.Commit), out.Red("not verified"))
		}
		if !v.Verified || len(report.Commits) == 1 {
			buffered.Results(v)
		}
	}
	if len(report.Commits) > 1 {
		buffered.Printf("%d of %d commits verified\n", verified, len(report.Commits))
	}
	return buffer.Flush()
}

func (c *verifyCmd) remedy(project *checks.Project, all []checks.Verdict, first checks.Verdict) string {
	command := project.Remedy(first, "")
	if len(all) > 1 {
		command = "git receipts run"
		for _, rev := range c.Revs {
			command += " --rev " + text.Quote(rev)
		}
	}
	if c.Policy != nil {
		command += " --policy " + text.Quote(*c.Policy)
	}
	for _, remote := range c.Fetch { // a failure is superseded only by a run that has seen it
		command += " --fetch " + text.Quote(text.WithoutPassword(remote))
	}
	if c.Policy != nil && !project.Vouches(first) {
		return "by someone whose key the policy lists (git receipts trust adds yours): " + command
	}
	for _, result := range first.Results {
		if result.Platform != "" && result.Platform != checks.Platform {
			return "on " + text.Line(result.Platform) + ": " + command
		}
	}
	if project.NeverSynced() {
		return "this clone has no receipts yet; fetch them with: git receipts sync\n      or earn one with: " + command
	}
	return command
}
