package extract

import "math"

// anywhere is a reach, in sentences, that covers the whole message.
const anywhere = math.MaxInt

// retract withdraws the deeds that c takes back: "but it was rejected", "then
// deleted it", "actually, nothing was pushed". Failed checks are left to outcome.
func (f *finder) retract(c *clause) {
	if c.unreal {
		return
	}
	failed := c.verb.is(fail) && !c.negated || c.negated && c.verb.is(pass, done)
	undone := c.verb.is(undo) && c.verb.is(past) && !c.negated
	corrected := c.negated && c.isCorrection()
	if !failed && !undone && !corrected {
		return
	}
	theme := c.subject.nounPhrase()
	if undone && !c.aux.has(be) && !c.verb.is(final) {
		theme = c.object.nounPhrase()
	}
	kind := kindOf(theme.head())
	if kind == "" && corrected {
		kind = kindOf(c.verb)
	}
	last := f.recent(1)
	switch {
	case kind != "" && c.isCorrection():
		f.withdraw(subject{kind: kind}, anywhere)
	case kind != "" && !theme.has(indefinite, existing) && !theme.last().isLiteral() && len(c.object.governed(to)) == 0:
		f.withdraw(subject{kind: kind}, 0)
	case last == nil || last.Kind == Tests || last.Kind == Check && !corrected:
	case undone && last.Target != "" && theme.last().text == last.Target:
		last.withdrawn = true
	case last.sentence < f.sentenceNumber && !c.isCorrection() && (!undone || last.Kind != File):
	case theme.all(pronoun, adverb) && (len(theme) > 0 || c.elided), c.verb.is(fail) && c.object.nounPhrase().all(pronoun) && theme.has(forge, remote, person):
		last.withdrawn = true
	}
}

// isCorrection reports whether c's sentence, up to c, takes something back.
func (c *clause) isCorrection() bool {
	for ; c != nil; c = c.prev {
		if c.words.has(retraction) {
			return true
		}
	}
	return false
}
