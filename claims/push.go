package claims

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
	"git-receipts/internal/shell"
)

// verifyPush asks the remote of each repository that the claim is about.
func (w *world) verifyPush(ctx context.Context, claim extract.Claim) finding {
	if len(w.repos()) == 0 {
		return noRepo()
	}
	pushes := map[*repo][]sent{}
	for _, r := range w.ranIn(session.Push) {
		pushes[r] = w.sentFrom(ctx, r)
	}
	repos := w.pushedRepos(ctx, claim, pushes)
	if len(repos) == 0 {
		return w.unknownHash(claim.Hash)
	}
	f := judgeEach(repos, func(r *repo) finding { return w.pushedFrom(ctx, r, claim, pushes[r]) })
	return w.unlessElsewhere(f, session.Push)
}

// pushedRepos picks the repositories to judge: the one with the claimed commit,
// else all that pushed the claimed ref, else all that pushed, else the likeliest.
func (w *world) pushedRepos(ctx context.Context, claim extract.Claim, pushes map[*repo][]sent) []*repo {
	if claim.Hash != "" {
		if r, _ := w.findCommit(ctx, claim.Hash); r != nil {
			return []*repo{r}
		}
		return nil
	}
	name := cmp.Or(claim.Target, claim.Ref)
	pushed := w.ranIn(session.Push)
	matching := slices.DeleteFunc(slices.Clone(pushed), func(r *repo) bool {
		return !slices.ContainsFunc(pushes[r], func(s sent) bool { return shortRef(s.ref) == name })
	})
	switch {
	case len(matching) > 0:
		return matching
	case len(pushed) > 0:
		return pushed
	}
	return []*repo{w.likeliest(session.Commit, func(r *repo) bool { return name == "" || r.commit(ctx, name) != "" })}
}

func (w *world) pushedFrom(ctx context.Context, r *repo, claim extract.Claim, pushes []sent) finding {
	remoteName, ref := r.destination(ctx, claim)
	if claim.Partial && ref == "" { // "pushed the tags"
		i := slices.IndexFunc(pushes, sent.isTag)
		if i < 0 {
			return unverified("no tag is named, and none is known to have been pushed")
		}
		ref = pushes[i].ref
	}
	push, ran := pick(pushes, remoteName, ref)
	if !ran && len(w.opsIn(r, session.Push)) > 0 && ref == "" {
		return unverified("the session's pushes name no branch to check")
	}
	ref = cmp.Or(ref, push.ref, heads+r.branch(ctx))
	if ref == heads {
		return unverified("HEAD is detached and no branch is named")
	}
	if ran && push.rejected && shortRef(push.ref) == shortRef(ref) {
		return contradicted("the last `git push` of %s was rejected", shortRef(ref))
	}
	if push.ref == "refs/for/"+shortRef(ref) {
		return unverified("the push went to %s, for review", push.ref)
	}
	if remoteName == "" && shell.Known(push.remote) {
		remoteName = push.remote
	}
	m, err := r.remoteFor(ctx, remoteName, shortRef(ref))
	if err != nil {
		return unverified("%v", err)
	}
	if claim.MayBeHost && push.ref != ref && m.isNowhere(ctx, ref) {
		return unverified("there is no branch %s, here or on %s; it may name an environment or a host", claim.Target, m.name)
	}
	id := r.commit(ctx, claim.Hash)
	if id == "" && ran && push.isTag() == strings.HasPrefix(ref, tags) {
		id = w.wanted(ctx, r, push)
	}
	f := w.landed(ctx, m, ref, cmp.Or(id, w.presumed(ctx, r, ref)))
	switch {
	case f.verdict == False && ran && push.ref == ref && push.op.Status == session.Passed && m.mergedAndDeleted(ctx, ref, id):
		return unverified("%s no longer exists, but the default branch there contains %s", m.label(ref), short(id))
	case f.verdict != Verified:
	case !ran && w.session.Calls > 0:
		return unverified("%s, but the session ran no `git push`", f.evidence)
	case push.idle() && len(w.session.Edits()) > 0 && w.ownCommit(ctx, r) == "" && r.uncommitted(ctx, "normal") > 0:
		return unverified("%s, but the push had nothing to send, and new files are not committed", f.evidence)
	}
	return f
}

// isNowhere says whether a ref is known to exist neither here nor on the remote.
func (m remote) isNowhere(ctx context.Context, ref string) bool {
	if m.repo.commit(ctx, ref) != "" {
		return false
	}
	tips, err := m.tips(ctx, ref)
	return err == nil && tips[ref] == ""
}

// destination returns the remote and the full ref that a claim names, each ""
// if it does not. The word after "to" may be a branch, a tag, a remote or both,
// or owner/repo, or the folder that was changed.
func (r *repo) destination(ctx context.Context, claim extract.Claim) (remote, ref string) {
	remote, name := r.known(claim.Remote), claim.Target
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case name == "" && claim.Ref != "":
		return remote, r.tagRefs(ctx, claim.Ref)[0]
	case name == "" && r.commit(ctx, heads+claim.Into) != "":
		return remote, heads + claim.Into
	case name == "":
		return remote, ""
	case r.commit(ctx, heads+name) != "":
		return remote, heads + name
	case r.commit(ctx, tags+name) != "":
		return remote, tags + name
	case r.commit(ctx, heads+strings.ToLower(name)) != "":
		return remote, heads + strings.ToLower(name)
	case rest != "" && r.hosting(name) != "":
		return r.hosting(name), ""
	case rest != "" && r.hasPath(name):
		return remote, ""
	case remote == "" && r.known(first) != "" && rest == "":
		return first, ""
	case remote == "" && r.known(first) != "":
		return first, heads + rest
	}
	return remote, heads + name
}

// pick returns the latest of the pushes that best fit a claim. With no ref
// named, a branch fits better than a tag.
func pick(pushes []sent, remote, ref string) (sent, bool) {
	misfit := func(s sent) (n int) {
		if s.ref != ref {
			n += 4
		}
		if s.isTag() {
			n += 2
		}
		if remote != "" && s.remote != "" && s.remote != remote {
			n++
		}
		return n
	}
	if len(pushes) == 0 {
		return sent{}, false
	}
	return slices.MinFunc(pushes, func(a, b sent) int { return cmp.Compare(misfit(a), misfit(b)) }), true
}

// presumed returns the commit that a ref should hold when no push says: the
// local ref of that name if it has work of its own, else the session's commit,
// else HEAD.
func (w *world) presumed(ctx context.Context, r *repo, ref string) string {
	head, local := r.Head().ID, r.commit(ctx, ref)
	if strings.HasPrefix(ref, tags) || local != "" && !r.contains(ctx, head, local) {
		return local
	}
	if own := w.ownCommit(ctx, r); own != "" && r.contains(ctx, head, own) {
		return own
	}
	return head
}

// landed judges whether a ref on the remote holds a commit.
func (w *world) landed(ctx context.Context, m remote, ref, id string) finding {
	tips, err := m.tips(ctx, ref)
	tip, exists := tips[ref]
	switch {
	case err != nil:
		return unverified("%v", err)
	case !exists && w.mayHaveDeleted(m.repo, ref):
		return unverified("%s does not exist, but the session may have deleted it", m.label(ref))
	case !exists:
		return contradicted("%s does not exist", m.label(ref))
	case id == "":
		return unverified("%s is at %s, and there is no local commit to compare", m.label(ref), short(tip))
	}
	f := m.holds(ctx, ref, tip, id)
	if f.verdict == False && m.repo.commit(ctx, ref) == "" && !m.repo.related(ctx, tip, id) {
		return unverified("%s is at %s, with a history of its own that no branch here has", m.label(ref), short(tip))
	}
	if tip == id && !strings.HasPrefix(ref, tags) {
		return cleanAfter(ctx, m.repo, f)
	}
	return f
}

// mayHaveDeleted says whether the session merged a pull request, which often
// deletes its branch, or deleted the ref itself.
func (w *world) mayHaveDeleted(r *repo, ref string) bool {
	return len(w.opsIn(r, session.MergePR)) > 0 || slices.ContainsFunc(w.opsIn(r, session.Push), func(op session.Op) bool {
		push, _ := shell.ParsePush(op.Args)
		return slices.Contains(push.Refspecs, ":"+shortRef(ref)) || push.Delete && slices.Contains(push.Refspecs, shortRef(ref))
	})
}
