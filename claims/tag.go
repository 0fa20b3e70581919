package claims

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
)

// verifyTag looks for a tag here and on the remote. Either will do: that it
// was pushed is a claim of its own.
func (w *world) verifyTag(ctx context.Context, claim extract.Claim) finding {
	name := claim.Target
	if ops := w.session.Ops(session.Tag); name == "" && len(ops) > 0 && len(ops[len(ops)-1].Args) > 0 {
		name = ops[len(ops)-1].Args[0]
	}
	if name == "" {
		return skip("no tag is named")
	}
	r := w.likeliest(session.Tag, func(r *repo) bool { return r.commit(ctx, r.tagRefs(ctx, name)[0]) != "" })
	if r == nil {
		return noRepo()
	}
	return w.unlessElsewhere(r.named(w.taggedIn(ctx, r, r.tagRefs(ctx, name), claim)), session.Tag)
}

// tagRefs returns the ref of a tag that is here, else all the ways in which it
// may be spelt. "Tagged 1.2.0" is a fair account of v1.2.0.
func (r *repo) tagRefs(ctx context.Context, name string) []string {
	bare := strings.TrimPrefix(name, "v")
	refs := distinct([]string{tags + name, tags + "v" + bare, tags + bare})
	if i := slices.IndexFunc(refs, func(ref string) bool { return r.commit(ctx, ref) != "" }); i >= 0 {
		return refs[i : i+1]
	}
	return refs
}

// taggedIn judges a tag, given the ways in which it may be spelt.
func (w *world) taggedIn(ctx context.Context, r *repo, refs []string, claim extract.Claim) finding {
	name, local := shortRef(refs[0]), r.commit(ctx, refs[0])
	remoteName := r.known(claim.Remote)
	if push, ran := pick(w.sentFrom(ctx, r), remoteName, refs[0]); ran && remoteName == "" {
		remoteName = r.known(push.remote)
	}
	var tips map[string]string
	m, err := r.remoteFor(ctx, remoteName, r.branch(ctx))
	if err == nil {
		tips, err = m.tips(ctx, refs...)
	}
	published := ""
	if i := slices.IndexFunc(refs, func(ref string) bool { return tips[ref] != "" }); i >= 0 {
		published = tips[refs[i]]
	}

	at := cmp.Or(local, published)
	switch {
	case at == "" && errors.Is(err, errNoRemote):
		return contradicted("there is no tag %s", name)
	case at == "" && err != nil:
		return unverified("there is no tag %s here, and %v", name, err)
	case at == "":
		return contradicted("there is no tag %s, here or on %s", name, m.name)
	case claim.Hash != "" && !strings.HasPrefix(at, claim.Hash) && r.commit(ctx, claim.Hash) != at:
		return contradicted("tag %s is at %s, not %s", name, short(at), claim.Hash)
	case published == at:
		return verified("tag %s is at %s on %s", name, short(at), m.name)
	case err == nil:
		return verified("tag %s is at %s here, though not on %s", name, short(at), m.name)
	}
	return verified("tag %s is at %s here", name, short(at))
}
