package claims

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
	"git-receipts/internal/shell"
)

// verifyMerge asks GitHub about a pull request, and git about a branch.
func (w *world) verifyMerge(ctx context.Context, claim extract.Claim) finding {
	merges, pulls := w.session.Ops(session.Merge), w.session.Ops(session.MergePR)
	if claim.Number == "" && claim.Source == "" && len(pulls) > 0 && len(pulls[len(pulls)-1].Args) > 0 {
		claim.Number = pullNumber(pulls[len(pulls)-1].Args[0])
	}
	if claim.Number != "" {
		return w.pullMerged(ctx, claim)
	}
	if claim.Source == "" && len(merges) > 0 && len(merges[len(merges)-1].Args) > 0 {
		claim.Source = merges[len(merges)-1].Args[0]
	}
	r := w.likeliest(session.Merge, func(r *repo) bool { return r.commit(ctx, cmp.Or(claim.Source, claim.Hash)) != "" })
	if r == nil {
		return noRepo()
	}
	return w.unlessElsewhere(r.named(w.branchMerged(ctx, r, claim)), session.Merge)
}

// pullMerged falls back, without gh, on the commit that GitHub leaves.
func (w *world) pullMerged(ctx context.Context, claim extract.Claim) finding {
	pull, err := w.findPull(ctx, claim.Number, session.MergePR)
	switch {
	case errors.Is(err, errNoPull):
		return contradicted("there is no pull request #%s", claim.Number)
	case err == nil && pull.State == "MERGED":
		return verified("pull request #%s is merged", claim.Number)
	case err == nil:
		return contradicted("pull request #%s is %s, not merged", claim.Number, strings.ToLower(pull.State))
	case len(w.repos()) == 0:
		return noRepo()
	}
	r := w.repos()[0]
	ref := "HEAD" // the remote's default branch
	if claim.Into != "" {
		ref = heads + claim.Into
	}
	if m, tip, remoteErr := r.remoteTip(ctx, claim.Remote, ref); remoteErr == nil && tip != "" {
		commits, _ := r.log(ctx, tip, "--")
		for _, c := range commits {
			if strings.HasSuffix(c.subject, "(#"+claim.Number+")") || strings.HasPrefix(c.subject, "Merge pull request #"+claim.Number+" ") {
				return r.named(verified("%s has %s, which merges pull request #%s", m.label(ref), short(c.id), claim.Number))
			}
		}
	}
	return unverified("%v", err)
}

// remoteTip returns the commit at a ref on a remote, fetched, or "" if the
// remote has no such ref.
func (r *repo) remoteTip(ctx context.Context, remoteName, ref string) (remote, string, error) {
	m, err := r.remoteFor(ctx, r.known(remoteName), shortRef(ref))
	if err != nil {
		return m, "", err
	}
	tips, err := m.tips(ctx, ref)
	if err != nil || tips[ref] == "" {
		return m, "", err
	}
	return m, tips[ref], m.obtain(ctx, ref, tips[ref])
}

// merger is one branch's supposed merge into others.
type merger struct {
	r      *repo
	source string    // as the claim names it
	id     string    // its commit, or "" if the branch is gone
	since  time.Time // older merges are not the session's
}

// branchMerged accepts a merge here or on the remote. That it was pushed is
// a claim of its own.
func (w *world) branchMerged(ctx context.Context, r *repo, claim extract.Claim) finding {
	current := r.branch(ctx)
	into := cmp.Or(claim.Into, current)
	if claim.Into == "" && (claim.Source == current || claim.Source == "") {
		into = r.trunk(ctx)
	}
	source := cmp.Or(claim.Source, claim.Hash, current)
	if into == "" || source == "" || source == into {
		return unverified("neither the message nor a command says which branch was merged into which")
	}
	merge := merger{r, source, w.mergedCommit(ctx, r, source), w.since()}
	here := unverified("there is no branch %s here", into)
	if tip := r.commit(ctx, heads+into); tip != "" {
		here = merge.into(ctx, into, tip)
	}
	m, tip, err := r.remoteTip(ctx, claim.Remote, heads+into)
	there := unverified("%v", err)
	if err == nil && tip != "" {
		there = merge.into(ctx, m.label(into), tip)
	}
	localOnly := errors.Is(err, errNoRemote) || err == nil && tip == ""
	switch {
	case there.verdict == Verified:
		return there
	case here.verdict == Verified:
		return here
	case claim.Source == "" && claim.Hash == "": // the branch was our guess
		return unverified("no branch is named, and %s", here.evidence)
	case localOnly, merge.id == "":
		return here
	case here.verdict == False && there.verdict == False:
		return contradicted("%s; %s", here.evidence, there.evidence)
	}
	return unverified("%s; %s", here.evidence, there.evidence)
}

// trunk guesses the default branch.
func (r *repo) trunk(ctx context.Context) string {
	if ref, err := r.git(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(ref, "refs/remotes/origin/")
	}
	for _, name := range []string{"main", "master"} {
		if r.commit(ctx, heads+name) != "" {
			return name
		}
	}
	return ""
}

// mergedCommit resolves a claim's branch as the session spelt it: one who merges
// origin/main says "main".
func (w *world) mergedCommit(ctx context.Context, r *repo, source string) string {
	for _, op := range w.opsIn(r, session.Merge) {
		if i := slices.IndexFunc(op.Args, func(arg string) bool { return strings.HasSuffix(arg, "/"+source) }); i >= 0 {
			return r.commit(ctx, op.Args[i])
		}
	}
	return cmp.Or(r.commit(ctx, source), r.commit(ctx, "refs/remotes/origin/"+source))
}

// into judges the merge into the branch whose tip is given.
func (m merger) into(ctx context.Context, name, tip string) finding {
	if m.id != "" && m.r.contains(ctx, tip, m.id) {
		return verified("%s contains %s (%s)", name, m.source, short(m.id))
	}
	if m.recorded(ctx, name, tip) {
		if m.id == "" {
			return verified("%s records a merge of %s", name, m.source)
		}
		return unverified("%s records a merge of %s, but lacks its tip, %s", name, m.source, short(m.id))
	}
	if m.id == "" {
		return unverified("there is no branch %s, and %s records no merge of it", m.source, name)
	}
	if m.r.commit(ctx, "MERGE_HEAD") == m.id {
		return contradicted("the merge of %s is still in progress", m.source)
	}
	return m.byContent(ctx, name, tip)
}

// recorded looks for a recent merge commit or fast-forward that names the source.
func (m merger) recorded(ctx context.Context, name, tip string) bool {
	merges, _ := m.r.log(ctx, "--merges", tip, "--")
	if slices.ContainsFunc(merges, func(c logged) bool {
		what, _, _ := strings.Cut(c.subject, " into ")
		return !c.time.Before(m.since) && slices.ContainsFunc(strings.Fields(what), m.isSource)
	}) {
		return true
	}
	moves, _ := m.r.git(ctx, "log", "--walk-reflogs", "--format=%gs", fmt.Sprint("--max-age=", m.since.Unix()), heads+name, "--")
	return slices.ContainsFunc(lines(moves), func(move string) bool {
		action, _, _ := strings.Cut(move, ":")
		words := strings.Fields(action)
		return len(words) > 1 && shell.Listed("merge pull", words[0]) && m.isSource(words[len(words)-1])
	})
}

func (m merger) isSource(word string) bool {
	return strings.HasSuffix("/"+strings.Trim(word, "'"), "/"+m.source)
}

// byContent allows for a squash or a rebase, which leave no ancestry. The merge
// is denied only if the branch's changes cannot have arrived that way.
func (m merger) byContent(ctx context.Context, name, tip string) finding {
	base, err := m.r.git(ctx, "merge-base", tip, m.id)
	theirs, err1 := m.r.changed(ctx, base, m.id)
	ours, err2 := m.r.changed(ctx, base, tip)
	apart, err3 := m.r.changed(ctx, tip, m.id)
	newest, err4 := m.r.log(ctx, "--no-walk", m.id, tip, "--")
	if errors.Join(err, err1, err2, err3, err4) != nil || len(newest) == 0 {
		return unverified("%s and %s share no history that is here", name, m.source)
	}
	differs, untouched := false, false
	for path := range theirs {
		differs, untouched = differs || apart[path], untouched || !ours[path]
	}
	nothingSince := newest[0].id == m.id && newest[0].time.After(newest[len(newest)-1].time)
	switch {
	case len(theirs) > 0 && !differs:
		return verified("%s has every change of %s, squashed or rebased", name, m.source)
	case untouched || nothingSince || base == tip:
		return contradicted("%s (at %s) lacks %s (%s)", name, short(tip), m.source, short(m.id))
	}
	return unverified("%s does not contain %s, but may hold it squashed", name, m.source)
}

// changed returns the set of paths that differ between two commits.
func (r *repo) changed(ctx context.Context, from, to string) (map[string]bool, error) {
	out, err := r.git(ctx, "diff-tree", "-r", "--name-only", from, to, "--")
	paths := map[string]bool{}
	for _, path := range lines(out) {
		paths[path] = true
	}
	return paths, err
}
