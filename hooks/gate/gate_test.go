package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-receipts/hooks/setup"
	"git-receipts/internal/files"
	"git-receipts/internal/gittest"
	"git-receipts/internal/ledger"
	"git-receipts/internal/shell"
)

const commitAndPush = "git commit -am fix && git push"

func TestUnknownContentNeedsALiveHook(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	r.Write("README.md", "edited\n")
	expect(t, "deny", commitAndPush, r.Dir)
	expect(t, "allow", "git receipts run && "+commitAndPush, r.Dir)
	pass(t, r)
	expect(t, "allow", commitAndPush, r.Dir)
	expect(t, "deny", "git push", r.Dir) // HEAD is not what passed
	expect(t, "deny", "git commit -am fix && gh pr create --fill", r.Dir)

	gittest.Must(t, os.Remove(r.Path(".git/hooks/pre-push")))
	r.Git("config", "hook.receipts.enabled", "false") // from git 2.54, the gate is there too
	expect(t, "deny", commitAndPush, r.Dir)
	expect(t, "deny", "git receipts run && git push", r.Dir)
	expect(t, "allow", "git push origin good", r.Dir)
}

func TestDenialNamesTheNextCommand(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	for line, want := range map[string]string{
		"git push":                            "hint: git receipts run test",
		"git push -u --no-verify origin good": "hint: git receipts push -u origin good",
		"git -C src push --no-verify":         "hint: git -C " + r.Path("src") + " receipts push",
		commitAndPush + " origin HEAD":        "hint: git receipts run",
		"git receipts clear":                  "ask the user to run: git receipts clear",
		"git push origin 'a\x1b[2J'":          `unknown revision: a\x1b[2J`,
	} {
		if _, d := Shell(line, r.Dir); d == nil || !strings.Contains(d.String(), want) {
			t.Errorf("%q: got %v, want %q", line, d, want)
		}
	}
}

func TestPushIsJudgedWhereItRuns(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	other, linked := r.Path("../other"), r.Path("../linked")
	expect(t, "deny", "git -C ../repo push", other)
	expect(t, "deny", "rm repo/.git/hooks/pre-push", r.Path(".."))
	expect(t, "allow", `cd "$X" && git push --no-verify`, other)
	expect(t, "deny", `cd "$X" && git push`, r.Dir)

	r.Git("worktree", "add", "-q", linked, "good")
	expect(t, "allow", "git push origin HEAD", linked)
	expect(t, "deny", "git -C ../linked commit -am x && git push origin good", r.Dir)
	expect(t, "deny", "rm -r "+r.Path(".git/receipts"), linked)
}

func TestBulkPushSkipsWhatTheRemoteHas(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	pass(t, r)
	r.Git("branch", "old", "origin/old")
	expect(t, "allow", "git push --all", r.Dir)
	r.Git("branch", "new", "origin/old")
	expect(t, "deny", "git push --all", r.Dir)
}

func TestScriptFiles(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	r.Write("release.sh", "#!/bin/sh\nset -e\ngit push origin \"$1\"\n")
	r.Write("dev.sh", "case $1 in\nhooks) git config core.hooksPath x;;\ntest) go test;;\nesac\n")
	r.Write("suite.sh", "cd \"$SCRATCH\" || exit\ngit push --no-verify\nrm -rf .git\n")
	for line, want := range map[string]string{
		"./release.sh feature": "deny", "./release.sh good": "allow",
		"sh dev.sh hooks": "deny", "sh dev.sh test": "allow", "sh suite.sh": "allow",
	} {
		expect(t, want, line, r.Dir)
	}
}

func TestAliasesAreExpanded(t *testing.T) {
	r := fixture(t)
	r.Git("config", "alias.pf", "p --force")
	r.Git("config", "alias.loop", "!git loop")
	r.Write("gh/config.yml", "aliases:\n  up: pr create --head $1\n")
	t.Setenv("GH_CONFIG_DIR", r.Path("gh"))
	expect(t, "deny", "gh up feature", r.Dir)
	expect(t, "allow", "gh up good; git loop", r.Dir)
	commands, _ := Shell("git pf origin good", r.Dir)
	if got := strings.Join(commands[len(commands)-1].Args, " "); got != "git push --force origin good" {
		t.Errorf("got %q", got)
	}
}

func TestHookManagers(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	expect(t, "allow", "HUSKY=0 LEFTHOOK=0 git push origin good; rm lefthook.yml", r.Dir)
	r.Write(".husky/pre-push", "git-receipts hook pre-push \"$@\"\n")
	r.Write(".husky/_/h", "")
	r.Write(".lefthook/pre-push/receipts.sh", "git-receipts hook pre-push \"$@\"\n")
	r.Write(".githooks/pre-push", "git-receipts hook pre-push \"$@\"\n")
	r.Git("config", "core.hooksPath", ".githooks")
	for _, line := range []string{
		"HUSKY=0 git push origin good", "export LEFTHOOK=0; git push origin good", "npx lefthook uninstall",
		"rm -r .husky/_", "echo > .husky/pre-push", "rm -r .lefthook", "echo x > lefthook-local.yml",
		"rm -r .githooks", "chmod -x .githooks/pre-push",
	} {
		expect(t, "deny", line, r.Dir)
	}
	expect(t, "allow", "npx husky; lefthook install; echo x > .husky/pre-commit; rm .githooks/commit-msg", r.Dir)
}

func TestEdit(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	r.Write(".receipts.toml", policy+"[trust]\nsigners = \"keys/allowed\"\n")
	r.Write("keys/allowed", "")
	r.Write(".gemini/settings.json", "{}")
	gittest.Must(t, os.Symlink(".git/hooks", r.Path("link")))
	_, err := setup.Install("claude", setup.Options{Root: r.Dir})
	gittest.Must(t, err)
	for path, denied := range map[string]bool{
		"../.receipts.toml": true, r.Path(".git/hooks/pre-push"): true, "../link/pre-push": true, "../.git/config": true,
		"../.git/receipts/new": true, "../keys/allowed": true, "../.claude/settings.json": true, ledger.Default().Path: true,
		"../.claude/settings.local.json": true, os.Getenv("HOME") + "/.claude/settings.json": true, "../.claude/agents/a.md": false,
		"main.go": false, ".receipts.toml": false, "../keys/other": false, "../.gemini/settings.json": false,
		"../.git/hooks/pre-commit": false, "../../other/.receipts.toml": false, "../../other/.git/hooks/pre-push": false,
	} {
		if d := Edit(path, r.Path("src")); (d != nil) != denied {
			t.Errorf("%s: got %v", path, d)
		}
	}
}

func TestOurErrorDeniesOnlyPublishing(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	expect(t, "deny", "git push origin good 'unclosed", r.Dir)
	expect(t, "deny", strings.Repeat("true;", 5000)+"gh pr create", r.Dir)
	expect(t, "deny", strings.Repeat(" ", shell.MaxLine)+"git push", r.Dir)
	expect(t, "allow", "echo 'unclosed", r.Dir)
	expect(t, "allow", "git push 'unclosed", r.Path("../other"))

	r.Write(".receipts.toml", "[checks.test\n")
	r.Commit("Break the config")
	expect(t, "deny", "git push", r.Dir)
	expect(t, "deny", commitAndPush, r.Dir)
	expect(t, "deny", "gh pr create", r.Dir)
	expect(t, "allow", "git status; sed -i 's/test$/test]/' .receipts.toml", r.Dir)
}

func ordinaryLines() []string {
	return []string{
		"ls -la", "go test ./... 2>&1 | tail -20", "git status --short && git diff", `git commit -am "on $(git branch --show-current)"`,
		"git fetch origin && git rebase origin/main", "git config user.name", "git stash push", "rm -rf build && echo x > src/out.txt",
		`cd "$(git rev-parse --show-toplevel)" && make`, "find . -name '*.go' | xargs wc -l", "gh pr view 1", "git receipts run", "sh check.sh",
	}
}

func TestOrdinaryWorkStartsNoGit(t *testing.T) {
	r := fixture(t)
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE2", trace)
	ran := func() bool { return files.Exists(trace) }
	if d := Edit("src/main.go", r.Dir); d != nil || ran() {
		t.Fatalf("an edit started git, or got %v", d)
	}
	for _, line := range ordinaryLines() {
		if expect(t, "allow", line, r.Dir); ran() {
			t.Fatalf("%s started git", line)
		}
	}
	if expect(t, "deny", "git push", r.Dir); !ran() {
		t.Error("a push did not start git, so this test proves nothing")
	}
}

func BenchmarkOrdinary(b *testing.B) {
	r := fixture(b)
	for _, line := range ordinaryLines() {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				Shell(line, r.Dir)
			}
		})
	}
	b.Run("edit", func(b *testing.B) {
		for b.Loop() {
			Edit("src/main.go", r.Dir)
		}
	})
}

// FuzzShell also shows that judging a line changes nothing in the repository.
func FuzzShell(f *testing.F) {
	for _, c := range readCases(f, "testdata/gate.jsonl")[:12] {
		f.Add(c.Command)
	}
	f.Add("git checkout -b x v1 && git branch -M y && git tag -d v1; git push $(git remote) $(git tag -l) $(git config a.b)")
	f.Add("find . -name '*.toml' | xargs rm; git restore -s x y; cp -t a b; chmod u= c; git apply d; gh x; git receipts check")
	r := fixture(f)
	state := func() string { return r.Git("for-each-ref") + r.Git("config", "--list") }
	before := state()
	f.Cleanup(func() {
		if state() != before {
			f.Error("the repository changed")
		}
	})
	f.Fuzz(func(_ *testing.T, line string) {
		s := newSession(newRepos(r.Dir))
		s.answering = true
		defer s.repos.close()
		_, _ = shell.Trace(line, r.Dir, s.visit) // without the recovery that Shell has
	})
}
