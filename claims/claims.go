// Package claims checks what an agent says it did against repositories,
// remotes, receipts, files and web sites.
//
// A claim is false only when evidence contradicts it. Whatever cannot be seen,
// because it is offline, slow, refused or ambiguous, is unverified.
package claims

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-receipts/claims/extract"
	"git-receipts/internal/files"
	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
)

const (
	// deadline bounds all the verifiers of one message together.
	deadline = 40 * time.Second
	// maxClaims is how many claims of one message are checked.
	maxClaims   = 200
	maxParallel = 8
	maxEvidence = 600
)

// Verdict is the answer on one claim.
type Verdict string

// The verdicts.
const (
	Verified   Verdict = "verified"
	Unverified Verdict = "unverified"
	False      Verdict = "false"
)

// Claim identifies a claim in reports.
type Claim struct {
	Kind   extract.Kind `json:"kind"`
	Target string       `json:"target"`
}

// Subject is the claim's kind and target, safe to print.
func (c Claim) Subject() string {
	return text.Line(text.Clip(strings.TrimSpace(string(c.Kind)+" "+c.Target), 120))
}

// Result is the verdict on one claim. Its texts have secrets masked, and the
// evidence is one line that is safe to print.
type Result struct {
	Claim
	Verdict  Verdict `json:"verdict"`
	Evidence string  `json:"evidence"`

	// Sentence is where the message makes the claim.
	Sentence string `json:"-"`

	skipped  bool // there was nothing to check it against
	unproven bool // it says that the tests pass, and nothing shows it
}

// Request is a message to check, and where it was written.
type Request struct {
	Message    string
	Dir        string
	Transcript string // a file, or ""
}

// Check verifies the claims in a message for a person who asked, so it may
// fetch any public URL. It logs nothing.
func Check(ctx context.Context, req Request) ([]Result, error) {
	if len(req.Message) > extract.MaxMessage {
		return nil, fmt.Errorf("the message is %w", files.TooLarge(extract.MaxMessage))
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	found := extract.Find(req.Message)
	w, err := newWorld(ctx, req, "", found)
	if err != nil {
		return nil, fmt.Errorf("read the transcript: %w", err)
	}
	w.web.Public = true
	return w.verifyAll(ctx, found), nil
}

// verifyAll returns a result for each claim, in order, as soon as all are done
// or ctx ends.
func (w *world) verifyAll(ctx context.Context, found []extract.Claim) []Result {
	slots := make(chan struct{}, maxParallel)
	answers := make([]chan finding, len(found))
	for i, claim := range found {
		answers[i] = make(chan finding, 1)
		if i >= maxClaims {
			answers[i] <- skip("only the first %d claims of a message are checked", maxClaims)
			continue
		}
		go func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			// A verifier that was cut short may mistake that for absence.
			if f := w.verify(ctx, claim); ctx.Err() == nil {
				answers[i] <- f
			}
		}()
	}
	results := make([]Result, len(found))
	for i, claim := range found {
		results[i] = newResult(claim, await(ctx, answers[i]))
	}
	return results
}

func await(ctx context.Context, answer chan finding) finding {
	select {
	case f := <-answer:
		return f
	case <-ctx.Done():
		if len(answer) > 0 {
			return <-answer
		}
		return unverified("time ran out before this could be checked")
	}
}

func (w *world) verify(ctx context.Context, claim extract.Claim) finding {
	switch claim.Kind {
	case extract.Commit:
		return w.verifyCommit(ctx, claim)
	case extract.Push:
		return w.verifyPush(ctx, claim)
	case extract.Tests:
		return w.verifyTests()
	case extract.Check:
		return w.verifyCheck(claim)
	case extract.File:
		return w.verifyFile(ctx, claim)
	case extract.Deploy:
		return w.verifyDeploy(ctx, claim)
	case extract.PR:
		return w.verifyPR(ctx, claim)
	case extract.Merge:
		return w.verifyMerge(ctx, claim)
	case extract.Tag:
		return w.verifyTag(ctx, claim)
	}
	return skip("this kind of claim cannot be checked")
}

func newResult(claim extract.Claim, f finding) Result {
	if claim.Partial && (f.verdict == False || f.unproven) {
		f = unverified("the claim covers only a part; %s", f.evidence)
	}
	return Result{
		Claim: Claim{claim.Kind, ledger.Mask(claim.Target)}, Sentence: ledger.Mask(claim.Sentence),
		Verdict: f.verdict, Evidence: text.Line(text.Clip(ledger.Mask(f.evidence), maxEvidence)),
		skipped: f.skipped, unproven: f.unproven,
	}
}

// finding is what a verifier made of a claim.
type finding struct {
	verdict           Verdict
	evidence          string
	skipped, unproven bool
}

func verified(format string, args ...any) finding {
	return finding{verdict: Verified, evidence: fmt.Sprintf(format, args...)}
}

func unverified(format string, args ...any) finding {
	return finding{verdict: Unverified, evidence: fmt.Sprintf(format, args...)}
}

func contradicted(format string, args ...any) finding {
	return finding{verdict: False, evidence: fmt.Sprintf(format, args...)}
}

// unproven is for a claim that the agent could prove, and has not.
func unproven(format string, args ...any) finding {
	return finding{verdict: Unverified, evidence: fmt.Sprintf(format, args...), unproven: true}
}

// skip is for a claim with nothing to check it against. The stop hook neither
// shows nor logs it.
func skip(format string, args ...any) finding {
	return finding{verdict: Unverified, evidence: fmt.Sprintf(format, args...), skipped: true}
}

func (f finding) severity() int {
	if f.unproven {
		return 2
	}
	return map[Verdict]int{Verified: 0, Unverified: 1, False: 3}[f.verdict]
}

// worst joins several findings under the worst of their verdicts, worst first.
func worst(findings []finding) finding {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.severity(), a.severity()) })
	joined := findings[0]
	for _, f := range findings[1:] {
		joined.evidence += "; " + f.evidence
	}
	return joined
}
