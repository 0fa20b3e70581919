// Package pushplan works out what a git push would send, from refs and config
// alone. It opens no connection and runs no hook, as git push --dry-run would.
package pushplan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// A Plan is what one push would do. Its flags have config applied.
type Plan struct {
	shell.Push
	// Remote is the name or URL of the remote that git would choose.
	Remote  string
	Updates []Update
	// Refused says why git would stop without sending anything, or is "".
	// Updates then holds what the push was evidently meant to send.
	Refused string
}

// An Update is one ref that a push would set or delete.
type Update struct {
	// Source is the full name of the local ref, or the revision as typed.
	Source string
	// Object is the ID that is sent: for an annotated tag, the tag's own.
	Object string
	// Ref is the full name on the remote. For a short name it is a guess
	// from local refs, since git settles that by asking the remote.
	Ref           string
	Force, Delete bool
	// Unchanged marks a ref that the push does not name one by one, and that
	// the remote already had when it was last heard from.
	Unchanged bool
}

// Make plans "git push" with the given arguments in repo.
func Make(repo *git.Repo, args []string) (*Plan, error) {
	push, err := shell.ParsePush(args)
	if err != nil {
		return nil, err
	}
	local, err := Read(repo)
	if err != nil {
		return nil, err
	}
	return local.Plan(push)
}

// Plan plans a push from l. A source that names nothing is an error. Objects
// and names that rest on shell.Unknown are unknown in turn.
func (l *Local) Plan(push shell.Push) (*Plan, error) {
	p := planner{Local: l, plan: &Plan{Push: push, Remote: l.Remote(push.Remote)}}
	p.plan.Mirror = push.Mirror || l.Bool("remote."+p.plan.Remote+".mirror")
	specs := p.refspecs()
	for _, spec := range specs {
		if err := p.add(spec, specs); err != nil {
			return nil, err
		}
	}
	if follow := push.FollowTags; follow == nil && l.Bool("push.followtags") || follow != nil && *follow {
		if err := p.followTags(); err != nil {
			return nil, err
		}
	}
	return p.plan, nil
}

type planner struct {
	*Local
	plan    *Plan
	planned map[string]bool
}

func (p *planner) remoteSetting(name string) []string {
	return p.All("remote." + p.plan.Remote + "." + name)
}

// refspecs returns the refspecs in force, whether typed, implied or configured.
func (p *planner) refspecs() (specs []refspec) {
	for args := p.plan.Refspecs; len(args) > 0; args = args[1:] {
		text := args[0]
		if text == "tag" && len(args) > 1 {
			text, args = tags+args[1], args[1:]
		}
		if p.plan.Delete {
			text = ":" + text
		}
		specs = append(specs, p.mapped(parseRefspec(text)))
	}
	switch {
	case p.plan.Mirror:
		specs = append(specs, parseRefspec("+refs/*"))
	case p.plan.All:
		specs = append(specs, parseRefspec(heads+"*"))
	}
	if p.plan.Tags {
		specs = append(specs, parseRefspec(tags+"*"))
	}
	if len(specs) > 0 || p.plan.Delete {
		return specs
	}
	for _, text := range p.remoteSetting("push") {
		specs = append(specs, parseRefspec(text))
	}
	if len(specs) > 0 {
		return specs
	}
	return p.defaultRefspecs()
}

// mapped gives a bare ref name the destination that config has for it.
func (p *planner) mapped(spec refspec) refspec {
	ref := p.FullName(spec.src)
	if spec.dst != "" || ref == "" || ref == "HEAD" {
		return spec
	}
	for _, text := range p.remoteSetting("push") {
		if rule := parseRefspec(text); rule.dst != "" {
			if dst, ok := rule.apply(ref); ok {
				return refspec{src: spec.src, dst: dst, force: spec.force || rule.force}
			}
		}
	}
	if branch, ok := strings.CutPrefix(ref, heads); ok && shell.Listed("upstream tracking", p.Get("push.default")) {
		spec.dst = p.Get("branch." + branch + ".merge")
	}
	return spec
}

// defaultRefspecs applies push.default.
func (p *planner) defaultRefspecs() []refspec {
	mode := cmp.Or(p.Get("push.default"), "simple")
	branch := p.Branch()
	upstream := p.Get("branch." + branch + ".merge")
	current := refspec{src: "HEAD", dst: p.Head}
	switch {
	case mode == "matching":
		return []refspec{{matching: true}}
	case mode == "nothing":
		p.plan.Refused = `push.default is "nothing"`
	case branch == "":
		p.plan.Refused, current.dst = "HEAD is not on a branch", heads+"HEAD"
	case mode == "current", mode == "simple" && p.plan.Remote != p.fetchRemote():
	case p.plan.Remote != p.fetchRemote():
		p.plan.Refused = fmt.Sprintf("%s is not the upstream remote of %s", p.plan.Remote, branch)
	case upstream == "" && !p.Bool("push.autosetupremote"):
		p.plan.Refused = branch + " has no upstream branch"
	case upstream != "" && mode != "simple":
		current.dst = upstream
	case upstream != "" && upstream != p.Head:
		p.plan.Refused = "the upstream branch of " + branch + " has another name"
	}
	return []refspec{current}
}

// add plans one refspec, less what the negative ones among all exclude.
func (p *planner) add(spec refspec, all []refspec) error {
	switch {
	case spec.negative:
	case spec.matching, strings.Contains(spec.src, "*"):
		p.addMatches(spec, all)
	case spec.src == "":
		p.update(Update{Ref: p.destination(spec.dst, p.FullName(spec.dst)), Delete: true})
	default:
		source := cmp.Or(p.FullName(spec.src), spec.src)
		if source == "HEAD" {
			source = p.Head
		}
		object, err := p.Resolve(spec.src)
		if err != nil {
			return err
		}
		if ref := p.destination(cmp.Or(spec.dst, source), source); !excluded(all, ref) {
			p.update(Update{Source: source, Object: object, Ref: ref, Force: spec.force})
		}
	}
	return nil
}

// addMatches plans a wildcard, or ":" for the branches that both sides have.
func (p *planner) addMatches(spec refspec, all []refspec) {
	for _, name := range p.names() {
		ref, ok := spec.apply(name)
		if spec.matching {
			ref, ok = name, strings.HasPrefix(name, heads) && p.lastSeen(name) != ""
		}
		if ok && !excluded(all, ref) {
			object := p.Refs[name]
			unchanged := shell.Known(object) && object == p.lastSeen(ref)
			p.update(Update{Source: name, Object: object, Ref: ref, Force: spec.force, Unchanged: unchanged})
		}
	}
	if spec.matching || !p.plan.Prune && !p.plan.Mirror {
		return
	}
	for _, ref := range p.remoteRefs() {
		if source, ok := spec.reverse().apply(ref); ok && p.Refs[source] == "" && !excluded(all, ref) {
			p.update(Update{Ref: ref, Delete: true})
		}
	}
}

func (p *planner) update(u Update) {
	if p.planned[u.Ref] &&
		slices.ContainsFunc(p.plan.Updates, func(v Update) bool { return v.Ref == u.Ref && v.Object == u.Object }) {
		return
	}
	leased := slices.ContainsFunc(p.plan.Leases, func(name string) bool { return slices.Contains(spellings(name), u.Ref) })
	u.Force = !u.Delete && (u.Force || p.plan.Force || leased)
	if p.planned == nil {
		p.planned = map[string]bool{}
	}
	p.planned[u.Ref] = true
	p.plan.Updates = append(p.plan.Updates, u)
}

// destination completes a short name on the remote.
func (p *planner) destination(name, source string) string {
	switch {
	case strings.HasPrefix(name, "refs/"):
		return name
	case p.lastSeen(heads+name) != "":
		return heads + name
	case p.Refs["refs/"+name] != "":
		return "refs/" + name
	case strings.HasPrefix(source, tags):
		return tags + name
	}
	return heads + name
}

// lastSeen returns the remote-tracking value of a ref on the remote, or "".
func (p *planner) lastSeen(ref string) string {
	for _, text := range p.remoteSetting("fetch") {
		if tracking, ok := parseRefspec(text).apply(ref); ok && strings.HasPrefix(tracking, "refs/remotes/") {
			return p.Refs[tracking]
		}
	}
	return ""
}

// remoteRefs returns the remote's refs, as far as remote-tracking refs tell.
func (p *planner) remoteRefs() (refs []string) {
	for _, text := range p.remoteSetting("fetch") {
		for _, name := range p.names() {
			if ref, ok := parseRefspec(text).reverse().apply(name); ok && ref != heads+"HEAD" {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// followTags adds the annotated tags in the history of what is pushed.
func (p *planner) followTags() error {
	var merged []string
	for _, u := range p.plan.Updates {
		if !u.Delete && shell.Known(u.Object) {
			merged = append(merged, "--merged="+u.Object)
		}
	}
	if merged == nil {
		return nil
	}
	out, err := p.repo.Run(slices.Concat([]string{"for-each-ref", "--format=%(objecttype) %(refname)"}, merged, []string{tags})...)
	if err != nil {
		return fmt.Errorf("list the tags to follow: %w", err)
	}
	for line := range strings.SplitSeq(out, "\n") {
		if name, ok := strings.CutPrefix(line, "tag "); ok && !p.planned[name] && p.Refs[name] != "" {
			p.plan.Updates = append(p.plan.Updates, Update{Source: name, Object: p.Refs[name], Ref: name})
		}
	}
	return nil
}
