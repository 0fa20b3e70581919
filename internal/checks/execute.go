package checks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// ending is how a command ended: with an exit code, or with none for a reason.
type ending struct {
	exit   *int
	reason string
}

func (e ending) String() string {
	if e.exit == nil {
		return e.reason
	}
	switch *e.exit {
	case 126:
		return "exit code 126: the command could not be executed"
	case 127:
		return "exit code 127: the command was not found"
	}
	return fmt.Sprintf("exit code %d", *e.exit)
}

// outcome is Unknown unless the command itself gave an answer.
func (e ending) outcome() notes.Outcome {
	if e.exit == nil {
		return notes.Unknown
	}
	switch *e.exit {
	case 0:
		return notes.Passed
	case 126, 127, 128 + int(syscall.SIGINT), 128 + int(syscall.SIGKILL), 128 + int(syscall.SIGTERM):
		return notes.Unknown // the shell's own reports
	}
	return notes.Failed
}

// grace is how long a command has to stop when asked, and how long its
// background children may keep its output open after it has ended.
const grace = 2 * time.Second

// execute runs a command with sh in dir, with no input and both its outputs in
// one stream. When ctx or the timeout ends, so does its whole process group.
func execute(ctx context.Context, command, dir string, timeout time.Duration, output io.Writer) ending {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	flags := "-c"
	if strings.Contains(command, "\n") {
		flags = "-ec" // a later line must not hide an earlier one's failure
	}
	pipe, drain, err := relay(output)
	if err != nil {
		return ending{reason: fmt.Sprint("did not start: ", err)}
	}
	cmd := exec.CommandContext(ctx, "sh", flags, "--", command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, checkEnv(dir), pipe, pipe, grace
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a prompt on the terminal fails instead of hanging
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err = cmd.Run()
	stopped := ctx.Err() // a timeout that passes while the output drains is not the command's
	drain()
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // whatever ignored the request
	}
	switch {
	case errors.Is(stopped, context.DeadlineExceeded):
		return ending{reason: "timed out after " + text.Duration(timeout)}
	case cmd.ProcessState == nil || stopped != nil:
		return ending{reason: fmt.Sprint("did not finish: ", err)}
	case !cmd.ProcessState.Exited():
		return ending{reason: "ended by " + cmd.ProcessState.String()}
	}
	return ending{exit: new(cmd.ProcessState.ExitCode())}
}

// maxPipeSize is the most that a pipe holds.
const maxPipeSize = 1 << 20

// relay returns a pipe that leads to output, and a function to call once the
// command has ended. That waits for all that the command wrote, however slowly
// output takes it, but only for a grace on background children.
func relay(output io.Writer) (pipe *os.File, drain func(), err error) {
	reader, pipe, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	var copying sync.WaitGroup
	copying.Go(func() {
		defer reader.Close()
		if _, err := io.Copy(output, reader); errors.Is(err, os.ErrDeadlineExceeded) {
			rest := make([]byte, maxPipeSize)
			_ = reader.SetReadDeadline(time.Now().Add(grace / 10))
			n, _ := reader.Read(rest)
			_, _ = output.Write(rest[:n])
		}
	})
	return pipe, func() {
		_ = pipe.Close()
		_ = reader.SetReadDeadline(time.Now().Add(grace))
		copying.Wait()
	}, nil
}

// checkEnv is this process's environment without what git sets for hooks and
// subcommands, so that a check's own git commands find their own repositories.
func checkEnv(dir string) []string {
	env := slices.DeleteFunc(git.CleanEnv(), func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_CONFIG_PARAMETERS=") || strings.HasPrefix(setting, "GIT_EXEC_PATH=")
	})
	return append(env, "PWD="+dir)
}
