package extract

import "slices"

// actor says who did what a clause tells.
type actor int

const (
	unnamed   actor = iota // a passive, or a note without a subject
	author                 // "I", or a verb that shares an "I"
	bystander              // anybody else
)

// mood is how a clause stands to the facts.
type mood struct {
	actor   actor
	negated bool
	unreal  bool // planned, supposed, asked, reported, habitual or long past
	// governs is set when the clauses listed after this one are unreal too.
	governs bool
}

// holds reports whether the clause states a fact in its author's own voice.
func (m mood) holds() bool { return !m.negated && !m.unreal && m.actor != bystander }

// setMoods gives each clause of a sentence its mood. In a muted sentence only
// what the author says with "I" is a fact.
func setMoods(all []*clause, asked, muted bool) {
	for _, c := range all {
		if c.link.has(colon) && c.prev != nil && c.prev.mutes() {
			muted = true
		}
		if c.isOrder() && c.isAffirmed() {
			c.verb = c.verb.minus(order).plus(past) // "Open a PR: done"
		}
		c.share()
		c.setActor()
		c.setPolarity()
		c.setReality()
		if (muted || c.mark.is(cross)) && c.actor != author {
			c.unreal = c.unreal || muted
			c.negated = c.negated || c.mark.is(cross)
		}
	}
	for _, c := range all {
		c.applyCondition()
	}
	if asked {
		applyQuestion(all)
	}
}

// share completes "and pushed" from the clause before it.
func (c *clause) share() {
	if !c.elided || c.prev == nil || c.link.has(colon) {
		return
	}
	if c.link.has(relative) {
		c.subject = phrase{c.link.find(relative).plus(pronoun)}
		return
	}
	source := c.prev
	for source.isFragment() && source.isListed() {
		source = source.prev
	}
	// In "lint clean, pushed" it is not the linter that was pushed.
	startsOver := source.verb.is(pass, clean) && (kindOf(c.verb) != "" || c.verb.is(open)) && !source.unreal
	// Nor is it the author who has "no errors" in "I ran it, no errors".
	startsOver = startsOver || c.verb.is(zero) && source.subject.has(self)
	if startsOver || source.isFragment() || source.verb.is(final) || source.mark.exists() {
		return
	}
	c.subject, c.actor = source.subject, source.actor
	// A participle shares "will be" or "haven't"; a past tense cannot share "didn't".
	shared := source.aux.has(be, have) && (source.verb.is(past) || source.aux.has(modal)) || c.link.has(or)
	switch {
	case c.isListed() && shared && c.aux.all(adverb) && !c.aux.has(only):
		c.aux = concat(source.aux, c.aux)
	case source.aux.has(be) && !source.subject.has(self) && !c.aux.has(be, have, do):
		c.aux = concat(phrase{source.aux.find(be).minus(negation, modal)}, c.aux)
	}
}

func (c *clause) setActor() {
	doer := c.subject.before(preposition)
	agent := c.object.governed(by)
	switch {
	case c.finite().is(final) && c.finite().is(reader):
		c.actor = bystander
	case c.subject.has(self), c.finite().is(self), agent.has(self):
		c.actor = author
	case c.verb.is(passive) && doer.head().is(site) && len(agent) == 0: // a bot that was deployed did nothing
	case doer.has(reader), doer.head().is(person), c.verb.is(final) && (doer.has(person) || c.isThirdPerson()):
		c.actor = bystander
	case len(agent) > 0 && !agent.at(0).is(gerund) && c.verb.is(past) && c.actor != author:
		c.actor = bystander
	}
}

// isThirdPerson reports whether an inflected verb that is not the author's has
// somebody for its subject, rather than a check or the thing that was acted on.
func (c *clause) isThirdPerson() bool {
	return !c.verb.is(converb, passive, pass, fail, done, serving) && !c.words.has(tests, build, lint, typecheck, pronoun)
}

func (c *clause) setPolarity() {
	object := c.object.skip(adverb).at(0)
	noObject := object.is(negation) && !object.is(preposition) // "pushed nothing"
	neither := c.link.has(or) && c.prev != nil && c.prev.isFragment() && c.prev.negated
	c.negated = noObject || neither || c.aux.has(negation) || c.finite().is(negation) ||
		c.subject.before(preposition).has(negation)
}

func (c *clause) setReality() {
	inherited := c.prev != nil && c.prev.governs && c.staysGoverned()
	supposed := c.link.has(indirect) || c.isConditional()
	doubted := c.verb.is(hearsay) || c.words.at(0).is(hearsay) || c.aux.has(hearsay) || c.isOrder()
	elsewhen := c.isEarlier() || c.actor != author && c.words.has(habit) && !c.isSimplePast()
	c.governs = inherited || supposed && !c.link.has(temporal) || doubted || elsewhen && c.actor != author
	c.unreal = inherited || supposed || doubted || elsewhen || c.aux.has(modal) || c.finite().is(modal, question) || c.isUnvouched()
}

// staysGoverned reports whether c is still within the reach of an earlier "if" or "says".
func (c *clause) staysGoverned() bool {
	if c.link.has(but, colon) || c.link.has(so) && c.link.has(comma) || c.words.has(now) && c.prev.isEarlier() {
		return false
	}
	return c.actor != author || c.elided || !c.isListed() || c.prev.isFragment() && c.prev.isEarlier()
}

// isUnvouched reports whether c hangs on a clause that does not vouch for it:
// "a hook that checks the tests pass", "I'll fix it so the build passes".
func (c *clause) isUnvouched() bool {
	switch p := c.prev; {
	case p == nil:
		return false
	case c.link.has(relative):
		return p.unreal || p.actor == bystander
	case c.link.has(that) && c.actor == author:
		return p.unreal || p.negated
	case c.link.has(that):
		return !p.holds() || !p.words.last().is(confirm)
	case c.link.has(with):
		return !p.holds()
	case c.link.has(so) && !c.link.has(comma):
		return !p.holds() || !p.verb.is(past) && c.actor != author
	}
	return false
}

func (c *clause) isOrder() bool {
	return c.elided && !c.verb.is(retraction) && len(c.aux.skip(adverb)) == 0 && c.verb.is(order)
}

// isSimplePast reports whether c tells of one finished event.
func (c *clause) isSimplePast() bool {
	if tense := c.aux.find(be, have, do); tense.exists() {
		return tense.is(past)
	}
	return c.finite().is(past)
}

// isConditional reports whether c names a condition, or a time yet to come.
// "Before pushing" does neither: it only orders what was done.
func (c *clause) isConditional() bool {
	if c.link.has(earlier) && c.words.at(0).is(gerund) {
		return false
	}
	return c.link.has(condition) || c.finite().is(condition) || c.link.has(temporal) && c.isProspective()
}

// isProspective tells "once the tests pass" and "once merged" from "after the
// tests passed" and "after the fix".
func (c *clause) isProspective() bool {
	if c.isFragment() || c.words.at(0).is(gerund) {
		return c.words.has(reader)
	}
	return !c.isSimplePast() || c.elided && !c.verb.is(ran)
}

// isEarlier reports whether c tells of a time before this piece of work.
func (c *clause) isEarlier() bool {
	if c.words.has(now) {
		return false
	}
	if c.actor != author && c.words.has(already) || c.aux.find(have).is(past) && c.verb.is(past) && !c.link.has(temporal) {
		return true
	}
	if on := c.object.governed(preposition); c.verb.is(pass) && c.isSimplePast() && on.has(existing) && on.head().is(commit, work, trial) {
		return true // "it passed on the previous commit"
	}
	for i, t := range c.words {
		// "The earlier fix" dates the fix, not the deed.
		if t.is(earlier) && !c.words.at(i-1).is(from, of) && (!t.is(adverb) || !c.words.at(i-1).is(determiner)) {
			return true
		}
		if c.words.at(i-1).is(in) && isYear(t.text) && c.words[i+1:].nounPhrase().all(adverb) {
			return true
		}
	}
	return false
}

// applyCondition makes the states around a condition depend on it: "the image is
// deployed when a PR is opened". What the author did stays done.
func (c *clause) applyCondition() {
	if !c.isConditional() {
		return
	}
	if p := c.prev; p != nil && !c.link.has(comma, but, colon, and) {
		p.unreal = p.unreal || p.actor != author && (len(p.subject) > 0 || !p.verb.is(past))
		for n := c.next; n.isListed() && n.actor != author; n = n.next {
			n.unreal = true
		}
		return
	}
	for n := c.next; n != nil && !n.link.has(but) && n.actor != author; n = n.next {
		n.unreal = true
	}
}

// applyQuestion marks the clauses that a question mark covers: those from the
// last one that opens a question, or else from the last pause.
func applyQuestion(all []*clause) {
	for _, c := range slices.Backward(all) {
		c.unreal = true
		if c.words.at(0).is(asks) && !c.link.has(and) || c.verb.is(question) || c.link.has(but) {
			return
		}
	}
}

// mutes reports whether what c introduces, as a label or lead-in, is something
// other than a report of this work: a plan, an example, instructions, history.
func (c *clause) mutes() bool {
	reported := false
	for part := c; part != nil; part = part.prev {
		isFact := part.holds() || part.link.has(indirect) && part.actor == author // "how I fixed it"
		reported = reported || isFact && part.isSimplePast() && !part.verb.is(plan, hearsay) || part.passesAll()
		routine := part.words.has(do) && !part.words.has(past, negation, done) // "what the script does"
		if (part.words.has(plan) || routine) && !reported {
			return true
		}
		if part.link.has(but, colon) {
			break
		}
	}
	if c.isFragment() {
		return c.unreal || c.actor == bystander && !reported
	}
	return (c.unreal || c.actor == bystander) && (!reported || c.verb.is(hearsay))
}
