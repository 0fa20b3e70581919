package githooks

import (
	"bytes"
	"cmp"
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
	ctx     context.Context // it lasts for one call of Push
	project *checks.Project
	args    []string
	report  Reporter
}

// all uses one connection where it can, and otherwise sends the receipts first.
func (s *sender) all(plan *pushplan.Plan, updates []Update) error {
	remotes, errRemotes := s.project.Store.Remotes(plan.Remote, true)
	config, errConfig := s.project.Repo.Config()
	if err := cmp.Or(errRemotes, errConfig); err != nil {
		return err
	}
	if len(remotes) == 1 && !plan.Mirror && combinable(plan, config) && !s.project.Sandboxed() {
		if done, err := s.together(explicitArgs(plan, config), remotes[0], updates); done || err != nil {
			return err
		}
	}
	for _, remote := range remotes {
		publish(s.ctx, s.project, remote, updates, s.report)
	}
	if plan.Mirror {
		return reported(s.command("", mirrorArgs(plan)...).Run())
	}
	return s.plainly()
}

// command prepares a git push that speaks to the user as git does.
func (s *sender) command(parcel string, args ...string) *git.Cmd {
	cmd := s.project.Repo.Command(s.ctx, args...).ForUser().With(handledVariable + "=" + parcel)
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

// Quiet reports whether the arguments of a push ask for errors only.
func Quiet(args []string) bool {
	return slices.Contains(args, "-q") || slices.Contains(args, "--quiet")
}

// showStatuses words git's machine-readable report as its usual one.
func showStatuses(out []byte, statuses []git.PushStatus) {
	short := strings.NewReplacer("refs/heads/", "", "refs/tags/", "").Replace
	for line := range strings.SplitSeq(strings.TrimSpace(string(out)), "\n") {
		parsed := git.ParsePush([]byte(line))
		if len(parsed) == 1 && slices.Contains(statuses, parsed[0]) {
			summary, reason, _ := strings.Cut(strings.Replace(parsed[0].Summary, " (", "\t (", 1), "\t")
			refs := strings.TrimPrefix(short(parsed[0].From)+" -> "+short(parsed[0].To), " -> ")
			line = fmt.Sprintf(" %s %-17s %s%s", parsed[0].Flag, summary, refs, reason)
		} else if len(parsed) == 1 || line == "Done" || line == "" {
			continue
		}
		fmt.Fprintln(os.Stderr, text.Line(line))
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
