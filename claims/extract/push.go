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
	case goal.has(trunk, branch, remote), goal.has(forge) && !goal.head().is(foreign):
		return true
	case d.involves(foreign):
		return isBranchLike(goal) && !d.theme.has(version)
	case isGitPlace(goal):
		return true
	case goal.at(0).is(determiner), len(goal) == 1 && !startsLower(goal[0].text):
		return false
	}
	// With nowhere to go and no mark of a homonym, anything can be pushed: "the translations".
	isPlain := d.isActive() && d.theme.at(0).is(determiner) && d.rest.all(adverb, clean)
	return d.isAboutWork() || isPlain || d.isListed() && d.prev.verb.is(commit, merge, tag)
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
	if name := d.apposedBranch(goal); name != "" {
		return name
	}
	if named := (phrase{d.antecedent()}); isBranchLike(named) {
		return branchIn(named) // "`fix/login`, which I pushed"
	}
	return cmp.Or(branchIn(d.theme.flat()), branchIn(d.rest.governed(as, at)), d.workBranch())
}

// apposedBranch returns a branch that is named as an afterthought: "to your
// branch, `fix/login`", "pushed (branch `fix/login`)".
func (d deed) apposedBranch(goal phrase) string {
	if aside := d.words.last().aside; aside.at(0).is(branch) {
		return branchIn(concat(aside[:1], aside[1:].skip(colon)))
	}
	if !d.next.isListed() || !d.next.isFragment() || d.next.link.has(and) || !concat(goal, d.theme).has(branch, forge) {
		return ""
	}
	if name := d.next.words.skip(preposition); isBranchLike(name) && !d.theme.has(code, refName) {
		return branchIn(name)
	}
	return ""
}

// workBranch returns the branch that the sentence has put the work on, for a push
// that names none: "created branch `x`, committed and pushed it".
func (d deed) workBranch() string {
	if !d.theme.all(pronoun, determiner, branch, work) {
		return ""
	}
	for c := d.clause; c.isListed() && c.prev.holds(); c = c.prev {
		p := c.prev
		switch place := p.object.governed(preposition); {
		case p.isFragment() && p.prev != nil && p.prev.words.last().is(branch) && isBranchLike(p.words):
			return branchIn(p.words) // "on a new branch, `x`,"
		case p.verb.is(create) && p.object.has(branch):
			return cmp.Or(branchIn(p.object.nounPhrase()), branchIn(p.object.governed(as)))
		case p.verb.is(commit) && !p.object.has(in, from, of, with, as) && isBranchLike(place):
			return branchIn(place)
		case d.theme.has(branch) && !p.verb.is(merge) && p.actor == author && d.theme.at(0).is(pronoun) && isBranchLike(place):
			return branchIn(place) // "applied it to `x` and pushed that branch"
		}
	}
	return ""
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
