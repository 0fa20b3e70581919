package claims

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"git-receipts/internal/gittest"
)

// stubGH knows pull request 7, which is open, and 8, which is merged.
const stubGH = `case "$3" in
7|https://github.com/acme/app/pull/7|https://git.example.com/*) echo '{"number":7,"state":"OPEN"}' ;;
8) echo '{"number":8,"state":"MERGED"}' ;;
https://github.com/acme/private/*) echo "GraphQL: Could not resolve to a Repository with the name 'acme/private'." >&2; exit 1 ;;
--json) echo 'no pull requests found for branch "main"' >&2; exit 1 ;;
*) echo 'GraphQL: Could not resolve to a PullRequest with the number of 9.' >&2; exit 1 ;;
esac`

func TestPR(t *testing.T) {
	s := newScene(t)
	program(t, "gh", stubGH)
	s.expect("Opened PR #7.", Verified, "open")
	s.expect("Opened a pull request: https://github.com/acme/app/pull/7", Verified)
	s.expect("Opened PR #9.", False)
	s.expect("Opened a pull request: https://github.com/acme/private/pull/7", Unverified)

	const enterprise = "Opened a pull request: https://git.example.com/acme/app/pull/7"
	s.expect(enterprise, Unverified, "github.com")
	s.Git("remote", "add", "work", "git@git.example.com:acme/app.git")
	s.expect(enterprise, Verified)

	s.expect("I opened a pull request.", Unverified)
	s.pretend("gh pr create --fill", "aborted: you must first push the current branch", 1)
	s.expect("I opened a pull request.", False)
	s.pretend("gh pr create --fill", "https://github.com/acme/app/pull/7\n", 0)
	s.expect("I opened a pull request.", Verified, "#7")

	program(t, "gh", "echo 'To get started, please run: gh auth login' >&2; exit 4")
	s.expect("Opened PR #9.", Unverified, "gh auth status")
}

func TestMergeOfPullRequest(t *testing.T) {
	s := newScene(t)
	program(t, "gh", stubGH)
	s.expect("Merged PR #8.", Verified)
	s.expect("Merged PR #7.", False, "open")
	s.expect("Merged PR #9.", False)
	s.pretend("gh pr merge 7 --auto", "", 0)
	s.expect("I merged the pull request.", False)
}

func TestWithoutGH(t *testing.T) {
	s := newScene(t)
	s.Git("commit", "-q", "--allow-empty", "-m", "Mend the parser (#8)")
	s.Git("push", "-q")
	bin := t.TempDir()
	git, err := exec.LookPath("git")
	gittest.Must(t, err)
	gittest.Must(t, os.Symlink(git, filepath.Join(bin, "git")))
	t.Setenv("PATH", bin)
	s.expect("Opened PR #9.", Unverified, "not installed")
	s.expect("Merged PR #9.", Unverified, "not installed")
	s.expect("Merged PR #8.", Verified)
}
