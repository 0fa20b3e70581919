package extract

// isActive reports whether c is "I pushed it", or the same with "I" left out.
func (c *clause) isActive() bool {
	if c.link.has(temporal) && c.verb.is(gerund) {
		return c.next != nil && c.next.holds() && c.next.actor == author // "after committing, I pushed"
	}
	if c.link.has(by) {
		return c.prev.holds() && c.prev.isActive() // "I updated it by merging main"
	}
	isPast := c.verb.is(past) || c.aux.find(do).is(past)
	return isPast && !c.aux.has(be) && (c.actor == author || len(c.subject) == 0)
}

// isPassive reports whether c tells the new state of one particular thing.
func (c *clause) isPassive() bool {
	subject := withoutFronted(c.subject)
	switch {
	case subject.nounPhrase().has(existing) && !subject.has(past), c.aux.has(still), c.isBackground():
		return false
	case kindOf(c.verb) != "" && !c.verb.is(past), c.verb.is(commit) && c.verb.is(weak) && !c.object.has(hash):
		return false // "is deploying", "is checked in the handler"
	case c.isPresentState() && c.next != nil && c.next.link.has(by):
		return false // "changes are deployed by merging"
	case !c.aux.has(be):
		return c.isHeadline(subject)
	}
	// "PRs are merged", like "a branch is pushed", states a rule.
	general := subject.at(0).is(indefinite) || len(subject) == 1 && subject[0].is(plural)
	return !general || c.aux.has(have, past) || c.words.has(now, address)
}

// isHeadline reports whether c is a passive without its "is": "changes pushed to
// main", but not "Dana pushed to main" or "the script pushed it".
func (c *clause) isHeadline(subject phrase) bool {
	next, head := c.object.at(0), subject.nounPhrase().head()
	transitive := next.exists() && !next.is(preposition, adverb, clean, address, issue, hash, version)
	switch {
	case transitive, subject.has(they), subject.at(0).is(indefinite):
		return false
	case !c.verb.is(past, live, serving, done, pass, clean, open):
		return false
	case !head.exists():
		return !c.verb.is(live) || c.words.has(address) || c.value() != nil && c.value().words.at(0).is(address)
	case head.is(file) && c.verb.is(create, add, save, commit):
		return true
	}
	return head.is(work, site, branch, trunk, environment, gitTag) || kindOf(head) != ""
}

// isBackground reports whether a passive only sets the scene: "when it was
// merged", "a change which was deployed", "was deployed on the old cluster".
func (c *clause) isBackground() bool {
	if c.elided && c.isListed() && c.prev.actor != author && c.prev.isBackground() {
		return true
	}
	return c.link.has(temporal) || c.isSimplePast() && (c.link.has(relative) || c.object.has(existing))
}

// isPresentState reports whether c says "is deployed", which may just as well
// describe how things are always done.
func (c *clause) isPresentState() bool {
	return c.aux.has(be) && !c.aux.has(have, past) && !c.words.has(now)
}

// sharedObject returns c's object, which in "created and pushed the tag" is the next verb's.
func (c *clause) sharedObject() phrase {
	for len(c.object) == 0 && c.verb.is(create, add, open, tag, merge) &&
		c.next.isListed() && c.next.elided && c.next.verb.is(past) {
		c = c.next
	}
	return c.object
}

// withoutFronted drops an opening such as "with that change" before a subject.
func withoutFronted(p phrase) phrase {
	for p.at(0).is(preposition) {
		p = p[1+len(p[1:].nounPhrase()):]
	}
	return p
}
