//go:build real

package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-receipts/internal/gittest"
)

// TestRealTools takes real hook managers through the main job, once under the
// system's git and once under one that has config hooks. A journey finds the
// first as $OLD_GIT, and the condition [current] holds under the second.
func TestRealTools(t *testing.T) {
	t.Parallel()
	managers, current := os.Getenv("REAL_HOOK_MANAGERS"), os.Getenv("REAL_CURRENT_GIT")
	if managers == "" || current == "" {
		t.Fatal("the real tools are not set up: run make test-real")
	}
	systemGit, err := exec.LookPath("git")
	gittest.Must(t, err)
	for name, tools := range map[string]string{"system git": managers, "current git": current + ":" + managers} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			params := journeys("testdata/real", "PATH="+tools+":"+os.Getenv("PATH"), "OLD_GIT="+systemGit)
			params.Condition = func(condition string) (bool, error) { return condition+" git" == name, nil }
			params.Cmds["gated"] = scriptGated
			testscript.Run(t, params)
		})
	}
}

// scriptGated is the main job for a new commit: refused, checked, not sent by a
// dry run, pushed, and verified in a fresh clone.
func scriptGated(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-exc", `
		echo more >>work && git add -A && git commit -qm more
		git receipts doctor
		if git push origin HEAD 2>"$WORK/refusal"; then exit 1; fi
		[ "$(grep -c '^error: .*test' "$WORK/refusal")" = 1 ]
		git receipts run
		before=$(git ls-remote origin)
		git push --dry-run origin HEAD
		[ "$(git ls-remote origin)" = "$before" ]
		git push origin HEAD
		rm -rf "$WORK/fresh"
		git clone -q --depth=1 --branch "$(git branch --show-current)" "file://$WORK/origin.git" "$WORK/fresh"
		git -C "$WORK/fresh" receipts verify --fetch origin`))
}
