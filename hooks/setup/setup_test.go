package setup

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"git-receipts/internal/gittest"
	"git-receipts/internal/hint"
	"git-receipts/internal/ledger"
)

func TestMain(m *testing.M) {
	if root := os.Getenv(churnVariable); root != "" {
		churn(root)
	}
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "HERMES_HOME"} {
		os.Unsetenv(name)
	}
	gittest.Main(m)
}

// newHome gives the test a home of its own, and returns it with a project folder.
func newHome(t *testing.T) (home, root string) {
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("RECEIPTS_LEDGER", "")
	return home, t.TempDir()
}

func put(t *testing.T, path, content string) {
	t.Helper()
	gittest.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	gittest.Must(t, os.WriteFile(path, []byte(content), 0o600))
}

func get(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	gittest.Must(t, err)
	return string(content)
}

// contents maps each file below the folders to its content.
func contents(t *testing.T, dirs ...string) map[string]string {
	found := map[string]string{}
	for _, dir := range dirs {
		gittest.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				found[path] = get(t, path)
			}
			return err
		}))
	}
	return found
}

func changes(t *testing.T, do func(string, Options) (Result, error), name string, opts Options) []Change {
	t.Helper()
	result, err := do(name, opts)
	gittest.Must(t, err)
	return result.Changes
}

func TestEveryAgentInstallsOnceAndLeavesNothing(t *testing.T) {
	for _, name := range Agents() {
		for _, user := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " user=", user), func(t *testing.T) {
				installAndUninstall(t, name, user)
			})
		}
	}
}

func installAndUninstall(t *testing.T, name string, user bool) {
	home, root := newHome(t)
	opts := Options{Root: root, User: user}
	preview := changes(t, Install, name, Options{Root: root, User: user, DryRun: true})
	if len(preview) == 0 || len(contents(t, home, root)) > 0 || !strings.Contains(preview[0].Diff(), "\n+") {
		t.Fatalf("dry run: %d changes, wrote %v", len(preview), contents(t, home, root))
	}
	changes(t, Install, name, opts)
	for _, change := range preview {
		if get(t, change.Path) != string(change.After) || !slices.Contains(Files(root), change.Path) {
			t.Errorf("%s is not as announced", change.Path)
		}
	}
	inHome := user || name == "hermes"
	if status := Inspect(name, root); status.User != inHome || status.Project == inHome || !slices.Contains(Detect(root), name) && name != "copilot" {
		t.Errorf("%+v, detected %v", status, Detect(root))
	}
	if again := changes(t, Install, name, opts); len(again) > 0 {
		t.Errorf("a second install changed %s", again[0].Diff())
	}
	changes(t, Uninstall, name, opts)
	if entries, _ := os.ReadDir(root); len(entries) > 0 || len(contents(t, home)) > 0 {
		t.Errorf("left %v and %v", entries, contents(t, home))
	}
}

// isSubsequence reports whether after is before with bytes added.
func isSubsequence(before, after string) bool {
	for i := 0; i < len(after) && before != ""; i++ {
		if after[i] == before[0] {
			before = before[1:]
		}
	}
	return before == ""
}

func TestSettingsKeepTheirBytes(t *testing.T) {
	const mine = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint é"}]}`
	for i, c := range [][3]string{
		{"claude", ".claude/settings.json", ""},
		{"claude", ".claude/settings.json", "{}"},
		{"claude", ".claude/settings.json", `{"z":1.0,"a":"\u00e9<"}`},
		{"claude", ".claude/settings.json", "{\n\t\"hooks\": {\n\t\t\"Stop\": [],\n\t\t\"PreToolUse\": [" + mine + "]\n\t}\n}\n"},
		{"claude", ".claude/settings.json", "\ufeff{\r\n    \"model\": \"漢\"\r\n}\r\n"},
		{"gemini", ".gemini/settings.json", "// top\n{\n  \"a\": 1, /* b */\n  \"hooks\": { // none\n  } // end\n}"},
		{"gemini", ".gemini/settings.json", "{\"a\": 1 // one line\n}"},
		{"cursor", ".cursor/hooks.json", `{"version": 1, "hooks": {"stop": [{"command": "./notify"}]}}`},
		{"hermes", ".hermes/config.yaml", "# mine\nmodel: x"},
		{"hermes", ".hermes/config.yaml", "mcp:\n  enabled: [a]\nplugins:  # here\n\n    disabled: []\nz: 1\n"},
		{"hermes", ".hermes/config.yaml", "\ufeffplugins:\r\n  enabled:\r\n  # why\r\n  - é\r\n"},
		{"hermes", ".hermes/config.yaml", "plugins:\n  enabled: []\n"},
		{"hermes", ".hermes/config.yaml", "plugins:\n  enabled:\nnext: 1\n"},
		{"hermes", ".hermes/config.yaml", "plugins: {enabled: [a, b]}\n"},
		{"hermes", ".hermes/config.yaml", "plugins:\n"},
		{"gptme", ".config/gptme/config.toml", "[prompt]\nabout_user = \"paths = [\""},
		{"gptme", ".config/gptme/config.toml", "\ufeff[plugins] # mine\r\nenabled = []\r\n"},
		{"gptme", ".config/gptme/config.toml", "[rag]\npaths = []\n[plugins]\npaths = [ # mine\n\t'a',\n]\nenabled = [\"b\"]\n"},
		{"gptme", ".config/gptme/config.toml", "plugins.enabled = ['a']\n"},
		{"gptme", ".config/gptme/config.toml", "plugins = { enabled = ['a'] }\n"},
	} {
		t.Run(fmt.Sprint(i, c[0]), func(t *testing.T) {
			home, _ := newHome(t)
			name, path, before, opts := c[0], filepath.Join(home, c[1]), c[2], Options{User: true}
			put(t, path, before)
			made := changes(t, Install, name, opts)
			after := get(t, path)
			if after == before || !isSubsequence(before, after) || get(t, made[len(made)-1].Backup) != before {
				t.Errorf("became:\n%s", after)
			}
			if strings.Contains(before, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
				t.Errorf("mixed line ends: %q", after)
			}
			if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 || len(changes(t, Install, name, opts)) > 0 {
				t.Errorf("mode %v, or not idempotent", info.Mode())
			}
			changes(t, Uninstall, name, opts)
			if got := get(t, path); got != before {
				t.Errorf("uninstall left %q", got)
			}

			// Once the user has edited the file, there is no backup to go back to.
			changes(t, Install, name, opts)
			put(t, path, after+"\n\n")
			changes(t, Uninstall, name, opts)
			if got := get(t, path); strings.Contains(got, "receipts") || strings.Count(got, "//")+strings.Count(got, "#") < strings.Count(before, "#") {
				t.Errorf("uninstall after an edit left %q", got)
			}
			changes(t, Install, name, opts)
		})
	}
}

func TestAnyJSONLayoutSurvivesARoundTrip(t *testing.T) {
	t.Parallel()
	p := geminiParts(place{})[0]
	space := rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\r\n  ", " /* c */ ", " // c\n"})
	rapid.Check(t, func(t *rapid.T) {
		var before string
		for token := range strings.FieldsSeq(`{ "a" : [ ] , "hooks" : { "AfterTool" : [ { "hooks" : [ 1 ] } ] , "X" : [ 2 ] } }`) {
			before += space.Draw(t, "space") + token
		}
		added, err := p.add([]byte(before))
		gittest.Must(t, err)
		doc, err := parseJSON(added, true)
		gittest.Must(t, err)
		if n := standard(&doc.root).Get("hooks.AfterTool.#").Int(); n != 2 {
			t.Fatalf("%d entries in %s", n, added)
		}
		removed, err := p.remove(added)
		gittest.Must(t, err)
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if _, err := parseJSON(removed, true); err != nil || len(squeeze(string(removed))) != len(squeeze(before)) {
			t.Fatalf("%q became %q: %v", before, removed, err)
		}
	})
}

func TestOlderEntriesAreReplacedAndTheUsersKept(t *testing.T) {
	_, root := newHome(t)
	path := filepath.Join(root, ".claude/settings.json")
	put(t, path, `{"hooks": {"Stop": [{"hooks": [{"command": "git receipts hook claude"}, {"command": "lint && git-receipts hook claude"}]}]}}`)
	if status := Inspect("claude", root); !status.Project || !strings.Contains(status.Problems[0].What, "outdated") {
		t.Errorf("%+v", status)
	}
	changes(t, Install, "claude", Options{Root: root})
	want := `[["lint && git-receipts hook claude"],["` + command("claude", "true") + `"]]`
	if got := gjson.Get(get(t, path), "hooks.Stop.#.hooks.#.command").Raw; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLinkedSettingsStayLinked(t *testing.T) {
	home, root := newHome(t)
	path, kept := filepath.Join(root, ".claude/settings.json"), filepath.Join(home, "dotfile")
	changes(t, Install, "claude", Options{Root: root})
	gittest.Must(t, os.Rename(path, kept))
	gittest.Must(t, os.Symlink(kept, path))
	changes(t, Uninstall, "claude", Options{Root: root})
	if got := get(t, kept); strings.Contains(got, program) || get(t, path) != got {
		t.Errorf("left %q", got)
	}
}

func TestBadFilesAreLeftAlone(t *testing.T) {
	for _, c := range [][4]string{
		{"claude", ".claude/settings.json", "{\n\"a\": ", "not JSON: line 2"},
		{"claude", ".claude/settings.json", "{} // note\n", "comment"},
		{"claude", ".claude/settings.json", "[]", "JSON object"},
		{"claude", ".claude/settings.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"claude", ".claude/settings.json", strings.Repeat("[", maxSettings), "lists and objects"},
		{"claude", ".claude/settings.json", strings.Repeat(" ", maxSettings+1), "too large"},
		{"codex", ".codex/hooks.json", "\ufeff{}", "byte order mark"},
		{"codex", ".codex/hooks.json", `{"hooks": {"Stop": {}}}`, `"Stop" is not a list`},
		{"opencode", ".config/opencode/plugins/git-receipts.js", "// mine", "did not write it"},
		{"hermes", ".hermes/config.yaml", "a: [", "not YAML"},
		{"hermes", ".hermes/config.yaml", "plugins:\n  enabled: true\n", "not a list"},
		{"gptme", ".config/gptme/config.toml", "\n[plugins", "not TOML: line 2"},
	} {
		home, _ := newHome(t)
		path := filepath.Join(home, c[1])
		put(t, path, c[2])
		_, err := Install(c[0], Options{User: true})
		if err == nil || !strings.Contains(err.Error(), c[3]) || !strings.Contains(err.Error(), path) {
			t.Errorf("want %q, got %v %v", c[3], err, hint.Of(err))
		}
		if !maps.Equal(contents(t, home), map[string]string{path: c[2]}) {
			t.Errorf("%s: files changed", c[3])
		}
	}
}

func TestInspectTellsInstalledFromFiring(t *testing.T) {
	_, root := newHome(t)
	t.Setenv("PATH", "")
	changes(t, Install, "claude", Options{Root: root})
	put(t, filepath.Join(root, ".claude/settings.local.json"), `{"disableAllHooks": true}`)
	for _, call := range []ledger.Call{{Agent: "codex", Workspace: root}, {Agent: "claude", Workspace: root + "-other"}, {Agent: "claude", Workspace: root + "/sub"}} {
		if status := Inspect("claude", root); !status.Fired.IsZero() || len(status.Problems) != 2 {
			t.Errorf("before %+v: %+v", call, status)
		}
		_, err := ledger.Default().Append(call)
		gittest.Must(t, err)
	}
	if Inspect("claude", root).Fired.IsZero() {
		t.Error("not seen firing")
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(`{"hooks": {"AfterTool": [{"hooks": [{"command": "git-receipts hook gemini"},/**/1,]}]}}`))
	f.Add([]byte("plugins:\n  enabled:\n  - a\n"))
	f.Add([]byte("[plugins]\nenabled = ['a']\n"))
	parts := []part{geminiParts(place{})[0], hermesParts(place{})[3], gptmeParts(place{user: true})[4]}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, p := range parts {
			added, err := p.add(content)
			if err != nil {
				continue
			}
			if again, err := p.add(added); err != nil || !same(again, added) {
				t.Errorf("%s: %q became %q, then %q: %v", p.path, content, added, again, err)
			}
		}
	})
}
