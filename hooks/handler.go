package hooks

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"git-receipts/claims"
	"git-receipts/hooks/gate"
	"git-receipts/hooks/scope"
	"git-receipts/internal/checks"
	"git-receipts/internal/files"
	"git-receipts/internal/ledger"
	"git-receipts/internal/shell"
	"git-receipts/notes"
)

// patience bounds each slow step. An agent that tires of a hook runs the call
// unjudged, and the least patient waits 30 seconds.
const patience = 20 * time.Second

// handler answers one event, whichever agent it came from.
type handler struct {
	*event
	warn func(error) // takes nil too
}

func (h handler) handle() answer {
	switch h.moment {
	case sessionStart:
		files.RemoveStale(sessionDir()) // no hook will come back for those
		return h.once(h.briefing())
	case beforeTool:
		return h.beforeTool()
	case afterTool:
		h.afterTool()
		return h.unsentReminder()
	case said:
		h.warn(h.keepMessage())
	case stop:
		if !h.mayBlock {
			h.endTurn()
		}
		return h.once(h.checkClaims())
	}
	return answer{}
}

// try runs a step that the agent can do without.
func (h handler) try(what string, step func() error) {
	if _, err := guarded(patience, func() (struct{}, error) { return struct{}{}, step() }); err != nil {
		h.warn(fmt.Errorf("%s: %w", what, err))
	}
}

func (h handler) beforeTool() answer {
	if h.tool.kind == "" {
		h.record(answer{})
		return answer{}
	}
	h.fileSpooled()
	verdict := h.safely(h.judge)
	h.record(verdict)
	if verdict.refusal == "" && h.tool.kind == ledger.Shell && !h.tool.background && !h.remote {
		h.try("watch the check", h.beginReceipt)
	}
	return verdict
}

// safely gives judge's answer. If there is none, what may publish is denied and
// everything else runs.
func (h handler) safely(judge func() answer) answer {
	verdict, err := guarded(patience, func() (answer, error) { return judge(), nil })
	if err == nil {
		return verdict
	}
	h.warn(fmt.Errorf("judge the call: %w", err))
	if gate.MayPublish(h.tool.command) {
		return unjudged(err)
	}
	return answer{}
}

// fileSpooled files the receipts that `git receipts run` left from a sandbox.
func (h handler) fileSpooled() { h.try("file a receipt", checks.FileSpooled) }

// judge puts a call before the publish gate and the scope gate.
func (h handler) judge() answer {
	for _, path := range h.tool.paths {
		if denial := gate.Edit(path, h.dir()); denial != nil && !h.remote {
			return answer{refusal: denial.String()}
		}
	}
	if h.tool.kind != ledger.Shell {
		return answer{}
	}
	commands, denial := h.judgeLine()
	var refusals []string
	var a answer
	if violation := scope.Check(commands); violation != nil && violation.Block {
		refusals = append(refusals, violation.String())
	} else if violation != nil {
		a.notice = violation.String()
	}
	if denial != nil && !h.remote {
		refusals = append(refusals, denial.String())
	}
	a.refusal = strings.Join(refusals, "\n")
	return a
}

// unjudged denies a command that may publish and could not be judged.
func unjudged(cause error) answer {
	return answer{refusal: fmt.Sprintf("%sthis command may publish, and could not be judged (%v). Run `git receipts push` on its own.", prefix, cause)}
}

// record writes the call's ledger line, with the answer that it gets.
func (h handler) record(a answer) {
	call := ledger.Call{
		Report: h.report(), Session: h.session, Model: h.model, Agent: h.agent,
		Type: h.tool.name, Kind: h.tool.kind, Target: h.tool.target, Workspace: *cmp.Or(h.tool.workspace, new(h.dir())),
		Reason: strings.TrimPrefix(cmp.Or(a.refusal, a.notice), prefix),
	}
	switch {
	case a.refusal != "":
		call.Decision = ledger.Denied
	case a.notice != "":
		call.Decision = ledger.Warned
	}
	if _, err := ledger.Default().Append(call); err != nil {
		h.warn(fmt.Errorf("the call is not in the ledger: %w", err))
	}
}

// beginReceipt notes the content, if the call is exactly one of the checks.
func (h handler) beginReceipt() error {
	command, dir, ok := shell.Lone(h.tool.command, h.dir())
	if !ok {
		return nil
	}
	return checks.Begin(checks.Call{
		Key: h.receiptKey(), Command: command, Dir: dir,
		Who: notes.Who{Agent: h.agent, Session: h.session, Model: h.model},
	})
}

func (h handler) afterTool() {
	r := h.result
	if h.tool.background {
		r = result{}
	}
	if _, err := ledger.Default().Finish(ledger.Outcome{Report: h.report(), Session: h.session, Exit: r.exit, Failed: r.failed}); err != nil {
		h.warn(fmt.Errorf("the outcome is not in the ledger: %w", err))
	}
	if h.tool.kind != ledger.Shell {
		return
	}
	if h.remote {
		r.exit = nil
	}
	h.try("record the check", func() error { return checks.End(h.receiptKey(), r.exit, r.output) })
	h.fileSpooled()
}

// checkClaims holds the agent's last message against the world.
func (h handler) checkClaims() answer {
	message := cmp.Or(h.message, h.takeMessage())
	if h.remote || message == "" && h.transcript == "" {
		return answer{}
	}
	if message == "" {
		awaitTranscript(h.transcript)
	}
	h.fileSpooled()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	outcome, err := guarded(patience+5*time.Second, func() (claims.Outcome, error) {
		return claims.AtStop(ctx, claims.Stop{
			Message: message, Transcript: h.transcript, Dir: h.dir(), Agent: h.agent, Session: h.session, Blocked: !h.mayBlock,
		}), nil
	})
	h.warn(err)
	a := answer{notice: outcome.Summary}
	if outcome.Block {
		a.refusal = outcome.Reason
	}
	return a
}
