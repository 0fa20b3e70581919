package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
	"git-receipts/notes"
)

// subject is a repository in which the real program meets faults. Its check
// passes unless .git/fail exists.
type subject struct {
	*gittest.Repo
	t   *testing.T
	env []string
	// acknowledged holds the IDs of the records that the program said it had stored.
	acknowledged []string
}

func newSubject(t *testing.T, options ...string) *subject {
	t.Helper()
	s := &subject{Repo: gittest.New(t, options...), t: t}
	s.Write(".receipts.toml", "[checks.test]\nrun = 'test ! -e .git/fail'\n")
	s.Commit("first")
	return s
}

// onEachStore runs a test on SHA-1, which libgit2 serves where it is linked, and
// on SHA-256, which git's plumbing serves.
func onEachStore(t *testing.T, test func(*testing.T, *subject)) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			test(t, newSubject(t, "--object-format="+format))
		})
	}
}

// gated gives the subject an origin and the pre-push hook.
func (s *subject) gated() (origin *gittest.Repo) {
	s.expect(exitYes, "install", "git")
	return s.Bare()
}

func (s *subject) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git-receipts", args...)
	cmd.Dir, cmd.Env = s.Dir, append(os.Environ(), s.env...)
	return cmd
}

// attempt runs a command, and returns its exit code and what it printed.
func attempt(cmd *exec.Cmd) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errs
	_ = cmd.Run() // one that did not start has the code -1
	return cmd.ProcessState.ExitCode(), out.String(), errs.String()
}

func (s *subject) expect(want int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	code, stdout, stderr := attempt(s.command(args...))
	if code != want {
		s.t.Fatalf("%q exited with %d, want %d:\n%s%s", args, code, want, stdout, stderr)
	}
	return stdout, stderr
}

// receiptIn returns the receipt in the output of run --json, or nil.
func receiptIn(report string) *notes.Receipt {
	var parsed struct{ Checks []runJSON }
	if json.Unmarshal([]byte(report), &parsed) != nil || len(parsed.Checks) == 0 {
		return nil
	}
	return parsed.Checks[0].Receipt
}

// pass earns a new receipt.
func (s *subject) pass() *notes.Receipt {
	s.t.Helper()
	report, _ := s.expect(exitYes, "run", "--force", "--json")
	receipt := receiptIn(report)
	s.acknowledged = append(s.acknowledged, receipt.ID)
	return receipt
}

func recordsIn(t *testing.T, r *gittest.Repo) []*notes.Receipt {
	t.Helper()
	repo, err := git.Open(r.Dir)
	gittest.Must(t, err)
	defer repo.Close()
	view, err := notes.Open(repo).View()
	gittest.Must(t, err)
	records, err := view.Find("")
	gittest.Must(t, err)
	return records
}

// survived checks that the next command works, and then that the subject is intact.
func (s *subject) survived() {
	s.t.Helper()
	s.pass()
	s.intact(s.Repo)
}

// intact checks that a repository is sound and has every acknowledged record.
func (s *subject) intact(r *gittest.Repo) {
	s.t.Helper()
	if complaints := r.Git("fsck", "--strict", "--no-dangling"); complaints != "" {
		s.t.Errorf("git fsck says:\n%s", complaints)
	}
	held := map[string]bool{}
	for _, record := range recordsIn(s.t, r) {
		held[record.ID] = true
	}
	for i, id := range s.acknowledged {
		if !held[id] {
			s.t.Errorf("receipt %s, number %d of %d, is gone", id, i+1, len(s.acknowledged))
		}
	}
}

// oneError checks that stderr has one error, which names one of the causes.
func (s *subject) oneError(stderr string, causes ...string) {
	s.t.Helper()
	for _, cause := range causes {
		if strings.Count("\n"+stderr, "\nerror: ") == 1 && strings.Contains(strings.ToLower(stderr), cause) {
			return
		}
	}
	s.t.Errorf("want one error that says one of %q, got:\n%s", causes, stderr)
}

// backdate spares a test the seconds for which a lock is taken to be live. It
// reports whether the file exists.
func backdate(path string) bool {
	return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)) == nil
}
