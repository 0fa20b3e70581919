package claims

import (
	"fmt"
	"slices"

	"git-receipts/claims/internal/session"
	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/text"
)

// workingVerdict asks whether the working content is verified. It opens the
// project for itself, as a verifier may outlive the deadline and its caller.
func workingVerdict(root string) (checks.Verdict, error) {
	project, err := checks.Open(root)
	if err != nil {
		return checks.Verdict{}, err
	}
	defer project.Close()
	return project.Working()
}

// bearing is how a configured check relates to a suite.
type bearing int

const (
	unrelated bearing = iota
	perhaps           // nothing says what the check is, so it may be the tests
	partly            // it runs the suite among others, which may be what failed
	wholly
)

func (r *repo) bearing(check config.Check, suite session.Suite) bearing {
	named, run := session.Named(check.Name), session.SuitesOf(check.Run, r.Root)
	switch {
	case named == suite, named == "" && slices.Equal(run, []session.Suite{suite}):
		return wholly
	case slices.Contains(run, suite):
		return partly
	case suite == session.Tests && named == "" && len(run) == 0:
		return perhaps
	}
	return unrelated
}

// byReceipts judges a suite by the checks that run it, and also names any other
// required check that has not passed. covered is false if none runs it.
func (r *repo) byReceipts(suite session.Suite) (f finding, covered bool) {
	verdict, err := r.verdict()
	if err != nil {
		return unverified("the receipts cannot be read: %v", err), true
	}
	bearings := make([]bearing, len(verdict.Results))
	closest := unrelated
	for i, result := range verdict.Results {
		bearings[i] = r.bearing(result.Check, suite)
		closest = max(closest, bearings[i])
	}
	if closest == unrelated {
		return finding{}, false
	}
	var findings []finding
	var others []string
	for i, result := range verdict.Results {
		switch {
		case bearings[i] != unrelated:
			// A check that only may hold the failure answers for the tests if no other does.
			findings = append(findings, judgeResult(result, bearings[i] == wholly || suite == session.Tests && bearings[i] == closest))
		case result.State != checks.Passed:
			others = append(others, fmt.Sprintf("%q (%s)", result.Check.Name, result.State))
		}
	}
	f = worst(findings)
	if len(others) > 0 {
		f.evidence += "; also required: " + text.List(others, 5)
	}
	if f.verdict != Verified {
		f.evidence += "; run: git receipts run"
	}
	return f, true
}

func judgeResult(result checks.Result, failureDecides bool) finding {
	switch name := result.Check.Name; {
	case result.State == checks.Passed:
		return verified("check %q passed on this content (receipt %s)", name, result.Receipt.Short())
	case result.State == checks.Failed && failureDecides:
		return contradicted("check %q %s", name, result.Reason)
	default:
		return unproven("check %q: %s", name, result.Reason)
	}
}
