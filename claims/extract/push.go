package extract

import (
	"cmp"
	"strings"
)

func (f *finder) push(d deed) {
	goal := d.pushGoal()
	if !d.isGitPush(goal) {
		return
	}
	claim := Claim{Kind: Push, Hash: f.justCommitted()}
	if hashes := ownHashes(d.all); len(hashes) > 0 {
		claim.Hash = hashes[len(hashes)-1]
	}
	claim.Remote, claim.Target = splitRemote(d.pushedBranch(goal))
	claim.Remote = cmp.Or(claim.Remote, d.all.find(remote).text)
	claim.MayBeHost = !d.all.has(branch, remote) && claim.Remote == "" && mayBeHost(claim.Target)
	claim.Partial = claim.Target == "" && goal.has(environment) && !goal.has(branch, remote) // "to the staging server"
	f.notePushed(d, &claim)
	f.add(claim)
	for _, trailer := range d.trailers() {
		other := trailer.words.skip(to)
		if claim.Target != "" && trailer.link.has(and) && other.at(0).is(code, trunk) && !other.has(version) {
			f.addTargeted(Push, other) // "to `a` and to `b`"
		}
	}
}

// pushGoal returns where a push went, which may follow a label: "Pushed: yes, to main".
func (d deed) pushGoal() phrase {
	v := d.value()
	if goal := d.rest.governed(to); len(goal) > 0 || v == nil {
		return goal
	}
	goal := v.words.skip(done, to).nounPhrase()
	if len(goal) == 0 && v.next.isListed() {
		goal = v.next.words.skip(to).nounPhrase()
	}
	if !isGitPlace(goal) {
		return nil
	}
	return goal
}

// isGitPush rules out "pushed onto the stack", "pushed the image to a registry"
// and "pushed the date to Friday". It allows "pushed to fix the crash".
func (d deed) isGitPush(goal phrase) bool {
	switch {
	case goal.has(trunk, branch, remote, forge):
		return true
	case d.involves(foreign):
		return isBranchLike(goal) && !d.theme.has(version)
	case isGitPlace(goal):
		return true
	case goal.at(0).is(determiner), len(goal) == 1 && !startsLower(goal[0].text):
		return false
	}
	return d.isAboutWork() || d.isListed() && d.prev.verb.is(commit, merge, tag)
}

// pushedBranch returns the branch of a push as it was written, if it was.
func (d deed) pushedBranch(goal phrase) string {
	if name := cmp.Or(branchIn(goal), branchIn(goal.last().aside)); name != "" {
		return name
	}
	// An ordinary word is a branch only when it is all that follows "to".
	if word := goal.at(0); len(goal) == 1 && len(d.rest) == 2 && (word.classes == nil || word.is(work, site, host, environment, live, gitTag, adverb)) {
		return word.text
	}
	if d.sendsTag() {
		return ""
	}
	if p := d.prev; d.theme.all(pronoun) && d.isListed() && p.verb.is(create) && p.object.has(branch) {
		return cmp.Or(branchIn(p.object.nounPhrase()), branchIn(p.object.governed(as))) // "created branch `x` and pushed it"
	}
	if p := d.prev; d.theme.all(pronoun) && d.isListed() && p.verb.is(commit) && !p.object.has(in, from, of, with, as) {
		if place := p.object.governed(preposition); isBranchLike(place) {
			return branchIn(place) // "committed on `fix/login` and pushed"
		}
	}
	if named := (phrase{d.antecedent()}); isBranchLike(named) {
		return branchIn(named) // "`fix/login`, which I pushed"
	}
	return cmp.Or(branchIn(d.theme.flat()), branchIn(d.rest.governed(as, at)))
}

// sendsTag reports whether a push's theme is a tag: "the tag" or v1.2, but not release-1.2.
func (d deed) sendsTag() bool {
	name := strings.TrimPrefix(d.theme.find(version).text, "v")
	return d.theme.has(tag) || !d.theme.has(branch) && startsWithDigit(name)
}

// notePushed gives a push the tag or merge that it sent, and tells a push of a
// tag from one of a branch.
func (f *finder) notePushed(d deed, claim *Claim) {
	var sent Kind
	if last := f.recent(0); last != nil && d.theme.all(pronoun, adverb) {
		sent, claim.Into = last.Kind, last.Into
	}
	if sent != Tag && !d.sendsTag() {
		return
	}
	name := d.theme.find(version).text
	if tagged := f.latest(Tag); tagged != nil && (name == "" || name == tagged.Target) {
		name, tagged.Remote = tagged.Target, claim.Remote
	}
	if claim.Target == "" {
		claim.Ref, claim.Partial = name, name == ""
	}
}
