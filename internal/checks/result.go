package checks

import (
	"fmt"
	"slices"
	"time"

	"git-receipts/internal/config"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// State is where one check stands on some content.
type State string

// The states. Only Passed verifies.
const (
	Passed    State = "passed"
	Failed    State = "failed"
	Missing   State = "missing"
	Expired   State = "expired"
	Untrusted State = "untrusted"
)

// Result is one check's part of a verdict.
type Result struct {
	Check    config.Check
	State    State
	Reason   string         // why it has not passed; safe to print
	Receipt  *notes.Receipt // the record that decides it, if any
	Flaky    bool           // it passed after failing on the same content
	Platform string         // the required platform that it lacks a pass from, if that is why

	rules     *rules
	rule      *rule
	key       string
	uncovered bool // the work tree holds what no tree ID can
	evidence  *evidence
}

// judge is the one function that says whether a check has passed on a tree.
// This platform's standing result decides if there is one. Otherwise any
// other's pass does, provided that none has failed.
func (p *Project) judge(r *rules, c *rule, root string) (result Result, err error) {
	result = Result{Check: c.Check, rules: r, rule: c}
	if result.key, err = c.key(p.trees, root); err != nil {
		return result, err
	}
	if result.evidence, err = p.gather(r, c, result.key); err != nil {
		return result, err
	}
	result.decide(Platform)
	if result.State != Passed && result.State != Failed {
		result.decide("")
	}
	return result, nil
}

// standing returns what stands from a platform, or from any for "".
func (r *Result) standing(platform string) []*notes.Receipt {
	return slices.DeleteFunc(notes.Standing(r.evidence.counted), func(record *notes.Receipt) bool {
		return platform != "" && record.Platform != platform
	})
}

func (r *Result) decide(platform string) {
	standing := r.standing(platform)
	failure := slices.IndexFunc(standing, func(record *notes.Receipt) bool { return record.Outcome == notes.Failed })
	fresh := slices.IndexFunc(standing, r.rule.fresh)
	switch {
	case failure >= 0:
		r.State, r.Receipt = Failed, standing[failure]
		r.Reason = fmt.Sprintf("failed with exit code %d on %s (receipt %s)", *r.Receipt.Exit, text.Line(r.Receipt.Platform), r.Receipt.Short())
	case fresh >= 0:
		r.State, r.Receipt, r.Reason = Passed, standing[fresh], ""
	case len(standing) > 0:
		r.State, r.Receipt = Expired, standing[0]
		r.Reason = fmt.Sprintf("its pass has expired: it ran %s, and max_age is %s", text.Ago(r.Receipt.Time), text.Duration(r.Check.MaxAge))
	case len(r.evidence.objections) > 0:
		r.State, r.Receipt, r.Reason = Untrusted, nil, r.evidence.objections[0]
	default:
		r.State, r.Receipt, r.Reason = Missing, nil, r.evidence.whyMissing()
	}
	r.Flaky = r.State == Passed && slices.ContainsFunc(notes.Unrevoked(r.evidence.counted), func(record *notes.Receipt) bool {
		return record.Outcome == notes.Failed && record.Platform == r.Receipt.Platform
	})
}

func (r *Result) requirePlatforms() {
	for _, platform := range r.Check.Platforms {
		if r.State != Passed {
			break
		}
		there := *r
		there.decide(platform)
		if there.State != Passed {
			*r = there
			r.Platform = platform
			if r.State == Missing {
				r.Reason = "has no pass from " + text.Line(platform) + ", which platforms requires"
			}
		}
	}
}

// clockSkew is how far ahead of this clock a receipt with a max_age may be dated.
const clockSkew = 24 * time.Hour

func (c *rule) fresh(record *notes.Receipt) bool {
	age := time.Since(record.Time)
	return c.MaxAge == 0 || (age <= c.MaxAge && age > -clockSkew)
}

func (e *evidence) whyMissing() string {
	switch {
	case len(e.counted) > 0 && e.counted[0].Outcome == notes.Changed:
		return "has no result: files changed during its last run"
	case len(e.counted) > 0 && e.counted[0].Outcome == notes.Unknown:
		return "has no result: the outcome of its last run is unknown"
	case len(e.counted) > 0:
		return "its result was revoked"
	case len(e.unread) > 0:
		return "has no receipt that counts: " + e.unread[0].Error()
	case e.redefined:
		return "never ran as it is now defined: it passed here only with another command or other settings"
	}
	return "never ran on this content"
}
