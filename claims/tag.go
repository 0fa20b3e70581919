package claims

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-receipts/claims/extract"
	"git-receipts/claims/internal/session"
)

// verifyTag looks for a tag here and on the remote. Either will do, unless the
// claim says that it was pushed.
func (w *world) verifyTag(ctx context.Context, claim extract.Claim) finding {
	name := claim.Target
	if ops := w.session.Ops(session.Tag); name == "" && len(ops) > 0 && len(ops[len(ops)-1].Args) > 0 {
		name = ops[len(ops)-1].Args[0]
	}
	if name == "" {
		return skip("no tag is named")
	}
	// "Tagged 1.2.0" is a fair account of v1.2.0.
	refs := distinct([]string{tags + name, tags + "v" + strings.TrimPrefix(name, "v"), tags + strings.TrimPrefix(name, "v")})
	localRef := func(r *repo) int {
		return slices.IndexFunc(refs, func(ref string) bool { return r.commit(ctx, ref) != "" })
	}
	r := w.likeliest(session.Tag, func(r *repo) bool { return localRef(r) >= 0 })
	if r == nil {
		return noRepo()
	}
	if i := localRef(r); i >= 0 {
		refs = refs[i : i+1]
	}
	return w.unlessElsewhere(r.named(w.taggedIn(ctx, r, refs, claim)), session.Tag)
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

	at := local
	if at == "" || claim.Pushed && published != "" {
		at = published
	}
	switch {
	case at == "" && errors.Is(err, errNoRemote):
		return contradicted("there is no tag %s", name)
	case at == "" && err != nil:
		return unverified("there is no tag %s here, and %v", name, err)
	case at == "":
		return contradicted("there is no tag %s, here or on %s", name, m.name)
	case claim.Hash != "" && !strings.HasPrefix(at, claim.Hash) && r.commit(ctx, claim.Hash) != at:
		return contradicted("tag %s is at %s, not %s", name, short(at), claim.Hash)
	case published == at && (local == "" || local == at):
		return verified("tag %s is at %s on %s", name, short(at), m.name)
	case !claim.Pushed && err == nil:
		return verified("tag %s is at %s here, though not on %s", name, short(at), m.name)
	case !claim.Pushed:
		return verified("tag %s is at %s here", name, short(at))
	case err != nil:
		return unverified("tag %s is here, but %v", name, err)
	case published == "":
		return contradicted("tag %s is here, but not on %s", name, m.name)
	}
	return contradicted("tag %s is at %s here, but at %s on %s", name, short(local), short(published), m.name)
}
