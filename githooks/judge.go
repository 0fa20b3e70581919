// Package githooks is publishing: the gate on a push, at either end, and the
// receipts that travel with it.
package githooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

// ErrRefused marks an error that is the gate's "no", rather than its failure.
var ErrRefused = errors.New("push refused")

// Update is one ref that a push sets or deletes.
type Update struct {
	Ref    string // the full name on the remote
	Object string // what it will hold; "" for a deletion
	Old    string // what it holds now, if known
}

// tip is a commit that a push publishes, and the ref that it goes to.
type tip struct {
	git.Commit
	ref string
}

// carriesCode reports whether ref is a branch, a tag, or Gerrit's way to a branch.
func carriesCode(ref string) bool {
	return slices.ContainsFunc([]string{"refs/heads/", "refs/tags/", "refs/for/"}, func(prefix string) bool { return strings.HasPrefix(ref, prefix) })
}

// tipsOf returns the commits that updates name as branches and tags.
func tipsOf(repo *git.Repo, updates []Update) ([]tip, error) {
	var tips []tip
	for _, update := range updates {
		if update.Object == "" || !carriesCode(update.Ref) {
			continue
		}
		id, object, err := repo.Peel(update.Object)
		if err != nil {
			return nil, fmt.Errorf("resolve %s: %w", text.Line(update.Ref), err)
		}
		if object.Kind == git.KindCommit {
			tips = append(tips, tip{git.Commit{ID: id, Tree: object.Header("tree")}, update.Ref})
		}
	}
	return tips, nil
}

// newCommits lists the tips' commits that a remote lacks, newest first. known
// is the rev-list option that names what it has.
func newCommits(repo *git.Repo, tips []tip, updates []Update, known string) ([]git.Commit, error) {
	var revs []string
	for _, tip := range tips {
		revs = append(revs, tip.ID)
	}
	for _, update := range updates {
		if update.Old != "" && carriesCode(update.Ref) {
			revs = append(revs, "^"+update.Old)
		}
	}
	return repo.Walk(revs, "--not", known)
}

// knownTo returns the rev-list option for the branches last seen on a remote.
// For a URL it matches nothing.
func knownTo(remote string) string { return "--remotes=" + remote + "/*" }

// gated returns the tips that need a pass: all but tags on commits that the
// remote has.
func gated(repo *git.Repo, updates []Update, known string) ([]tip, error) {
	tips, err := tipsOf(repo, updates)
	isTag := func(t tip) bool { return strings.HasPrefix(t.ref, "refs/tags/") }
	if err != nil || !slices.ContainsFunc(tips, isTag) {
		return tips, err
	}
	commits, err := newCommits(repo, tips, updates, known)
	isNew := make(map[string]bool, len(commits))
	for _, commit := range commits {
		isNew[commit.ID] = true
	}
	return slices.DeleteFunc(tips, func(t tip) bool { return isTag(t) && !isNew[t.ID] }), err
}

// blocked is a tip that is not verified.
type blocked struct {
	tip
	verdict checks.Verdict
}

// gate returns the tips that may not be pushed.
func gate(p *checks.Project, updates []Update, known string) ([]blocked, error) {
	if off, err := p.Off(); off || err != nil {
		return nil, err
	}
	tips, err := gated(p.Repo, updates, known)
	if err != nil {
		return nil, err
	}
	var found []blocked
	for _, tip := range tips {
		verdict, err := p.Commit(tip.Commit)
		if err != nil {
			return nil, err
		} else if verdict.Blocks() {
			found = append(found, blocked{tip, verdict})
		}
	}
	return found, nil
}

// refsExplained bounds the length of a refusal.
const refsExplained = 10

func refusal(p *checks.Project, found []blocked, remedy string) error {
	var reasons []string
	for _, b := range found[:min(len(found), refsExplained)] {
		reasons = append(reasons, p.Explain(b.ref, b.verdict))
	}
	if rest := len(found) - len(reasons); rest > 0 {
		reasons = append(reasons, "and "+text.Count(rest, "more ref"))
	}
	return hint.With(fmt.Errorf("%w: %s", ErrRefused, strings.Join(reasons, "\n")), remedy)
}

// Judge returns nil if the updates may go to a remote, and otherwise the
// refusal, whose hint is the command that clears it. pushArgs are the push's own
// arguments, where they are known.
func Judge(p *checks.Project, updates []Update, remote string, pushArgs ...string) error {
	found, err := gate(p, updates, knownTo(remote))
	if len(found) == 0 {
		return err
	}
	remedy := pushCommand(updates, remote, pushArgs)
	if !slices.ContainsFunc(found, func(b blocked) bool { return b.ID != found[0].ID }) {
		remedy = p.Remedy(found[0].verdict, remedy)
	}
	return refusal(p, found, remedy)
}

// pushCommand returns the git receipts push that makes the same push.
func pushCommand(updates []Update, remote string, args []string) string {
	if args == nil {
		args = []string{remote}
		for _, update := range updates {
			args = append(args, update.Object+":"+update.Ref)
		}
	}
	command := "git receipts push"
	for _, arg := range args {
		command += " " + text.Quote(text.WithoutPassword(arg))
	}
	return command
}
