package githooks

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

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
