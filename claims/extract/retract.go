package extract

import "math"

// anywhere is a reach, in sentences, that covers the whole message.
const anywhere = math.MaxInt

// retract withdraws the deeds that c takes back: "but it was rejected", "then
// deleted it", "actually, nothing was pushed". Failed checks are left to outcome.
func (f *finder) retract(c *clause) {
	failed := c.verb.is(fail) && !c.negated || c.negated && c.verb.is(pass, done)
	undone := c.verb.is(undo) && c.verb.is(past) && !c.negated
	corrected := c.negated && c.isCorrection()
	if c.unreal || !failed && !undone && !corrected {
		return
	}
	theme := c.subject.nounPhrase()
	if undone && c.isActive() && !c.verb.is(final) {
		theme = c.object.nounPhrase()
	}
	kind := kindOf(theme.head())
	if kind == "" && corrected {
		kind = kindOf(c.verb)
	}
	// "A push failed" and "the push to prod failed" may be about another one.
	another := theme.has(indefinite, existing) || theme.last().isLiteral() || c.words.has(to)
	switch {
	case kind != "" && c.isCorrection():
		f.withdraw(matter{kind: kind}, anywhere)
	case kind != "" && !another:
		f.withdraw(matter{kind: kind}, 0)
	default:
		f.retractLast(c, theme)
	}
}

// retractLast withdraws the last claim if theme is its target, or a pronoun for it.
func (f *finder) retractLast(c *clause, theme phrase) {
	last := f.recent(1)
	if last == nil || last.Kind == Tests || last.Kind == Check {
		return
	}
	named := c.verb.is(undo) && last.Target != "" && theme.last().text == last.Target
	near := last.sentence == f.sentenceNumber || c.isCorrection() || c.verb.is(undo) && last.Kind == File
	refused := c.verb.is(fail) && !c.aux.has(be) && theme.has(forge, remote, person) && c.object.nounPhrase().all(pronoun) // "the hook rejected it"
	if named || near && (refused || theme.all(pronoun, adverb) && (len(theme) > 0 || c.elided)) {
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
