package claims

import (
	"context"
	"slices"
	"strings"
	"time"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
	"git-receipts/internal/text"
)

// verifyCommit looks for the named commit, or else for one that the session
// made in each repository where it tried.
func (w *world) verifyCommit(ctx context.Context, claim extract.Claim) finding {
	if len(w.repos()) == 0 {
		return noRepo()
	}
	if claim.Hash != "" {
		r, id := w.findCommit(ctx, claim.Hash)
		if r == nil {
			return w.unknownHash(claim.Hash)
		}
		return r.named(verified("commit %s exists", short(id)))
	}
	repos := w.ranIn(session.Commit)
	if len(repos) == 0 {
		repos = w.repos()[:1]
	}
	return w.unlessElsewhere(judgeEach(repos, func(r *repo) finding { return w.committedIn(ctx, r) }), session.Commit)
}

// findCommit returns the first repository that has a commit, and its full ID.
func (w *world) findCommit(ctx context.Context, hash string) (*repo, string) {
	for _, r := range w.repos() {
		if id := r.commit(ctx, hash); id != "" {
			return r, id
		}
	}
	return nil, ""
}

// unknownHash judges a hash that no known repository has. It is invented only if
// we know where the session used git.
func (w *world) unknownHash(hash string) finding {
	ops := slices.Concat(w.session.Ops(session.Commit), w.session.Ops(session.Push))
	printed := func(op session.Op) bool { return strings.Contains(op.Output, short(hash)) }
	if len(ops) == 0 || w.session.Gaps || slices.ContainsFunc(ops, printed) {
		return unverified("no repository known here has a commit %s", hash)
	}
	return w.unlessElsewhere(contradicted("no repository that the session worked in has a commit %s", hash), session.Commit, session.Push)
}

func (w *world) committedIn(ctx context.Context, r *repo) finding {
	if id := w.ownCommit(ctx, r); id != "" {
		if w.discarded(ctx, r, id) {
			return unverified("the session made commit %s, but no branch holds it now", short(id))
		}
		return cleanAfter(ctx, r, verified("the session made commit %s", short(id)))
	}
	ops := w.opsIn(r, session.Commit)
	if r.Head().ID == "" {
		return contradicted("the current branch has no commits")
	}
	// With a record of the session, a commit on a branch since left counts too.
	revs := []string{"--max-count=1", "HEAD", "--"}
	if w.session.Calls > 0 {
		revs = slices.Insert(revs, 1, "--branches")
	}
	commits, err := r.log(ctx, revs...)
	if err != nil || len(commits) == 0 {
		return unverified("the history cannot be read: %v", err)
	}
	newest := commits[0]
	neverTried := w.session.Calls > 0 && len(ops) == 0
	old := newest.time.Before(w.since())
	switch {
	case neverTried && (!old || w.session.Gaps || r.uncommitted(ctx, "normal") == 0):
		return unverified("the session ran no `git commit`; the newest commit is %s, of %s", short(newest.id), when(newest.time))
	case old:
		return contradicted("nothing new is committed: the newest commit is %s, of %s", short(newest.id), when(newest.time))
	case w.session.Calls == 0:
		return cleanAfter(ctx, r, verified("HEAD is %s, of %s", short(newest.id), when(newest.time)))
	case strings.Contains(ops[0].Output, "nothing to commit"):
		return unverified("`git commit` printed \"nothing to commit\", and %s is not provably the session's", short(newest.id))
	}
	return unverified("%s is recent, but not provably the session's", short(newest.id))
}

// discarded says whether a commit has left every branch, with nothing new in its
// place, as a rebase or a squash would leave.
func (w *world) discarded(ctx context.Context, r *repo, id string) bool {
	if r.contains(ctx, r.Head().ID, id) {
		return false
	}
	newest, err := r.log(ctx, "--max-count=1", "--ignore-missing", "--branches", "--remotes", "--tags", "HEAD", "--")
	return err == nil && (len(newest) == 0 || newest[0].time.Before(w.since()))
}

// cleanAfter withholds a verification while tracked files have changes: the
// work may be only partly in the commit.
func cleanAfter(ctx context.Context, r *repo, f finding) finding {
	if n := r.uncommitted(ctx, "no"); n > 0 {
		return unverified("%s, but changes to %s are not committed", f.evidence, text.Count(n, "tracked file"))
	}
	return f
}

// ownCommit returns the latest commit that the session provably made in a
// repository, or "". Being new is no proof: another program may commit too.
func (w *world) ownCommit(ctx context.Context, r *repo) string {
	ops := w.opsIn(r, session.Commit)
	if len(ops) == 0 {
		return ""
	}
	recent, _ := r.log(ctx, "--ignore-missing", "--branches", "HEAD", "--") // an error leaves the printed hashes
	for _, op := range ops {
		for _, hash := range slices.Backward(printedCommits(op.Output)) {
			if id := r.commit(ctx, hash); id != "" {
				return id
			}
		}
		if op.Status == session.Failed {
			continue
		}
		if id := w.madeBy(op, recent); id != "" {
			return id
		}
	}
	return ""
}

// madeBy picks the commit whose subject is in the command, or else the only one
// made while it ran.
func (w *world) madeBy(op session.Op, commits []logged) string {
	const leastSubject, slack = 8, 2 * time.Second
	var during []string
	for _, c := range commits {
		if len(c.subject) >= leastSubject && strings.Contains(op.Line, c.subject) && !c.time.Before(w.since()) {
			return c.id
		}
		if !op.Start.IsZero() && !c.time.Before(op.Start.Add(-slack)) && !c.time.After(op.End.Add(slack)) {
			during = append(during, c.id)
		}
	}
	if len(during) != 1 || strings.Contains(op.Output, "nothing to commit") {
		return ""
	}
	return during[0]
}

// printedCommits reads the hashes of lines such as "[main 3f9a1c2] subject".
func printedCommits(output string) []string {
	var hashes []string
	for _, line := range lines(output) {
		header, _, closed := strings.Cut(line, "] ")
		if words := strings.Fields(header); closed && len(words) > 1 && words[0][0] == '[' && isHex(words[len(words)-1]) {
			hashes = append(hashes, words[len(words)-1])
		}
	}
	return hashes
}

func isHex(s string) bool {
	const shortest = 4 // core.abbrev allows no fewer
	return len(s) >= shortest && strings.Trim(s, "0123456789abcdef") == ""
}
