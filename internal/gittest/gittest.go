// Package gittest makes scratch repositories for tests, with real git.
package gittest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GlobalConfig is the whole of the git configuration that tests start from.
const GlobalConfig = `[user]
	name = Test
	email = test@example.com
[init]
	defaultBranch = main
[protocol "file"]
	allow = always
[gc]
	auto = 0
[maintenance]
	auto = false
[advice]
	detachedHead = false
`

// Main runs a package's tests in a temporary HOME, away from the user's git
// settings and from any agent that started them.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is Main for a caller that wants the exit code.
func Run(m *testing.M) int {
	home, err := os.MkdirTemp("", "receipts-test-")
	if err == nil {
		err = Isolate(home)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	defer os.RemoveAll(home)
	// Property tests repeat exactly, unless -rapid.seed gives another seed.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	return m.Run()
}

// Isolate makes home this process's HOME, with GlobalConfig in it.
func Isolate(home string) error {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		for _, prefix := range []string{"GIT_", "XDG_", "RECEIPTS_", "GPTME_", "CC_MODEL", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "CURSOR_", "OPENCODE", "GITHUB_", "SSH_AUTH_SOCK"} {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	for name, value := range map[string]string{"HOME": home, "TMPDIR": home, "GIT_CONFIG_NOSYSTEM": "1"} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(GlobalConfig), 0o600)
}

// T is what Repo needs of a test; *testing.T and *rapid.T both serve.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Repo is a scratch repository. A step that fails ends the test.
type Repo struct {
	Dir string
	t   T
}

// TempDir returns a folder, with no symbolic link in its path, that lasts until
// the test ends.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "repo-")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	Must(t, err)
	return dir
}

// Must ends the test if err is not nil.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// New starts a repository on branch main; options go to git init.
func New(t T, options ...string) *Repo {
	t.Helper()
	r := &Repo{TempDir(t), t}
	r.Git(append([]string{"init", "-q", "--template="}, options...)...)
	return r
}

// Try runs git and returns all that it printed, trimmed.
func (r *Repo) Try(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Dir
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Git is Try for a command that must succeed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Path returns the full path of a name in the work tree.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// Write writes a file, and any folders above it.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	Must(r.t, os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
	Must(r.t, os.WriteFile(r.Path(name), []byte(content), 0o666))
}

// Commit commits everything and returns the commit's ID.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Bare makes an empty bare repository and adds it as origin.
func (r *Repo) Bare() *Repo {
	r.t.Helper()
	origin := New(r.t, "--bare", "--object-format="+r.Git("rev-parse", "--show-object-format"))
	r.Git("remote", "add", "origin", origin.Dir)
	return origin
}

// Clone clones r; options go to git clone.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	clone := &Repo{TempDir(r.t), r.t}
	clone.Git(append([]string{"clone", "-q", "--template=", "file://" + r.Dir, "."}, options...)...)
	return clone
}
