package githooks

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// handledVariable tells the hook that git receipts push is sending the receipts.
// Its value is handledPrefix, then the notes commit that it sends, if any.
const handledVariable = "RECEIPTS_PUSHING"

// handledPrefix names the repository, since the pushes of its submodules inherit
// the variable and must still send their own receipts.
func handledPrefix(repo *git.Repo) string { return repo.CommonDir + ":" }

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
	handled, isHandled := strings.CutPrefix(os.Getenv(handledVariable), handledPrefix(p.Repo))
	at := slices.IndexFunc(updates, func(u Update) bool { return u.Ref == notes.Ref })
	isParcel := at >= 0 && isHandled && handled != "" && updates[at].Object == handled
	if at >= 0 && !isParcel {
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
		sent, unsent := publish(ctx, p, remote, updates)
		tell(report, remote, sent, unsent)
	}
	return err
}
