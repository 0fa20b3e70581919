package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-receipts/internal/gittest"
	"git-receipts/internal/hint"
)

// setUps are clones as people have them. All but "no hook" have a hook that logs its call.
var setUps = map[string]func(c clone){
	"no hook":        func(clone) {},
	"own hook":       func(c clone) { c.script(".git/hooks/pre-push", shebang+logCall) },
	"no interpreter": func(c clone) { c.script(".git/hooks/pre-push", logCall) },
	"relative link": func(c clone) {
		c.script("tools/hook", shebang+logCall)
		c.Write(".git/hooks/README", "")
		gittest.Must(c.t, os.Symlink("../../tools/hook", c.Path(".git/hooks/pre-push")))
	},
	"dispatches on its own path": func(c clone) {
		c.script(".git/hooks/dispatch", shebang+`. "$(dirname "$0")/$(basename "$0").d/job"`)
		c.Write(".git/hooks/pre-push.d/job", logCall)
		gittest.Must(c.t, os.Symlink("dispatch", c.Path(".git/hooks/pre-push")))
	},
	"committed folder": func(c clone) {
		c.script(".githooks/pre-push", "#!/usr/bin/env bash\nset -eu\n"+logCall)
		c.Git("config", "core.hooksPath", ".githooks/")
	},
	"hooks linked to a committed folder": func(c clone) {
		c.script("hooks/pre-push", shebang+logCall)
		gittest.Must(c.t, os.Symlink("../hooks", c.Path(".git/hooks")))
	},
	"script under generated hooks": func(c clone) {
		c.script("web/.husky/_/pre-push", shebang+`sh -e "${0%/*}/../pre-push" "$@"`)
		c.Write("web/.husky/pre-push", strings.TrimSpace(logCall))
		c.Git("config", "core.hooksPath", "web/.husky/_")
	},
	"script that starts itself again": func(c clone) {
		c.Write(".husky/_/husky.sh", `[ -n "$again" ] || { again=1 sh -e "$0" "$@"; exit; }`)
		c.script(".husky/pre-push", shebang+`. "$(dirname -- "$0")/_/husky.sh"`+"\n"+logCall)
		c.Git("config", "core.hooksPath", ".husky")
	},
	"shared folder": func(c clone) {
		shared := filepath.Join(gittest.TempDir(c.t), "it's $shared")
		gittest.Must(c.t, os.Mkdir(shared, 0o777))
		gittest.Must(c.t, os.WriteFile(filepath.Join(shared, hookName), []byte(shebang+logCall), 0o755))
		c.Git("config", "core.hooksPath", shared)
	},
}

func TestInstallKeepsOtherHooksAndUninstallRestoresThem(t *testing.T) {
	t.Parallel()
	for name, setUp := range setUps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClone(t)
			setUp(c)
			theirs := []string{"theirs origin 2"}
			if name == "no hook" {
				theirs = nil
			}
			before := c.snapshot()
			if Live(c.open()) || len(c.do(Install, true)) == 0 {
				t.Fatal("the gate is taken for installed")
			}
			c.wantSnapshot(before)

			c.do(Install, false)
			if again := c.do(Install, false); len(again) > 0 || !Live(c.open()) {
				t.Fatalf("not live, or a second install changes %v", again)
			}
			c.push(true, append([]string{"gate origin 2"}, theirs...)...)
			if problems, err := Diagnose(t.Context(), c.open()); err != nil || len(problems) > 0 {
				t.Fatal(problems, err)
			}
			c.Write(".git/refuse", "")
			if _, err := c.Try("push", "origin", "main"); err == nil {
				t.Fatal("a refused push went ahead")
			}

			c.do(Uninstall, false)
			c.wantSnapshot(before)
			c.push(true, theirs...)
		})
	}
}

func TestTheirHookStillRefuses(t *testing.T) {
	t.Parallel()
	c := newClone(t)
	c.script(".git/hooks/pre-push", shebang+"exit 3\n")
	c.do(Install, false)
	c.push(false, "gate origin 2")
}

func TestEmptyInputStaysEmpty(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"own hook", "committed folder"} {
		c := newClone(t)
		setUps[name](c)
		c.Git("push", "--no-verify", "origin", "main")
		c.do(Install, false)
		c.Git("push", "origin", "main")
		if got := read(c.Path(".git/calls")); got != "gate origin 0\ntheirs origin 0\n" {
			t.Errorf("%s: calls are %q", name, got)
		}
	}
}

func TestNoHookIsLostWhenAToolOverwritesOurs(t *testing.T) {
	t.Parallel()
	c := newClone(t)
	c.script(".git/hooks/pre-push", shebang+"# the first\n")
	c.do(Install, false)
	c.script(".git/hooks/pre-push", shebang+logCall)
	c.do(Install, false)
	c.push(true, "gate origin 2", "theirs origin 2")
	c.do(Uninstall, false)
	if kept := read(c.Path(".git/hooks.before-receipts/pre-push.1")); !strings.Contains(kept, "the first") {
		t.Fatalf("the first hook is now %q", kept)
	}
}

func TestAnInstallCutShortCanBeFinishedOrUndone(t *testing.T) {
	t.Parallel()
	c := newClone(t)
	setUps["own hook"](c)
	before := c.snapshot()
	gittest.Must(t, park(c.Path(".git/hooks/pre-push")))
	c.do(Uninstall, false)
	c.wantSnapshot(before)
	gittest.Must(t, park(c.Path(".git/hooks/pre-push")))
	c.do(Install, false)
	c.push(true, "gate origin 2", "theirs origin 2")
}

func TestTheUsersOwnWorkIsLeftAlone(t *testing.T) {
	t.Parallel()
	c := newClone(t)
	c.do(Install, false)
	c.Write(".git/hooks/pre-push", strings.Replace(read(c.Path(".git/hooks/pre-push")), "here=", "echo mine\nhere=", 1))
	edited := c.snapshot()
	c.do(Install, false)
	if _, err := Uninstall(c.open(), false); err == nil || len(hint.Of(err)) == 0 {
		t.Fatalf("uninstall of an edited hook: %v", err)
	}
	c.wantSnapshot(edited)

	c = newClone(t)
	c.script(".git/hooks/pre-push", shebang+"git receipts hook pre-push \"$@\"\n")
	c.do(Install, false)
	c.push(true, "gate origin 2")
}

func TestACommittedHookThatGitSkipsIsNotCalledInstalled(t *testing.T) {
	t.Parallel()
	c := newClone(t)
	c.Git("config", hooksPathKey, ".githooks")
	c.Write(".githooks/pre-push", shebang)
	if _, err := Install(c.open(), false); !Live(c.open()) && !strings.HasPrefix(strings.Join(hint.Of(err), ""), "chmod +x .githooks/pre-push") {
		t.Errorf("the gate is not live, and install said: %v", err)
	}
}

func TestDiagnoseNamesTheFault(t *testing.T) {
	t.Parallel()
	for want, hook := range map[string]string{
		"does not run the gate":       "# " + gateCall,
		"is not told what is being":   "cat >/dev/null\n" + gateCall,
		"goes ahead when it refuses":  gateCall + " || true",
		"runs 2 times":                "refs=$(cat)\nfor i in 1 2; do echo \"$refs\" | " + gateCall + "; done",
		"did not reach the gate: git": "exit 1\n" + gateCall,
	} {
		c := clone{gittest.New(t), t} // with no commit yet
		c.script(".git/hooks/pre-push", shebang+hook+"\n")
		problems, err := Diagnose(t.Context(), c.open())
		if err != nil || len(problems) != 1 || !strings.Contains(problems[0].Error(), want) || len(hint.Of(problems[0])) == 0 {
			t.Errorf("%q: got %v, %v; want %q with a fix", hook, problems, err, want)
		}
	}
}
