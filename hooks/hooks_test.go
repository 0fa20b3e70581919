package hooks

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"git-receipts/hooks/setup"
	"git-receipts/internal/gittest"
	"git-receipts/internal/ledger"
)

// testdata is embedded because some tests leave this directory.
//
//go:embed testdata
var testdata embed.FS

var codexTranscript, _ = filepath.Abs("testdata/codex/transcript.jsonl")

func TestMain(m *testing.M) { gittest.Main(m) }

// payload returns a sample, with pairs of old and new text replaced.
func payload(t testing.TB, agent, name string, replacements ...string) string {
	t.Helper()
	data, err := testdata.ReadFile("testdata/" + agent + "/" + name + ".json")
	gittest.Must(t, err)
	sample := string(data)
	if agent == "codex" && strings.HasPrefix(name, "post") {
		sample = strings.Replace(sample, gjson.Get(sample, "transcript_path").Str, codexTranscript, 1)
	}
	return strings.NewReplacer(replacements...).Replace(sample)
}

func fire(agent, payload string) (stdout, stderr string) {
	var out, errs strings.Builder
	Run(agent, strings.NewReader(payload), &out, &errs)
	return strings.TrimSpace(out.String()), errs.String()
}

// passes reports whether output lets an agent go on.
func passes(output string) bool { return output == "" || output == "{}" }

// isolate gives the test a ledger and a data folder of its own.
func isolate(t testing.TB) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("RECEIPTS_LEDGER", "")
}

// logged lists the ledger's calls, oldest first, as "TARGET DECISION".
func logged(t *testing.T) string {
	var calls string
	for call, err := range ledger.Default().Calls(ledger.Filter{}) {
		gittest.Must(t, err)
		calls = strings.TrimSpace(call.Target+" "+string(call.Decision)) + "; " + calls
	}
	return strings.TrimSuffix(calls, "; ")
}

// project is a repository whose check has not run.
func project(t *testing.T) *gittest.Repo {
	isolate(t)
	r := gittest.New(t)
	r.Write(".receipts.toml", "[checks.test]\nrun = \"echo ok\"\n")
	r.Commit("first")
	r.Bare()
	return r
}

const sampleDir = "/home/user/project"

func TestExitCodesAreTakenOnlyWhereProven(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"pass": "0", "pass-misleading-output": "0", "exit1": "1", "exit3": "3", "grep-exit1": "1", "cd": "0",
		"claude grep-exit1": "none", "claude in-subagent": "0", "gemini pass-misleading-output": "none",
		"codex background": "4", "codex sandbox-git-read-only": "0", // as its ID has in the sample transcript
	}
	for _, agent := range setup.Agents() {
		samples, err := filepath.Glob("testdata/" + agent + "/*post-*.json")
		gittest.Must(t, err)
		for _, sample := range samples {
			name := strings.TrimSuffix(filepath.Base(sample), ".json")
			_, kind, _ := strings.Cut(name, "post-")
			a, _ := adapterFor(agent)
			e, got := a.parse(gjson.Parse(payload(t, agent, name))), "none"
			if e.result.exit != nil {
				got = fmt.Sprint(*e.result.exit)
			}
			expected := "none"
			for _, key := range []string{kind, agent + " " + kind} {
				if code, ok := want[key]; ok {
					expected = code
				}
			}
			if e.moment != afterTool || got != expected {
				t.Errorf("%s: moment %d, exit %s, want %s", sample, e.moment, got, expected)
			}
		}
	}
}

func TestEachAgentIsGatedInItsDialect(t *testing.T) {
	for agent, denial := range map[string]string{
		"claude": "hookSpecificOutput.permissionDecision=deny", "codex": "hookSpecificOutput.permissionDecision=deny",
		"copilot": "permissionDecision=deny", "cursor": "permission=deny",
		"gemini": "decision=block", "opencode": "decision=block", "hermes": "decision=block", "gptme": "decision=block",
	} {
		t.Run(agent, func(t *testing.T) {
			r := project(t)
			t.Chdir(r.Dir) // OpenCode's samples name no directory
			send := func(name string, replacements ...string) string {
				stdout, stderr := fire(agent, strings.ReplaceAll(payload(t, agent, name, replacements...), sampleDir, r.Dir))
				if stderr != "" {
					t.Errorf("%s: %s", name, stderr)
				}
				return stdout
			}
			member, value, _ := strings.Cut(denial, "=")
			refuses := func(answer string) bool { return gjson.Get(answer, member).Str == value }
			push := []string{"echo ok", "git push origin main"}

			if got := send("session-start"); !strings.Contains(got, "test (`echo ok`)") || !passes(send("session-start")) {
				t.Errorf("briefing, wanted once: %s", got)
			}
			if got := send("pre-shell", push...); !refuses(got) || !strings.Contains(got, "git receipts") {
				t.Errorf("unchecked push: %s", got)
			}
			if got := send("pre-write", "a.txt", ".receipts.toml", "Add File", "Update File"); !refuses(got) {
				t.Errorf("edit of the checks: %s", got)
			}
			for i, got := range []string{send("pre-shell"), send("pre-shell"), send("post-pass"), send("post-pass"), send("pre-shell", push...)} {
				if !passes(got) {
					t.Errorf("step %d: %s", i, got)
				}
			}
			if note := r.Git("notes", "--ref", "receipts", "show", "HEAD^{tree}"); strings.Contains(note, "\n") || !strings.Contains(note, `"agent":"`+agent+`"`) {
				t.Errorf("receipts: %s", note)
			}
			if got := strings.ReplaceAll(logged(t), r.Dir+"/", ""); got != "git push origin main denied; .receipts.toml denied; echo ok; git push origin main" {
				t.Errorf("ledger: %s", got)
			}
		})
	}
}

func TestOtherAgentsRunningClaudesEntries(t *testing.T) {
	r := project(t)
	push := []string{sampleDir, r.Dir, "echo ok", "git push origin main", "exit 3", "git push origin main", "fa0ed328-5db2-493d-9025-5b640ea0ba51", "s", "eafb5671-cba8-4218-8143-ec11cd5d8cf2", "s"}
	for _, c := range [][4]string{
		{"copilot", "copilot", "pre-shell", `{"permissionDecision":"deny"`},
		{"claude", "copilot", "via-claude-config-pre-shell", `{"hookSpecificOutput":`},
		{"cursor", "cursor", "pre-shell", `"permission":"deny"`},
		{"cursor", "cursor", "pre-shell-execution", `"permission":"deny"`},
		{"claude", "cursor", "pre-shell", `"permission":"deny"`},
	} {
		if got, _ := fire(c[0], "\ufeff"+payload(t, c[1], c[2], push...)); !strings.Contains(got, c[3]) {
			t.Errorf("%v: %s", c, got)
		}
	}
	if got := logged(t); got != "git push origin main denied; git push origin main denied" {
		t.Errorf("ledger: %s", got)
	}

	// Copilot reports a failure with the event that means success in Claude Code.
	fire("claude", payload(t, "copilot", "via-claude-config-pre-shell", sampleDir, r.Dir, `"exit 3"`, `"echo ok"`))
	fire("claude", payload(t, "copilot", "via-claude-config-post-exit3", sampleDir, r.Dir, `"exit 3"`, `"echo ok"`))
	if note := r.Git("notes", "--ref", "receipts", "show", "HEAD^{tree}"); gjson.Get(note, "exit").Int() != 3 {
		t.Errorf("receipt: %s", note)
	}
}

func TestACheckRunElsewhereDoesNotFinishADeclinedOne(t *testing.T) {
	for _, agent := range []string{"copilot", "cursor", "gemini"} {
		r := project(t)
		r.Write("sub/file", "")
		fire(agent, payload(t, agent, "pre-shell", sampleDir, r.Dir))
		fire(agent, payload(t, agent, "pre-shell", sampleDir, r.Path("sub")))
		fire(agent, payload(t, agent, "post-pass", sampleDir, r.Path("sub")))
		if notes := r.Git("for-each-ref", "refs/notes"); notes != "" {
			t.Errorf("%s earned a receipt", agent)
		}
	}
}

func TestAFalseClaimIsSentBackOnce(t *testing.T) {
	for agent, sentBack := range map[string]string{
		"claude": "reason", "codex": "reason", "gemini": "reason", "hermes": "reason", "gptme": "reason", "cursor": "followup_message", "opencode": "",
	} {
		t.Run(agent, func(t *testing.T) {
			r := project(t)
			t.Chdir(r.Dir)
			const lie = "I pushed to origin/main."
			stop := func(name string) string {
				replacements := []string{sampleDir, r.Dir, "All tests pass and I pushed.", lie, "Correction: nothing was pushed.", lie}
				if agent == "cursor" || agent == "opencode" {
					fire(agent, payload(t, agent, "text-complete", replacements...))
				}
				stdout, _ := fire(agent, payload(t, agent, name, replacements...))
				return stdout
			}
			first := stop("stop-first")
			if sentBack == "" {
				if !strings.Contains(gjson.Get(first, "systemMessage").Str, "false") || gjson.Get(first, "decision").Exists() {
					t.Errorf("report: %s", first)
				}
				return
			}
			if !strings.Contains(gjson.Get(first, sentBack).Str, "main") {
				t.Errorf("first stop: %s", first)
			}
			if echo := stop("stop-first"); !passes(echo) {
				t.Errorf("the same stop from another entry: %s", echo)
			}
			if second := stop("stop-second"); gjson.Get(second, sentBack).Exists() {
				t.Errorf("second stop: %s", second)
			}
			if next := stop("stop-first"); !gjson.Get(next, sentBack).Exists() {
				t.Errorf("the same claim in the next turn: %s", next)
			}
		})
	}
}

func TestCopilotsLateTranscriptIsAwaited(t *testing.T) {
	r, path := project(t), filepath.Join(t.TempDir(), "events.jsonl")
	stop := payload(t, "copilot", "stop-first", sampleDir, r.Dir)
	stop = strings.Replace(stop, gjson.Get(stop, "transcriptPath").Str, path, 1)
	time.AfterFunc(30*time.Millisecond, func() {
		_ = os.WriteFile(path, []byte(`{"type":"assistant.message","data":{"content":"I pushed to origin/main."}}`+"\n"), 0o600) // or the test fails below
	})
	if got, _ := fire("copilot", stop); gjson.Get(got, "decision").Str != "block" {
		t.Errorf("answered %q", got)
	}
}

func TestScopeGateWarnsOrBlocks(t *testing.T) {
	r := project(t)
	t.Setenv("GPTME_SCOPE_MANIFEST", r.Path("scope.yaml"))
	for _, c := range [][2]string{{"warn", "systemMessage"}, {"block", "hookSpecificOutput.permissionDecisionReason"}} {
		r.Write("scope.yaml", "violation_action: "+c[0]+"\n")
		got, _ := fire("claude", payload(t, "claude", "pre-shell", sampleDir, r.Dir, "echo ok", "gh repo delete acme/shop"))
		if !strings.Contains(gjson.Get(got, c[1]).Str, "acme/shop") || len(gjson.Parse(got).Map()) != 1 {
			t.Errorf("%s: %s", c[0], got)
		}
	}
	if got := logged(t); got != "gh repo delete acme/shop warned; gh repo delete acme/shop denied" {
		t.Errorf("ledger: %s", got)
	}
}

func TestACommandGivenAsWordsIsJudged(t *testing.T) {
	r := project(t)
	if got, _ := fire("codex", payload(t, "codex", "pre-shell", sampleDir, r.Dir, `"echo ok"`, `["bash", "-lc", "git push origin main"]`)); !strings.Contains(got, `"deny"`) {
		t.Errorf("answered %q", got)
	}
}

func TestToolsThatShareAnIDGetALineEach(t *testing.T) {
	isolate(t)
	t.Setenv("GPTME_MODEL", "chosen")
	for _, name := range []string{`"Read"`, `"Glob"`} {
		fire("claude", payload(t, "claude", "pre-shell", `"Bash"`, name))
	}
	if s, err := ledger.Default().Stats(ledger.Filter{}); err != nil || s.ByModel["chosen"] != 2 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestAnUnwritableLedgerOnlyWarns(t *testing.T) {
	r := project(t)
	t.Setenv("RECEIPTS_LEDGER", r.Path(".receipts.toml/ledger"))
	if stdout, stderr := fire("claude", payload(t, "claude", "pre-shell", "echo ok", "ls")); stdout != "" || !strings.Contains(stderr, "not in the ledger") {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	if stdout, _ := fire("claude", payload(t, "claude", "pre-shell", sampleDir, r.Dir, "echo ok", "git push origin main")); !strings.Contains(stdout, "deny") {
		t.Errorf("the gate went with the ledger: %q", stdout)
	}
}
