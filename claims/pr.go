package claims

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

var errNoPull = errors.New("no such pull request")

// pull is a pull request as gh reports it.
type pull struct {
	Number int    `json:"number"`
	State  string `json:"state"`
}

// verifyPR asks gh for the pull request: the one named, else the one that the
// session's `gh pr create` printed, else the current branch's.
func (w *world) verifyPR(ctx context.Context, claim extract.Claim) finding {
	found, err := w.findPull(ctx, claim.Target, session.CreatePR)
	mayHaveCreated := !w.session.Recorded || w.session.Opaque || w.session.Gaps ||
		slices.ContainsFunc(w.session.Ops(session.CreatePR), func(op session.Op) bool { return op.Status != session.Failed })
	switch {
	case err == nil:
		return verified("pull request #%d exists, and is %s", found.Number, strings.ToLower(found.State))
	case !errors.Is(err, errNoPull):
		return unverified("%v", err)
	case claim.Target != "":
		return contradicted("GitHub has no pull request #%s there", pullNumber(claim.Target))
	case mayHaveCreated:
		return unverified("no pull request is named, and the current branch has none")
	}
	return contradicted("the session created no pull request, and the current branch has none")
}

// findPull looks a pull request up by URL or number, or with "" by the current
// branch. errNoPull means that each repository worked in said it has none.
func (w *world) findPull(ctx context.Context, name, verb string) (pull, error) {
	name = cmp.Or(w.printedPull(name), name)
	if strings.Contains(name, "://") {
		if !w.onKnownGitHub(name) {
			return pull{}, errors.New("the URL is not that of a pull request on github.com or on a remote's host")
		}
		return viewPull(ctx, w.dir, name)
	}
	const mostRepos = 4
	repos := distinct(slices.Concat(w.ranIn(verb), w.repos()))
	if len(repos) == 0 {
		return pull{}, errors.New("there is no git repository to look the pull request up in")
	}
	failure := errNoPull
	for _, r := range repos[:min(len(repos), mostRepos)] {
		found, err := viewPull(ctx, r.Root, name)
		if err == nil {
			return found, nil
		}
		if !errors.Is(err, errNoPull) {
			failure = err
		}
	}
	return pull{}, failure
}

// printedPull returns the URL that `gh pr create` printed for a number, or with
// "" its latest. It may be in another repository than the current one.
func (w *world) printedPull(number string) string {
	for _, op := range slices.Backward(w.session.Ops(session.CreatePR)) {
		for word := range strings.FieldsSeq(op.Output) {
			if n := pullNumber(word); n != "" && n != word && (number == "" || n == number) {
				return word
			}
		}
	}
	return ""
}

// pullNumber returns the number in "12", "#12" or a pull request's URL, or "".
func pullNumber(name string) string {
	if _, rest, isURL := strings.Cut(name, "/pull/"); isURL {
		name = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	if name = strings.TrimPrefix(name, "#"); strings.Trim(name, "0123456789") != "" {
		return ""
	}
	return name
}

// onKnownGitHub keeps gh, which sends a token, from any host but the user's own.
func (w *world) onKnownGitHub(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" || u.User != nil || pullNumber(address) == "" {
		return false
	}
	if strings.EqualFold(u.Host, "github.com") {
		return true
	}
	r := w.repoAt(w.dir)
	return r != nil && slices.ContainsFunc(r.remotes(), func(name string) bool {
		return strings.EqualFold(hostOf(r.settings().Get("remote."+name+".url")), u.Host)
	})
}

// hostOf reads the host of a remote's URL, in scp's form too.
func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func viewPull(ctx context.Context, dir, name string) (pull, error) {
	ctx, cancel := context.WithTimeout(ctx, remoteTimeout())
	defer cancel()
	args := []string{"pr", "view"}
	if name != "" {
		if strings.HasPrefix(name, "-") {
			return pull{}, fmt.Errorf("%s does not name a pull request", name)
		}
		args = append(args, name)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "gh", append(args, "--json", "number,state")...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(git.CleanEnv(), "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0")
	unattended(cmd)
	out, err := cmd.Output()

	var found pull
	switch problem := stderr.String(); {
	case errors.Is(err, exec.ErrNotFound):
		return found, errors.New("gh is not installed, so the pull request was not looked up")
	case err == nil && json.Unmarshal(out, &found) == nil && shell.Listed("OPEN CLOSED MERGED", found.State):
		return found, nil
	case strings.Contains(problem, "Could not resolve to a PullRequest"), strings.Contains(problem, "no pull requests found"):
		return found, errNoPull
	case ctx.Err() != nil:
		return found, errors.New("gh did not answer in time")
	}
	return found, errors.New("gh could not look the pull request up; see: gh auth status")
}
