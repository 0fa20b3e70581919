package githooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"

	"golang.org/x/term"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/notes"
)

// sender sends verified commits and their receipts.
type sender struct {
	ctx     context.Context // it lasts for one call of Push
	project *checks.Project
	args    []string
	report  Reporter
	refusal string // the remote's answer to the notes, once the user has seen its words
}

// all uses one connection where it can, and otherwise sends the receipts first.
func (s *sender) all(plan *pushplan.Plan, updates []Update) error {
	remotes, errRemotes := s.project.Store.Remotes(plan.Remote, true)
	config, errConfig := s.project.Repo.Config()
	if err := cmp.Or(errRemotes, errConfig); err != nil {
		return err
	}
	if len(remotes) == 1 && combinable(plan, config) && !s.project.Sandboxed() {
		if done, err := s.together(explicitArgs(plan, config), remotes[0], updates); done || err != nil {
			return err
		}
	}
	for _, remote := range remotes {
		s.publish(remote, updates)
	}
	if plan.Mirror {
		return reported(s.command("", mirrorArgs(plan)...).Run())
	}
	return s.plainly()
}

// publish sends the receipts on their own, and repeats no refusal's words.
func (s *sender) publish(remote notes.Remote, updates []Update) {
	sent, err := publish(s.ctx, s.project, remote, updates)
	if unsent, ok := errors.AsType[*notes.UnsentError](err); ok && s.refusal != "" && unsent.Answer == s.refusal {
		unsent.Cause = nil
	}
	tell(s.report, remote, sent, err)
}

// command prepares a git push that speaks to the user as git does.
func (s *sender) command(parcel string, args ...string) *git.Cmd {
	cmd := s.project.Repo.Command(s.ctx, args...).ForUser().With(handledVariable + "=" + handledPrefix(s.project.Repo) + parcel)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

func (s *sender) plainly() error {
	return reported(s.command("", append([]string{"push"}, s.args...)...).Run())
}

func reported(err error) error {
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return ErrGitFailed
	}
	return err
}

// together pushes the commits and the parcel at once. It is not done if there is
// no parcel, or if the remote refused the commits along with the parcel.
func (s *sender) together(explicit []string, remote notes.Remote, updates []Update) (done bool, err error) {
	keys, err := pushedKeys(s.project, remote, updates)
	if err != nil {
		return false, err
	}
	parcel, err := s.project.Store.Pack(remote, keys)
	if err != nil || parcel.Commit == "" {
		return false, nil // sending the receipts apart reports it, and lets the code go
	}
	quiet := Quiet(explicit)
	args := []string{"push", "--porcelain"}
	if term.IsTerminal(int(os.Stderr.Fd())) && !quiet {
		args = append(args, "--progress")
	}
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
	if notesRejected {
		s.refusal = statuses[at].Summary
	}
	statuses = slices.DeleteFunc(statuses, isNotes)
	if notesRejected && slices.ContainsFunc(statuses, git.PushStatus.Rejected) {
		return false, nil
	}
	if !quiet || (err != nil && !notesRejected) {
		showStatuses(stdout.Bytes())
	}
	if notesRejected {
		s.publish(remote, updates)
		return true, nil
	}
	_, _ = os.Stderr.Write(stderr.held)
	if notesTaken {
		s.report.Sent(remote, len(parcel.Records))
		err = errors.Join(err, s.project.Store.Delivered(remote, parcel))
	}
	return true, err
}
