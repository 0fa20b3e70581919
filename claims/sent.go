package claims

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-receipts/claims/internal/session"
	"git-receipts/internal/shell"
)

// sent is one ref that a push tried to update.
type sent struct {
	op     session.Op
	remote string // as the command named it, or ""
	source string // a revision, or "" if it cannot be known
	ref    string // the full name on the remote
	// What the push printed for the ref: the new tip, or that it was refused.
	printed  string
	rejected bool
}

func (s sent) isTag() bool { return strings.HasPrefix(s.ref, tags) }

// idle says whether git found nothing to send.
func (s sent) idle() bool {
	return s.op.Alone && strings.Contains(s.op.Output, "Everything up-to-date")
}

// sentFrom lists what the session's pushes from a repository tried to update,
// latest first.
func (w *world) sentFrom(ctx context.Context, r *repo) []sent {
	refs, _ := r.git(ctx, "for-each-ref", "--sort=-version:refname", "--sort=-creatordate", "--format=%(refname)", heads, tags)
	local := localRefs{all: lines(refs), current: r.branch(ctx)}
	var all []sent
	for _, op := range w.opsIn(r, session.Push) {
		all = append(all, local.sentBy(op)...)
	}
	return all
}

// localRefs is a repository's branches and tags, newest first.
type localRefs struct {
	all     []string
	current string
}

func (l localRefs) has(ref string) bool { return slices.Contains(l.all, ref) }

// qualify returns the full name that a ref gets on the remote.
func (l localRefs) qualify(name, source string) string {
	switch {
	case strings.HasPrefix(name, "refs/"):
		return name
	case strings.HasPrefix(source, tags), l.has(tags+source) && !l.has(heads+source):
		return tags + name
	}
	return heads + name
}

// sentBy reads a push's refspecs, or failing those, its output.
func (l localRefs) sentBy(op session.Op) []sent {
	push, _ := shell.ParsePush(op.Args) // an unknown option leaves the rest readable
	if push.Delete {
		return nil
	}
	reports := printedRefs(op.Output)
	specs := l.refspecs(push, reports)
	var all []sent
	for _, spec := range specs {
		source, name, mapped := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
		if !mapped {
			name = source
		}
		if source == "" {
			continue // a deletion
		}
		if name == "HEAD" || name == "@" || !shell.Known(name) || strings.Contains(name, "*") {
			name = l.current
			if i := slices.IndexFunc(reports, func(p report) bool { return p.source == "HEAD" || !shell.Known(spec) }); i >= 0 {
				name = reports[i].name
			}
			source = name
		}
		if name == "" {
			continue
		}
		s := sent{op: op, remote: push.Remote, source: source, ref: l.qualify(name, source)}
		s.readOutcome(reports)
		all = append(all, s)
	}
	return all
}

// refspecs spells out what a push sends, also where it leaves that to git.
func (l localRefs) refspecs(push shell.Push, reports []report) []string {
	specs := slices.DeleteFunc(slices.Clone(push.Refspecs), func(word string) bool { return word == "tag" })
	if len(specs) > 0 && !push.Tags {
		return specs
	}
	named := len(specs)
	for _, p := range reports {
		// In a loop, the output also holds other repositories' refs.
		if l.has(tags+p.source) || named == 0 && (l.has(heads+p.source) || p.source == "HEAD") {
			specs = append(specs, p.source+":"+p.name)
		}
	}
	newestTag := slices.IndexFunc(l.all, func(ref string) bool { return strings.HasPrefix(ref, tags) })
	switch {
	case len(specs) > 0:
		return specs
	case push.Tags && newestTag >= 0:
		return l.all[newestTag : newestTag+1]
	}
	return []string{"HEAD"}
}

func (s *sent) readOutcome(reports []report) {
	i := slices.IndexFunc(reports, func(p report) bool { return shortRef(p.name) == shortRef(s.ref) })
	if i >= 0 {
		s.printed, s.rejected = reports[i].tip, reports[i].rejected
	} else {
		s.rejected = len(reports) == 0 && strings.Contains(s.op.Output, "failed to push some refs")
	}
	// With other writes in the call, the refusal may be another command's.
	s.rejected = s.rejected && s.op.Alone
}

// report is a line of a push's output, such as "1a2b3c4..3f9a1c2  main -> main".
type report struct {
	source, name, tip string
	rejected          bool
}

// printedRefs reads the lines of a push, and not those of a fetch in the same
// call, which look the same.
func printedRefs(output string) []report {
	var reports []report
	fetching := false
	for _, line := range lines(output) {
		if strings.HasPrefix(line, "From ") || strings.HasPrefix(line, "To ") {
			fetching = line[0] == 'F'
		}
		before, after, _ := strings.Cut(line, " -> ")
		left, right := strings.Fields(before), strings.Fields(after)
		if fetching || len(left) < 2 || len(right) == 0 {
			continue
		}
		p := report{source: left[len(left)-1], name: right[0], rejected: left[0] == "!"}
		if _, tip, _ := strings.Cut(left[len(left)-2], ".."); isHex(strings.TrimPrefix(tip, ".")) {
			p.tip = strings.TrimPrefix(tip, ".")
		}
		if p.tip != "" || p.rejected || strings.HasSuffix(left[len(left)-2], "]") {
			reports = append(reports, p)
		}
	}
	return reports
}

// wanted returns the commit that a push should have left on the remote: what it
// printed, unless the session has committed to the same branch since. Commits
// that others made after the push are not the session's to answer for.
func (w *world) wanted(ctx context.Context, r *repo, s sent) string {
	printed, tip := r.commit(ctx, s.printed), r.commit(ctx, s.source)
	commits := w.opsIn(r, session.Commit)
	committedSince := len(commits) > 0 && commits[0].After(s.op.Moment)
	if printed != "" && !committedSince {
		return printed
	}
	own := w.ownCommit(ctx, r)
	switch {
	case s.isTag():
		return tip
	case own != "" && tip != "" && r.contains(ctx, tip, own) && (printed == "" || !r.contains(ctx, printed, own)):
		return own
	case own != "" && tip != "" && s.idle() && !committedSince && r.predates(ctx, tip, w.since()):
		return own // the work is on another branch than the one that was pushed
	case own != "" && printed != "" && !r.contains(ctx, printed, own):
		return printed // the later commit is on another branch
	}
	return cmp.Or(tip, printed)
}
