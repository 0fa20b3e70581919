package session

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"git-receipts/claims/extract"
	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
)

// outputKept is how many bytes are kept from the end of a run's output.
const outputKept = 4000

// Run is one run of a suite by the agent.
type Run struct {
	Moment
	Dir    string
	Status Status
	// Detail says what shows a failure: the exit code, or a few words of output.
	Detail string
	// Empty is set when the runner found no tests. The status is then unknown.
	Empty bool

	// These are read only if this turns out to be the last run.
	command string
	output  string // its end
}

// LastRun returns the session's latest run of a suite.
func (s *Session) LastRun(suite Suite) (Run, bool) {
	run, ok := s.runs[suite]
	if suite == Tests {
		run = run.settled()
	}
	return run, ok
}

// LastFullRun returns the latest run of the tests that picked out no part of
// them, or the zero Run.
func (s *Session) LastFullRun() Run { return s.fullRun.settled() }

// settled returns a run of tests with the status that its output shows.
func (r Run) settled() Run {
	switch {
	case len(r.output) < outputKept && ranNothing(r.output):
		r.Status, r.Detail, r.Empty = Unknown, "", true
	case r.Status != Failed:
		r.Status, r.Detail = readTestOutput(r.output, r.Status)
	}
	return r
}

// Command returns the start of the run's command, with secrets masked.
func (r Run) Command() string { return text.Clip(ledger.Mask(r.command), 80) }

func (s *Session) addRun(l line, i int, suites []Suite) {
	c := l.commands[i]
	shared := Run{
		Moment: s.now(), Dir: excerpt(c.Dir), Status: l.status(i),
		command: excerpt(strings.Join(c.Args, " ")),
		output:  strings.Clone(l.Output[max(0, len(l.Output)-outputKept):]),
	}
	for _, suite := range suites {
		run := shared
		switch {
		case run.Status == Failed && len(suites) > 1 && (len(Suites(c)) != 1 || Suites(c)[0] != suite):
			run.Status = Unknown // any of its parts may be what failed
		case run.Status == Failed:
			run.Detail = fmt.Sprintf("exit %d", *l.Exit)
		}
		if last, ok := s.runs[suite]; !ok || run.After(last.Moment) {
			s.runs[suite] = run
		}
		if suite == Tests && run.After(s.fullRun.Moment) && !extract.RunsPart(run.command) {
			s.fullRun = run
		}
	}
}

// testSigns are the phrases with which test runners report.
type testSigns struct {
	colour, failure, trouble, pass, none, some *regexp.Regexp
}

var signs = sync.OnceValue(func() testSigns {
	return testSigns{
		colour: regexp.MustCompile(`\x1b\[[0-9;]*m`),
		failure: regexp.MustCompile(`\b([1-9]\d* (?:tests? )?(?:failed|failing|failures?))(?:$|[,;.)]| [(|=]| in \d)` +
			`|\b([1-9]\d* errors?) in [\d.]+s|^(?:--- |test result: |BUILD )?(FAIL(?:ED|URE)?)\b|^[#ℹ] (fail [1-9]\d*)` +
			`|\b((?:Failures|Failed): +[1-9]\d*)`),
		trouble: regexp.MustCompile(`\b(AssertionError|Traceback|[1-9]\d* errors?)\b`),
		pass:    regexp.MustCompile(`\b[1-9]\d* (?:tests? )?(?:passed|passing)\b|\b0 failures\b|^(?:ok|OK|PASS)\b|^[#ℹ] fail 0|BUILD SUCCESS`),
		none: regexp.MustCompile(`(?i)\bno tests? (?:files|ran|found|to run|executed|were found|is available)\b` +
			`|\b(?:collected|ran|running|executed|tests run:|[#] tests) 0\b|^(?:ℹ tests 0|0 (?:passing|examples|tests|runs|specs))\b|^1\.\.0$`),
		some: regexp.MustCompile(`(?i)\b[1-9]\d* (?:tests?|passed|passing|examples?|runs|specs?)\b|\b(?:tests run:|passed:) +[1-9]|^ok\s`),
	}
})

// readTestOutput settles a test run's status from the end of its output, since
// a pipe or a careless script hides the exit code. Tests log errors on purpose,
// so a stack trace counts only if no pass is reported, and in a run that exited
// 0 a later pass outweighs any sign of failure.
func readTestOutput(output string, byExit Status) (status Status, detail string) {
	signs := signs()
	status = byExit
	var passed, failed bool // whether a summary has said so
	for line := range strings.Lines(signs.colour.ReplaceAllString(output, "")) {
		line = strings.TrimSpace(line)
		failure, trouble := firstGroup(signs.failure, line), firstGroup(signs.trouble, line)
		switch {
		case strings.IndexAny(line, "✓✔") == 0: // the title of a passing test can say anything
		case failure != "":
			status, detail, failed = Failed, failure, true
		case signs.pass.MatchString(line) && (!failed || byExit == Passed):
			status, detail, passed = Passed, "", true
		case trouble != "" && !passed && !failed:
			status, detail = Failed, trouble
		}
	}
	if detail != "" {
		detail = fmt.Sprintf("it printed %q", detail)
	}
	return status, detail
}

// ranNothing says whether a runner reported that it found no tests, and no
// package beside it reported a test or a failure.
func ranNothing(output string) bool {
	signs := signs()
	none := false
	for line := range strings.Lines(signs.colour.ReplaceAllString(output, "")) {
		switch line = strings.TrimSpace(line); {
		case signs.failure.MatchString(line):
			return false
		case signs.none.MatchString(line):
			none = true
		case signs.some.MatchString(line):
			return false
		}
	}
	return none
}

// firstGroup returns the first group that took part in a match, or "".
func firstGroup(pattern *regexp.Regexp, s string) string {
	for i, group := range pattern.FindStringSubmatch(s) {
		if i > 0 && group != "" {
			return group
		}
	}
	return ""
}
