package claims

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// repo asks questions of one repository, and changes none of its refs or files.
type repo struct {
	*git.Repo
	verdict func() (checks.Verdict, error) // on the working content
}

func newRepo(opened *git.Repo) *repo {
	return &repo{opened, sync.OnceValues(func() (checks.Verdict, error) { return workingVerdict(opened.Root) })}
}

// named puts the repository's name before a finding's evidence.
func (r *repo) named(f finding) finding {
	f.evidence = "[" + filepath.Base(r.Root) + "] " + f.evidence
	return f
}

// git runs a command that can neither prompt nor start a hook. Even a local one
// may connect, in a partial clone.
func (r *repo) git(ctx context.Context, args ...string) (string, error) {
	quiet := []string{
		"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
		"-c", "credential.interactive=false", "-c", "log.showSignature=false",
	}
	cmd := r.Command(ctx, append(quiet, args...)...)
	unattended(cmd.Cmd)
	return cmd.Text()
}

// unattended leaves a command and its children no terminal and no dialog to ask
// for credentials with, and ends them all when its context does.
func unattended(cmd *exec.Cmd) {
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never",
		"GCM_INTERACTIVE=never", "GH_PROMPT_DISABLED=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
}

// commit returns the ID of the commit that rev names, or "".
func (r *repo) commit(ctx context.Context, rev string) string {
	if rev == "" {
		return ""
	}
	id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil || !r.Format.IsID(id) {
		return ""
	}
	return id
}

// contains says whether the history of tip holds a commit. Both must exist.
func (r *repo) contains(ctx context.Context, tip, id string) bool {
	if tip == id {
		return true
	}
	_, err := r.git(ctx, "merge-base", "--is-ancestor", id, tip)
	return err == nil
}

// related says whether two commits share any history.
func (r *repo) related(ctx context.Context, a, b string) bool {
	_, err := r.git(ctx, "merge-base", a, b)
	return err == nil
}

// predates says whether a commit was made before a time.
func (r *repo) predates(ctx context.Context, id string, t time.Time) bool {
	commits, _ := r.log(ctx, "--no-walk", id, "--")
	return len(commits) > 0 && commits[0].time.Before(t)
}

// hasPath says whether the work tree has a file or folder.
func (r *repo) hasPath(path string) bool {
	_, err := os.Lstat(filepath.Join(r.Root, path))
	return err == nil
}

// shallow says whether history is cut short, so that a commit's absence from it
// proves nothing.
func (r *repo) shallow(ctx context.Context) bool {
	out, _ := r.git(ctx, "rev-parse", "--is-shallow-repository")
	return out != "false"
}

// branch returns the current branch, or "" on a detached HEAD.
func (r *repo) branch(ctx context.Context) string {
	ref, _ := r.git(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, heads)
}

// uncommitted counts the changed files. untracked is a mode of git status: "no"
// or "normal".
func (r *repo) uncommitted(ctx context.Context, untracked string) int {
	out, _ := r.git(ctx, "status", "--porcelain", "--untracked-files="+untracked)
	return len(lines(out))
}

// logged is a commit as git log lists it.
type logged struct {
	id      string
	time    time.Time
	subject string
}

// log lists the newest commits that the arguments select.
func (r *repo) log(ctx context.Context, args ...string) ([]logged, error) {
	out, err := r.git(ctx, append([]string{"log", "--max-count=500", "--format=%H %ct %s"}, args...)...)
	var commits []logged
	for _, line := range lines(out) {
		id, rest, _ := strings.Cut(line, " ")
		stamp, subject, _ := strings.Cut(rest, " ")
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			commits = append(commits, logged{id, time.Unix(seconds, 0), subject})
		}
	}
	return commits, err
}

func lines(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' || r == '\r' })
}

func short(id string) string { return id[:min(len(id), 7)] }

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, heads), tags)
}

func when(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
