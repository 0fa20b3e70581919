package githooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/term"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// sender sends verified commits and their receipts.
type sender struct {
	ctx     context.Context //nolint:containedctx // it lasts for one call of Push
	project *checks.Project
	args    []string
	report  Reporter
}

// all uses one connection where it can, and otherwise sends the receipts first.
func (s *sender) all(plan *pushplan.Plan, updates []Update) error {
	remotes, err := s.project.Store.Remotes(plan.Remote, true)
	if err != nil {
		return err
	}
	if plan.Mirror { // git sends the local notes ref itself, so it must have all that the remote does
		if _, err := Sync(s.ctx, s.project, plan.Remote); err != nil {
			return err
		}
		return s.plainly()
	}
	if len(remotes) == 1 && combinable(plan) {
		if done, err := s.together(plan, remotes[0], updates); done || err != nil {
			return err
		}
	}
	for _, remote := range remotes {
		publish(s.ctx, s.project, remote, updates, s.report)
	}
	return s.plainly()
}

// command prepares a git push that speaks to the user as git does.
func (s *sender) command(parcel string, args ...string) *git.Cmd {
	cmd := s.project.Repo.Command(s.ctx, append([]string{"push"}, args...)...).ForUser().With(handledVariable + "=" + parcel)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func (s *sender) plainly() error { return reported(s.command("", s.args...).Run()) }

func reported(err error) error {
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return ErrGitFailed
	}
	return err
}

// together pushes the commits and the parcel at once. It is not done if there is
// no parcel, or if the remote refused the commits along with the parcel.
func (s *sender) together(plan *pushplan.Plan, remote notes.Remote, updates []Update) (done bool, err error) {
	keys, err := pushedKeys(s.project, remote, updates)
	if err != nil {
		return false, err
	}
	parcel, err := s.project.Store.Pack(remote, keys)
	if err != nil || parcel.Commit == "" {
		return false, nil //nolint:nilerr // sending the receipts apart reports it, and lets the code go
	}
	quiet := slices.Contains(plan.Flags, "-q") || slices.Contains(plan.Flags, "--quiet")
	args := []string{"--porcelain"}
	if term.IsTerminal(int(os.Stderr.Fd())) && !quiet { //nolint:gosec // descriptors are small
		args = append(args, "--progress")
	}
	explicit := explicitArgs(plan)
	cmd := s.command(parcel.Commit, slices.Concat(args, explicit, []string{parcel.Refspec()})...)
	var stdout bytes.Buffer
	stderr := &verdictHolder{}
	cmd.Stdout, cmd.Stderr = &stdout, stderr
	err = reported(cmd.Run())

	statuses := git.ParsePush(stdout.Bytes())
	isNotes := func(status git.PushStatus) bool { return status.To == notes.Ref }
	at := slices.IndexFunc(statuses, isNotes)
	notesRejected := at >= 0 && statuses[at].Rejected()
	notesTaken := err == nil || (at >= 0 && !notesRejected)
	statuses = slices.DeleteFunc(statuses, isNotes)
	if notesRejected && slices.ContainsFunc(statuses, git.PushStatus.Rejected) {
		return false, nil
	}
	if !quiet || (err != nil && !notesRejected) {
		showStatuses(stdout.Bytes(), statuses)
	}
	if notesRejected {
		publish(s.ctx, s.project, remote, updates, s.report)
		return true, nil
	}
	_, _ = os.Stderr.Write(stderr.held)
	if notesTaken {
		s.report.Sent(remote, len(parcel.Records))
		err = errors.Join(err, s.project.Store.Delivered(remote, parcel))
	}
	return true, err
}

// showStatuses words git's machine-readable report as its usual one.
func showStatuses(out []byte, statuses []git.PushStatus) {
	short := strings.NewReplacer("refs/heads/", "", "refs/tags/", "")
	for line := range strings.SplitSeq(strings.TrimSpace(string(out)), "\n") {
		if at := git.ParsePush([]byte(line)); len(at) == 0 && line != "Done" && line != "" {
			fmt.Fprintln(os.Stderr, text.Line(line))
		} else if len(at) == 1 && slices.Contains(statuses, at[0]) {
			fmt.Fprintln(os.Stderr, text.Line(fmt.Sprintf(" %s %-17s %s -> %s", at[0].Flag, at[0].Summary, short.Replace(at[0].From), short.Replace(at[0].To))))
		}
	}
}

// verdictHolder passes git's messages on as they come, but holds back its
// closing error and advice, which are wrong if only the notes lost a race.
type verdictHolder struct{ held []byte }

func (h *verdictHolder) Write(data []byte) (int, error) {
	at := 0
	if h.held == nil {
		if at = bytes.Index(data, []byte("error: failed to push some refs")); at < 0 {
			return os.Stderr.Write(data)
		}
	}
	h.held = append(h.held, data[at:]...)
	_, err := os.Stderr.Write(data[:at])
	return len(data), err
}
