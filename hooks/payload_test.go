package hooks

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"git-receipts/hooks/setup"
	"git-receipts/internal/gittest"
)

func TestBadPayloadsLetTheAgentGoOn(t *testing.T) {
	isolate(t)
	for _, agent := range setup.Agents() {
		for _, bad := range []string{"", "null", "[]", `"x"`, "{", "\x00\xff", strings.Repeat("[", 1<<20), `{"hook_event_name": "New"}`,
			`{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": 7, "cwd": [], "extra": 1}`} {
			if stdout, stderr := fire(agent, bad); !passes(stdout) || strings.Contains(stderr, "internal error") {
				t.Errorf("%s given %.40q: %s%s", agent, bad, stdout, stderr)
			}
		}
	}
}

func TestOversizedPayloadsDenyOnlyPublishing(t *testing.T) {
	isolate(t)
	filler := strings.Repeat("x", maxPayload)
	if stdout, stderr := fire("claude", payload(t, "claude", "pre-write", `one\n`, "git push "+filler)); stdout != "" || !strings.Contains(stderr, "32 MiB") {
		t.Errorf("a large file: %q, %q", stdout, stderr)
	}
	if stdout, _ := fire("claude", payload(t, "claude", "pre-shell", "echo ok", "git push # "+filler)); !strings.Contains(stdout, `"deny"`) {
		t.Errorf("a large push: %q", stdout)
	}
	late := `{"hook_event_name": "PreToolUse", "tool_input": {"command": "echo \"` + filler + `\"\ngit push"}, "tool_name": "Bash"}`
	if stdout, _ := fire("claude", late); !strings.Contains(stdout, `"deny"`) {
		t.Errorf("a push at the end, before the tool's name: %q", stdout)
	}
	if got := logged(t); !strings.HasPrefix(got, sampleDir+"/a.txt; ") || !strings.HasSuffix(got, "denied") {
		t.Errorf("ledger: %.200s", got)
	}
}

func TestInputThatStaysOpenIsNotWaitedFor(t *testing.T) {
	isolate(t)
	open, _ := io.Pipe()
	Run("claude", io.MultiReader(strings.NewReader(payload(t, "claude", "pre-shell")), open), io.Discard, io.Discard)
	if got := logged(t); got != "echo ok" {
		t.Errorf("ledger: %s", got)
	}
}

func TestGuardedSurvivesPanicsAndHangs(t *testing.T) {
	t.Parallel()
	_, panicked := guarded(time.Minute, func() (int, error) { panic("boom") })
	_, hung := guarded(time.Millisecond, func() (int, error) { select {} })
	if panicked == nil || hung == nil {
		t.Fatalf("%v, %v", panicked, hung)
	}
	for command, denied := range map[string]bool{"git -C x push": true, "gh pr create": true, "git status": false, "pushd x": false} {
		h := handler{&event{tool: tool{command: command}}, func(error) {}}
		if got := h.safely(func() answer { panic("boom") }); (got.refusal != "") != denied {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

// Parsing touches nothing, so the fuzzer may name any path or host.
func FuzzPayload(f *testing.F) {
	paths, err := filepath.Glob("testdata/*/*.json")
	gittest.Must(f, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		gittest.Must(f, err)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, input string) {
		data, err := readPayload(strings.NewReader(strings.ReplaceAll(input, "transcript_path", "unread")))
		if err != nil {
			return
		}
		for _, agent := range setup.Agents() {
			a, _ := adapterFor(sender(agent, gjson.ParseBytes(data.json)))
			e := a.parse(gjson.ParseBytes(data.json))
			if r := a.reply(&e, answer{}); r != nil || !filepath.IsAbs(e.dir()) {
				t.Errorf("%s: replied %v in %q", agent, r, e.dir())
			}
		}
	})
}
