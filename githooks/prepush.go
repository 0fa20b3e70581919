package githooks

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// Reporter hears what happens beside the push itself.
type Reporter interface {
	Sent(remote notes.Remote, receipts int)
	Warn(problem error)
}

// handledVariable tells the hook that git receipts push is sending the receipts.
// Its value is the notes commit that it sends, if any.
const handledVariable = "RECEIPTS_PUSHING"

// readUpdates reads a hook's input, of which parse turns each line's fields into
// an update.
func readUpdates(input io.Reader, format git.Format, parse func(fields []string) Update) ([]Update, error) {
	var updates []Update
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) == 0 {
			continue
		}
		var update Update
		if len(fields) >= 3 { // read from the right, since a source as typed may hold spaces
			update = parse(fields[len(fields)-3:])
		}
		if !format.IsID(update.Object) || !format.IsID(update.Old) {
			return nil, hint.With(fmt.Errorf("this is not a line that git gives a hook: %q", text.Clip(lines.Text(), 200)), "git receipts doctor")
		}
		for _, id := range []*string{&update.Object, &update.Old} {
			if git.IsZero(*id) {
				*id = ""
			}
		}
		updates = append(updates, update)
	}
	return updates, lines.Err()
}

// PrePush is the pre-push hook, given git's two arguments and its input. It
// refuses tips that are not verified, and sends the receipts of those that are.
// Even a push with no refs to send takes revocations and later results along.
func PrePush(ctx context.Context, p *checks.Project, name, url string, input io.Reader, report Reporter) error {
	updates, err := readUpdates(input, p.Repo.Format, func(f []string) Update { return Update{Object: f[0], Ref: f[1], Old: f[2]} })
	if err != nil {
		return err
	}
	args := callersPushArgs()
	push, _ := shell.ParsePush(args) // git has accepted them
	handled, isHandled := os.LookupEnv(handledVariable)
	at := slices.IndexFunc(updates, func(u Update) bool { return u.Ref == notes.Ref })
	if at >= 0 && (handled == "" || updates[at].Object != handled) {
		remedy := "git receipts sync " + text.Quote(text.WithoutPassword(name))
		if push.Mirror {
			remedy = pushCommand(updates, name, args)
		}
		err = keepsNotes(p, updates[at], remedy)
	}
	if err == nil {
		err = Judge(p, updates, name, args...)
	}
	if push.DryRun {
		if err != nil {
			report.Warn(fmt.Errorf("without --dry-run: %w", err))
		}
		return nil
	}
	// A second push of the notes would make git's own fail.
	if err == nil && at < 0 && !isHandled {
		remote := notes.Remote{Name: name, URL: url}
		if name == url {
			remote.Name = ""
		}
		publish(ctx, p, remote, updates, report)
	}
	return err
}

// keepsNotes refuses an update of the notes ref that would lose records.
func keepsNotes(p *checks.Project, update Update, remedy string) error {
	if update.Old == "" {
		return nil
	}
	dropped, err := p.Store.Dropped(update.Old, update.Object)
	switch {
	case update.Object == "":
		err = fmt.Errorf("%w: it would delete %s", ErrRefused, notes.Ref)
	case errors.Is(err, git.ErrNoObject):
		err = fmt.Errorf("%w: it would overwrite receipts in %s that this clone has not seen", ErrRefused, notes.Ref)
	case len(dropped) > 0:
		err = fmt.Errorf("%w: it would drop records from %s in %s", ErrRefused, text.Count(len(dropped), "note"), notes.Ref)
	}
	return hint.With(err, remedy)
}

// pushedKeys returns the keys whose receipts travel with the updates.
func pushedKeys(p *checks.Project, remote notes.Remote, updates []Update) ([]string, error) {
	if view, err := p.View(); err != nil || view.Empty() {
		return nil, err
	}
	tips, err := tipsOf(p.Repo, updates)
	if err != nil || len(tips) == 0 {
		return nil, err
	}
	commits, err := newCommits(p.Repo, tips, updates, knownTo(remote.Name))
	for _, tip := range tips {
		commits = slices.Insert(commits, 0, tip.Commit)
	}
	return p.Keys(commits), err
}

// publish never stops the code: receipts that do not go now go next time.
func publish(ctx context.Context, p *checks.Project, remote notes.Remote, updates []Update, report Reporter) {
	keys, err := pushedKeys(p, remote, updates)
	sent := 0
	if err == nil {
		sent, err = p.Publish(ctx, remote, keys)
	}
	if err != nil {
		report.Warn(hint.With(err, "they will go with a later push, or with: git receipts sync "+text.Quote(remote.String())))
	} else if sent > 0 {
		report.Sent(remote, sent)
	}
}
