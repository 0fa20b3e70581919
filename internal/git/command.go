package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"git-receipts/internal/diag"
	"git-receipts/internal/text"
)

// Error is a git command that failed.
type Error struct {
	Verb     string // the subcommand
	ExitCode int    // -1 if a signal ended it
	Stderr   string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Verb, e.ExitCode)
	}
	message, _, _ := strings.Cut(e.Stderr, "\n\n") // git's advice follows a blank line
	var lines []string
	for line := range strings.Lines(strings.NewReplacer("fatal: ", "", "error: ", "", "\r", "").Replace(message)) {
		if line = strings.TrimSpace(line); line != "remote:" { // git pads what a server says
			lines = append(lines, line)
		}
	}
	return fmt.Sprintf("git %s: %s", e.Verb, text.Line(text.Clip(strings.Join(lines, "; "), 600)))
}

// ExitCode returns the status of the failed git command behind err, or 0 if
// there is none.
func ExitCode(err error) int {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.ExitCode
	}
	return 0
}

// Cmd is a git command that has not started.
type Cmd struct {
	*exec.Cmd
	ctx context.Context
}

var gitPath = sync.OnceValue(func() string {
	if path, err := exec.LookPath("git"); err == nil {
		return path
	}
	return "git"
})

// predictable is the settings of every git command of ours. A push sends real
// objects, so replacements must not stand in for them.
var predictable = [...]string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1"}

func command(ctx context.Context, dir string, env []string, args ...string) *Cmd {
	cmd := exec.CommandContext(ctx, gitPath(), args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, predictable[:])
	cmd.WaitDelay = time.Second // ssh may outlive git and hold its pipes
	return &Cmd{cmd, ctx}
}

// With adds NAME=value settings to the command's environment.
func (c *Cmd) With(env ...string) *Cmd {
	c.Env = append(c.Env, env...)
	return c
}

// Input gives the command its standard input.
func (c *Cmd) Input(data []byte) *Cmd {
	c.Stdin = bytes.NewReader(data)
	return c
}

// Output runs the command and returns what it printed, even if it failed.
func (c *Cmd) Output() ([]byte, error) {
	var stdout, stderr bytes.Buffer
	c.Stdout, c.Stderr = &stdout, &stderr
	start := time.Now()
	err := c.Run()
	diag.Log().Debug().Strs("git", c.Args[1:]).Dur("ms", time.Since(start)).Err(err).Send()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case c.ctx.Err() != nil:
		err = fmt.Errorf("git %s: %w", c.verb(), c.ctx.Err())
	case exited:
		err = &Error{c.verb(), exit.ExitCode(), strings.TrimSpace(stderr.String())}
	default:
		err = fmt.Errorf("run git: %w", err)
	}
	return stdout.Bytes(), err
}

// Text is Output without the final line end.
func (c *Cmd) Text() (string, error) {
	out, err := c.Output()
	return strings.TrimSuffix(string(out), "\n"), err
}

// Fields is Output for a command that ends each item with NUL.
func (c *Cmd) Fields() ([]string, error) {
	out, err := c.Output()
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

func (c *Cmd) verb() string {
	for i := 1; i < len(c.Args); i++ {
		if c.Args[i] == "-c" {
			i++
		} else if !strings.HasPrefix(c.Args[i], "-") {
			return c.Args[i]
		}
	}
	return ""
}

// CleanEnv returns this process's environment without the variables that tie
// git to one repository or change how it reads paths.
func CleanEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		switch name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
			"GIT_PREFIX", "GIT_INTERNAL_SUPER_PREFIX", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG",
			"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return true
		}
		return false
	})
}

// Quietly prefixes a git command with the settings that keep it from running
// hooks and from writing anything beside the index that it is given.
func Quietly(args ...string) []string {
	return append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=", "-c", "core.untrackedCache=false",
		"-c", "core.splitIndex=false", "-c", "index.sparse=false", "-c", "core.ignoreStat=false",
	}, args...)
}

// ForUser undoes the settings that make git's work predictable for us, for a
// command that runs the user's hooks. Only git's own messages stay in English.
func (c *Cmd) ForUser() *Cmd {
	c.Env = slices.DeleteFunc(c.Env, func(setting string) bool { return slices.Contains(predictable[:], setting) })
	return c.With("LANGUAGE=en")
}
