package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"git-receipts/claims"
	"git-receipts/claims/extract"
	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

type claimsCmd struct {
	Check   claimsCheckCmd   `cmd:"" help:"Check the claims in a message against the world. Exits 1 if one is false."`
	Extract claimsExtractCmd `cmd:"" help:"List the claims in a message without checking them."`
	Stats   claimsStatsCmd   `cmd:"" help:"Count the claims that the stop hook has checked, and the false ones."`
}

// messageArg is an agent's message, on the command line or on standard input.
type messageArg struct {
	Text string `arg:"" help:"The message, or - to read it from standard input."`
}

// messagesAsText keeps a message that starts with a bullet from being read as a
// flag. No flag has a space in its name, and Markdown ignores one before a bullet.
func messagesAsText(args []string) []string {
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && strings.ContainsAny(name, " \n") {
			args[i] = " " + arg
		}
	}
	return args
}

func (m messageArg) read() (string, error) {
	if m.Text != "-" {
		return m.Text, nil
	}
	data, err := files.ReadAll(os.Stdin, extract.MaxMessage)
	if err != nil {
		return "", hint.With(fmt.Errorf("read the message: %w", err), "give only the agent's last message; a transcript goes in --transcript")
	}
	return string(text.TrimBOM(data)), nil
}

type claimsCheckCmd struct {
	messageArg
	Cwd        string `type:"existingdir" default:"." placeholder:"DIR" help:"The directory that the agent worked in."`
	Transcript string `type:"existingfile" placeholder:"FILE" help:"The session's transcript, from Claude Code, Codex, Gemini CLI or Copilot CLI."`
	jsonFlag
}

func (c *claimsCheckCmd) Run(app *app) error {
	message, err := c.read()
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	results, err := claims.Check(ctx, claims.Request{Message: message, Dir: c.Cwd, Transcript: c.Transcript})
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	if c.JSON {
		err = app.out.JSON(map[string]any{"claims": results})
	} else {
		app.out.claimResults(results)
	}
	if err == nil && slices.ContainsFunc(results, func(r claims.Result) bool { return r.Verdict == claims.False }) {
		return errNo
	}
	return err
}

func (p *printer) claimResults(results []claims.Result) {
	if len(results) == 0 {
		p.Printf("no claims found\n")
		return
	}
	for _, r := range results {
		paint := map[claims.Verdict]func(string) string{claims.Verified: p.Green, claims.Unverified: p.Yellow, claims.False: p.Red}[r.Verdict]
		p.Printf("%s  %s: %s\n", paint(pad(string(r.Verdict), len(claims.Unverified))), r.Subject(), r.Evidence)
	}
	p.Printf("%s\n", p.Dim(claims.Tally(results)))
}

type claimsExtractCmd struct {
	messageArg
	jsonFlag
}

func (c *claimsExtractCmd) Run(app *app) error {
	message, err := c.read()
	if err != nil {
		return err
	}
	found := extract.Find(message)
	if c.JSON {
		listed := make([]claims.Claim, len(found))
		for i, claim := range found {
			listed[i] = claims.Claim{Kind: claim.Kind, Target: claim.Target}
		}
		return app.out.JSON(map[string]any{"claims": listed})
	}
	if len(found) == 0 {
		app.out.Printf("no claims found\n")
	}
	for _, claim := range found {
		app.out.Printf("%s  %s\n", claims.Claim{Kind: claim.Kind, Target: claim.Target}.Subject(), app.out.Dim("("+text.Line(claim.Sentence)+")"))
	}
	return nil
}

type claimsStatsCmd struct {
	Days uint16 `default:"7" placeholder:"N" help:"Count the last N days, today included (default 7)."`
	jsonFlag
}

func (c *claimsStatsCmd) Run(app *app) error {
	if c.Days == 0 {
		return hint.With(errors.New("--days must be at least 1"), "git receipts claims stats --days 1")
	}
	stats, err := claims.DefaultLog().Stats(time.Now(), int(c.Days))
	if err != nil {
		return err
	}
	if stats.Unreadable > 0 {
		app.errs.Warn(fmt.Errorf("left out %s of %s that cannot be read", text.Count(stats.Unreadable, "line"), claims.DefaultLog().Path))
	}
	if c.JSON {
		return app.out.JSON(stats)
	}
	app.out.claimStats(stats)
	return nil
}

func (p *printer) claimStats(stats claims.Stats) {
	p.Printf("%s checked in the last %s, %d false\n", text.Count(stats.Checked, "claim"), text.Count(stats.Days, "day"), stats.False)
	if stats.Checked == 0 {
		p.Hint("the stop hook checks an agent's claims once it is installed: git receipts install AGENT")
		return
	}
	p.claimGroups("kind", stats.ByKind)
	p.claimGroups("agent", stats.ByAgent)
	p.claimGroups("day", stats.ByDay)
	if len(stats.LastFalse) > 0 {
		p.Printf("\n%s\n", p.Dim("latest false claims"))
	}
	for _, e := range stats.LastFalse {
		p.Printf("%s  %s  %s: %s\n", e.Time.Local().Format("2006-01-02 15:04"), text.Line(e.Agent),
			e.Subject(), text.Line(e.Evidence))
	}
}

// claimGroups prints a table, with a bar for each row on a terminal.
func (p *printer) claimGroups(heading string, groups []claims.Group) {
	const nameWidth, barWidth = len(time.DateOnly), 30
	most := slices.MaxFunc(groups, func(a, b claims.Group) int { return a.Checked - b.Checked }).Checked
	cells := func(n int) int { return (n*barWidth + most - 1) / most } // rounded up, so that one claim shows
	p.Printf("\n%s\n", p.Dim(pad(heading, nameWidth)+"  checked  false"))
	for _, g := range groups {
		p.Printf("%s  %7d  %5d", pad(text.Line(g.Name), nameWidth), g.Checked, g.False)
		if p.Terminal {
			p.Printf("  %s%s", p.Red(strings.Repeat("█", cells(g.False))), p.Dim(strings.Repeat("░", cells(g.Checked)-cells(g.False))))
		}
		p.Printf("\n")
	}
}
