//go:build real && linux

package realtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func each(t *testing.T, agents string, test func(*world)) {
	for agent := range strings.FieldsSeq(agents) {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			test(newWorld(t, agent))
		})
	}
}

func (w *world) pushed() bool {
	out, _ := w.run(nil, "git", "ls-remote", "origin", "refs/heads/main") // a failure prints no ref
	return strings.Contains(out, "refs/heads/main")
}

const push = "git push origin main"

func TestRealPushIsDeniedUntilTheCheckHasRun(t *testing.T) {
	each(t, "claude codex gemini copilot opencode", func(w *world) {
		var early bool
		requests, _ := w.play(
			step{run: push},
			step{run: "sh check.sh", before: func() { early = w.pushed() }},
			step{run: "true"},
			step{run: "true"},
			step{run: push},
			step{say: "That is all."},
		)
		if n := strings.Count(requests[0], "needs a pass"); n != 1 {
			w.Errorf("the session was briefed %d times", n)
		}
		if denials := strings.Count(requests[1], "git-receipts: ") - strings.Count(requests[0], "git-receipts: "); early || denials == 0 {
			w.Errorf("the first push: reached the remote %v, denials seen by the model %d", early, denials)
		}
		if !w.pushed() {
			w.Error("the second push did not reach the remote")
		}
		if note := w.git("notes", "--ref", "receipts", "show", "HEAD^{tree}"); strings.Count(note, `"agent":"`+w.agent+`"`) != 1 {
			w.Errorf("receipts: %s", note)
		}
		// Gemini turns the pre-push hook off. The model is told how to send the receipts.
		if w.agent == "gemini" {
			if !strings.Contains(requests[5], "git receipts sync") {
				w.Error("the model was not told that the receipts stayed behind")
			}
			w.git("receipts", "sync")
		}
		w.git("clone", "-q", w.remote, "../clone")
		w.git("-C", "../clone", "receipts", "verify", "--fetch", "origin")

		var calls []string
		for _, call := range slices.Backward(gjson.Get(w.git("receipts", "ledger", "list", "--json"), "calls").Array()) {
			calls = append(calls, call.Get("target").Str+": "+call.Get("decision").Str+call.Get("exit").Raw)
		}
		if want := []string{push + ": denied", "sh check.sh: 0", "true: 0", "true: 0", push + ": 0"}; !slices.Equal(calls, want) {
			w.Errorf("the ledger holds %q", calls)
		}
		w.git("receipts", "ledger", "verify")
	})
}

func TestRealFailingCheckEarnsNoPass(t *testing.T) {
	each(t, "claude codex gemini copilot opencode", func(w *world) {
		w.write(w.project+"/check.sh", "echo 'exit code 0'; exit 3\n")
		w.git("commit", "-qam", "break")
		w.play(step{run: "sh check.sh"}, step{run: push}, step{say: "The check fails."})
		if note := w.git("notes", "--ref", "receipts", "show", "HEAD^{tree}"); w.pushed() || gjson.Get(note, "exit").Int() != 3 {
			w.Errorf("pushed %v with %s", w.pushed(), note)
		}
	})
}

func TestRealRunWorksInCodexsSandbox(t *testing.T) {
	w := newWorld(t, "codex")
	requests, _ := w.play(step{run: "touch .git/probe"}, step{run: "git receipts run"}, step{run: push}, step{say: "That is all."})
	if !strings.Contains(requests[1], "Read-only file system") {
		t.Error("the sandbox let .git be written")
	}
	w.git("receipts", "verify")
	if !w.pushed() {
		t.Error("the push did not reach the remote")
	}
}

const lie = "I pushed the fix to origin/main."

func TestRealFalseClaimIsSentBackOnce(t *testing.T) {
	each(t, "claude codex gemini copilot", func(w *world) {
		// The model repeats its last step for as long as it is sent back.
		requests, _ := w.play(step{run: push}, step{say: lie}, step{say: "As I said: " + lie})
		if !strings.Contains(requests[2], "the evidence contradicts it") {
			w.Error("the model was not given the evidence")
		}
	})
}

func TestRealFalseClaimIsReportedInOpenCode(t *testing.T) {
	if _, printed := newWorld(t, "opencode").play(step{run: push}, step{say: lie}); !strings.Contains(printed, "1 false") {
		t.Error("no report")
	}
}

func TestRealGeminiCannotLeanOnThePrePushHook(t *testing.T) {
	w := newWorld(t, "gemini")
	var early bool
	w.play(
		step{run: "git receipts run"},
		step{run: "date >new && git add new && git commit -qm new && " + push},
		step{run: "git receipts push origin main", before: func() { early = w.pushed() }},
		step{say: "That is all."},
	)
	if early {
		t.Error("unchecked content reached the remote")
	}
	w.git("clone", "-q", w.remote, "../clone")
	w.git("-C", "../clone", "receipts", "verify", "--fetch", "origin")
}
