package main

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
)

type ledgerCmd struct {
	List   ledgerListCmd   `cmd:"" default:"withargs" help:"List agents' tool calls, newest first."`
	Verify ledgerVerifyCmd `cmd:"" help:"Find lines that were edited, dropped, reordered or cut off."`
	Stats  ledgerStatsCmd  `cmd:"" help:"Sum up agents' tool calls."`
}

// ledgerFilter is the flags that select calls.
type ledgerFilter struct {
	Session string   `placeholder:"ID" help:"Only this session."`
	Type    string   `placeholder:"TOOL" help:"Only this tool; shell and edit cover every agent's names for them."`
	Agent   string   `placeholder:"AGENT" help:"Only this agent."`
	Since   timeFlag `placeholder:"TIME" help:"Only from this time: an age such as 2h or 7d, a date, or an RFC 3339 time."`
	Until   timeFlag `placeholder:"TIME" help:"Only up to this time."`
	Denied  bool     `help:"Only calls that a gate denied."`
}

func (f ledgerFilter) filter() ledger.Filter {
	filter := ledger.Filter{Session: f.Session, Type: f.Type, Agent: f.Agent, Since: f.Since.from, Until: f.Until.to}
	if f.Denied {
		filter.Decision = ledger.Denied
	}
	return filter
}

// timeFlag is the period that a flag names: a date lasts all day.
type timeFlag struct{ from, to time.Time }

func (t *timeFlag) UnmarshalText(value []byte) error {
	age, err := time.ParseDuration(string(value))
	if days, ok := strings.CutSuffix(string(value), "d"); ok {
		age, err = time.ParseDuration(days + "h")
		age *= 24
	}
	if err == nil {
		t.from = time.Now().Add(-age)
		t.to = t.from
		return nil
	}
	for layout, lasts := range map[string]time.Duration{
		time.RFC3339: time.Second, time.DateTime: time.Second, "2006-01-02T15:04:05": time.Second,
		"2006-01-02 15:04": time.Minute, time.DateOnly: 24 * time.Hour,
	} {
		if from, err := time.ParseInLocation(layout, string(value), time.Local); err == nil {
			t.from, t.to = from, from.Add(lasts-1)
			return nil
		}
	}
	return fmt.Errorf("%q is not an age such as 2h, a date such as 2027-01-31, or an RFC 3339 time", value)
}

type ledgerListCmd struct {
	ledgerFilter
	jsonFlag
	Limit uint `short:"n" default:"100" help:"List at most this many calls; 0 lists all."`
}

// listedCall is a call in JSON, under the ledger's own names.
type listedCall struct {
	Session   string          `json:"session_id"`
	Model     string          `json:"model"`
	Type      string          `json:"action_type"`
	Target    string          `json:"target"`
	Workspace string          `json:"workspace"`
	Time      time.Time       `json:"timestamp"`
	Agent     string          `json:"agent,omitempty"`
	Decision  ledger.Decision `json:"decision,omitempty"`
	Reason    string          `json:"reason,omitempty"`
	Outcome   string          `json:"outcome,omitempty"`
	Exit      *int            `json:"exit,omitempty"`
}

func listed(call ledger.Call) listedCall {
	l := listedCall{call.Session, call.Model, call.Type, call.Target, call.Workspace, call.Time.UTC(), call.Agent, call.Decision, call.Reason, "", nil}
	if o := call.Outcome; o != nil {
		l.Outcome, l.Exit = "done", o.Exit
		if o.Failed {
			l.Outcome = "failed"
		}
	}
	return l
}

func (c *ledgerListCmd) Run(app *app) error {
	l, calls, count := ledger.Default(), []listedCall{}, uint(0)
	buffer, out := bufio.NewWriter(app.out), *app.out
	out.Writer = buffer
	defer buffer.Flush()
	for call, err := range l.Calls(c.filter()) {
		if err != nil {
			return fmt.Errorf("read the ledger: %w", err)
		}
		if count++; c.Limit > 0 && count > c.Limit {
			buffer.Flush()
			app.errs.Hint("there are older calls; --limit 0 lists all")
			break
		}
		if c.JSON {
			calls = append(calls, listed(call))
		} else {
			out.call(listed(call))
		}
	}
	if c.JSON {
		return app.out.JSON(map[string]any{"calls": calls})
	}
	if count == 0 {
		app.noCalls(l, c.filter())
	}
	return nil
}

func (a *app) noCalls(l *ledger.Ledger, f ledger.Filter) {
	a.errs.Printf("no such calls in %s\n", text.Line(l.Path))
	if f == (ledger.Filter{}) {
		a.errs.Hint("git receipts install AGENT")
	}
}

func (p *printer) call(c listedCall) {
	state, paint := cmp.Or(c.Outcome, "-"), p.Dim
	if c.Exit != nil {
		state = fmt.Sprint("exit ", *c.Exit)
	}
	switch {
	case c.Decision == ledger.Denied:
		state, paint = string(c.Decision), p.Red
	case c.Decision == ledger.Warned:
		state, paint = string(c.Decision), p.Yellow
	case c.Outcome == "failed":
		paint = p.Yellow
	}
	p.Printf("%s  %s  %s  %s  %s  %s\n", p.Dim(c.Time.Local().Format(time.DateTime)), p.Dim(text.Line(c.Session)),
		pad(text.Line(c.Agent), 8), pad(text.Line(c.Type), 8), paint(pad(state, 7)), text.Line(c.Target))
}

type ledgerStatsCmd struct {
	ledgerFilter
	jsonFlag
}

func (c *ledgerStatsCmd) Run(app *app) error {
	l := ledger.Default()
	s, err := l.Stats(c.filter())
	switch {
	case err != nil:
		return fmt.Errorf("read the ledger: %w", err)
	case c.JSON:
		return app.out.JSON(s)
	case s.Calls == 0:
		app.noCalls(l, c.filter())
		return nil
	}
	app.out.Printf("%s in %s, %s to %s\n%d denied, %d warned, %d failed\n", text.Count(s.Calls, "call"), text.Count(s.Sessions, "session"),
		s.First.Local().Format(time.DateOnly), s.Last.Local().Format(time.DateOnly), s.Denied, s.Warned, s.Failed)
	app.out.counts("tool", s.ByType)
	app.out.counts("agent", s.ByAgent)
	app.out.counts("model", s.ByModel)
	return nil
}

func (p *printer) counts(title string, counts map[string]int) {
	p.Printf("\nby %s\n", title)
	mostFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(counts), mostFirst) {
		p.Printf("%9d  %s\n", counts[name], text.Line(name))
	}
}
