package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-receipts/claims/extract"
	"git-receipts/internal/diag"
	"git-receipts/internal/text"
	"git-receipts/internal/transcript"
)

// Stop is an agent about to end its turn.
type Stop struct {
	// Message is the final message. If empty, it is read from the transcript.
	Message string
	// Transcript is a file, or "". Without one that can be read, the evidence
	// comes from the session's lines in the ledger.
	Transcript          string
	Dir, Agent, Session string
	// Blocked is set when this turn was sent back already, or cannot be.
	Blocked bool
}

// Outcome is the answer to a [Stop]. The zero Outcome is silence.
type Outcome struct {
	Results []Result
	Block   bool
	Reason  string // for the agent, when Block is set
	Summary string // for the user
}

// AtStop checks and logs the claims in an agent's final message, and says
// whether to send the agent back. It never fails: what goes wrong leaves a claim
// unverified. With no claim it starts no process and reads no tool call.
func AtStop(ctx context.Context, stop Stop) Outcome {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	message := stop.message(ctx)
	if len(message) > extract.MaxMessage {
		return Outcome{}
	}
	found := extract.Find(message)
	if len(found) == 0 {
		return Outcome{}
	}
	w, err := newWorld(ctx, Request{Message: message, Dir: stop.Dir, Transcript: stop.Transcript}, stop.Session, found)
	if err != nil {
		diag.Log().Debug().Err(err).Msg("claims: transcript not used")
	}
	results := slices.DeleteFunc(w.verifyAll(ctx, found), func(r Result) bool { return r.skipped })
	if len(results) == 0 {
		return Outcome{}
	}
	if err := DefaultLog().add(stop, results, time.Now()); err != nil {
		diag.Log().Debug().Err(err).Msg("claims: not logged")
	}

	outcome := Outcome{Results: results, Summary: "git-receipts: " + Tally(results) + list(results)}
	if grounds := grounds(results, w.session.ReadOnly()); len(grounds) > 0 && !stop.Blocked {
		outcome.Block, outcome.Reason = true, reason(grounds)
	}
	return outcome
}

func (s Stop) message(ctx context.Context) string {
	if s.Message != "" || s.Transcript == "" {
		return s.Message
	}
	message, err := transcript.AwaitMessage(ctx, s.Transcript)
	if err != nil {
		diag.Log().Debug().Err(err).Msg("claims: no final message")
	}
	return message
}

// grounds returns the results that send an agent back. A session that only read
// does not answer for the state of the code, which is someone else's work.
func grounds(results []Result, readOnly bool) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(r Result) bool {
		aboutTheCode := r.Kind == extract.Tests || r.Kind == extract.Check
		return r.Verdict != False && !r.unproven || readOnly && aboutTheCode
	})
}

func reason(grounds []Result) string {
	if slices.ContainsFunc(grounds, func(r Result) bool { return r.Verdict == False }) {
		return "git-receipts checked your last message, and the evidence contradicts it:" + list(grounds) +
			"\nEither finish the work, if it was asked for, or correct your message to say what really happened."
	}
	return "git-receipts found nothing that shows the tests passing on the current content:" + list(grounds) +
		"\nRun them, or say in your message that they have not been run on this content."
}

// list words the worst results, one a line.
func list(results []Result) string {
	const most = 20
	var b strings.Builder
	shown := 0
	for _, verdict := range []Verdict{False, Unverified, Verified} {
		for _, r := range results {
			if r.Verdict == verdict && shown < most {
				fmt.Fprintf(&b, "\n- %s: %s: %s", r.Verdict, r.Subject(), r.Evidence)
				shown++
			}
		}
	}
	if rest := len(results) - shown; rest > 0 {
		fmt.Fprintf(&b, "\n- and %d more", rest)
	}
	return b.String()
}

// Tally counts results in a few words: "3 claims checked: 2 verified, 1 false".
func Tally(results []Result) string {
	counts := map[Verdict]int{}
	for _, r := range results {
		counts[r.Verdict]++
	}
	var parts []string
	for _, verdict := range []Verdict{Verified, Unverified, False} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdict))
		}
	}
	return text.Count(len(results), "claim") + " checked: " + strings.Join(parts, ", ")
}
