package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

type showCmd struct {
	What   string `arg:"" optional:"" name:"id-or-rev" help:"A receipt's ID, or a commit. Without one, this clone's last run, or else HEAD."`
	Format string `enum:"text,json,in-toto" default:"text" help:"text, json, or in-toto for a test-result statement about the git tree."`
	jsonFlag
}

// shown is what show was asked about.
type shown struct {
	tree     string
	rev      string           // the commit as it was named
	featured []*notes.Receipt // in full: the one named, or those that decide a commit's checks
	others   []*notes.Receipt
	complete bool // every check of the commit has one among the featured
}

func (c *showCmd) Run(app *app) error {
	project, err := app.Project()
	if err != nil {
		return err
	}
	found, err := c.find(app, project)
	switch {
	case err != nil:
		return err
	case len(found.featured)+len(found.others) == 0:
		app.errs.Error(hint.With(fmt.Errorf("there are no receipts for tree %s", git.Short(found.tree)), "git receipts run --rev "+found.rev))
		return errNo
	case c.Format == "in-toto":
		return showStatement(app.out, project, found)
	case c.JSON || c.Format == "json":
		return app.out.JSON(map[string]any{"receipts": slices.Concat(found.featured, found.others)})
	}
	for i, record := range found.featured {
		if i > 0 {
			app.out.Printf("\n")
		}
		if err := showRecord(app.out, project, record); err != nil {
			return err
		}
	}
	if len(found.others) > 0 && len(found.featured) > 0 {
		app.out.Printf("\nother records for this content:\n")
	}
	for _, record := range found.others {
		app.out.Record(record)
	}
	return nil
}

func (c *showCmd) find(app *app, project *checks.Project) (shown, error) {
	rev := c.What
	if rev == "" {
		if recent, err := project.Recent(1); err != nil {
			return shown{}, err
		} else if len(recent) > 0 {
			return shown{tree: recent[0].Tree, featured: recent[:1], complete: true}, nil
		}
		rev = "HEAD"
	}
	record, errID := project.Find(rev)
	if errID == nil {
		return shown{tree: record.Tree, featured: []*notes.Receipt{record}, complete: true}, nil
	} else if !errors.Is(errID, checks.ErrNoReceipt) {
		return shown{}, errID
	}
	commit, err := project.Repo.Resolve(rev)
	if errors.Is(err, git.ErrUnknownRevision) && c.What != "" {
		return shown{}, hint.With(fmt.Errorf("%q is neither a receipt nor a commit here", rev), "git receipts log --runs")
	} else if err != nil {
		return shown{}, err
	}
	return findForCommit(app, project, commit)
}

func findForCommit(app *app, project *checks.Project, commit git.Commit) (shown, error) {
	verdict, errVerdict := project.Verify(commit)
	all, errRecords := project.Records(commit)
	found := shown{tree: commit.Tree, rev: git.Short(commit.ID), complete: len(verdict.Results) > 0}
	for _, result := range verdict.Results {
		if result.State == checks.Passed || result.State == checks.Failed {
			found.featured = append(found.featured, result.Receipt)
		} else {
			found.complete = false
		}
	}
	found.others = slices.DeleteFunc(all.Records, func(r *notes.Receipt) bool {
		return slices.ContainsFunc(found.featured, func(featured *notes.Receipt) bool { return featured.ID == r.ID })
	})
	app.warnUnread(all.Unread)
	return found, cmp.Or(errVerdict, errRecords)
}

func showRecord(out *printer, project *checks.Project, r *notes.Receipt) error {
	revocation, err := project.Revocation(r)
	if err != nil {
		return err
	}
	outcome, output, revoked := string(r.Outcome), "", ""
	if r.Exit != nil {
		outcome += fmt.Sprintf(" (exit code %d)", *r.Exit)
	}
	if r.Output != nil {
		output = fmt.Sprintf("%d bytes, sha256 %s", r.Output.Bytes, r.Output.SHA256)
	}
	if revocation != nil {
		revoked = origin(revocation)
	}
	list := func(items []string) string { return strings.Join(items, ", ") }
	for _, field := range [][2]string{
		{"receipt", r.ID}, {"check", r.Check}, {"command", r.Command}, {"outcome", outcome}, {"revoked", revoked}, {"revokes", r.Revokes},
		{"tree", r.Tree}, {"time", r.Time.Format(time.RFC3339) + " (" + text.Ago(r.Time) + ")"}, {"duration", text.Duration(r.Duration())},
		{"platform", r.Platform}, {"actor", r.Actor}, {"agent", r.Agent}, {"session", r.Session}, {"model", r.Model},
		{"env", list(slices.Sorted(maps.Keys(r.Env)))}, {"tools", list(slices.Sorted(maps.Keys(r.Tools)))},
		{"output", output}, {"supersedes", list(r.Supersedes)}, {"ledger", r.Ledger}, {"signed by", r.Signer()},
	} {
		if field[1] != "" {
			out.Printf("%s %s\n", out.Dim(pad(field[0], 10)), text.Line(field[1]))
		}
	}
	if log, kept := project.Log(r); kept && len(log) > 0 {
		out.Printf("\n%s\n", text.Block(strings.TrimRight(text.WithoutColour(string(log)), "\n")))
	} else if r.Output != nil && r.Output.Bytes > 0 {
		out.Printf("\n%s\n", out.Dim("its log is not in this clone"))
	}
	return nil
}

func showStatement(out *printer, project *checks.Project, found shown) error {
	for _, r := range found.featured {
		revocation, err := project.Revocation(r)
		if err != nil {
			return err
		}
		found.complete = found.complete && r.Outcome.Decisive() && revocation == nil
	}
	if !found.complete {
		return hint.With(errors.New("a test-result statement needs a standing pass or failure for every check"), "git receipts run")
	}
	return out.JSON(notes.InToto(found.tree, found.featured))
}
