package extract

import "slices"

// This file turns the clauses of languages that put the verb last, and mark case
// with suffixes, into the subject, verb and object that the rest of the package reads.

// joinVerb joins a noun to its light verb, and a verb to its helpers: "push
// qilib qo'ydim" becomes one verb with the sense of the first word and the tense,
// person and polarity of the last.
func joinVerb(p phrase) (token, int) {
	t, n := p[0], 1
	if t.is(commit, push, merge, tag, deploy, request, build, live, pass, clean, fail) && !t.is(final, preposition) {
		if rest := p[1:].skip(adverb); rest.at(0).is(light) {
			t, n = t.minus(order).plus(rest[0].classes...), len(p)-len(rest)+1
		}
	}
	for t.is(final) && p.at(n).is(helper) && (t.is(converb) || !p[n].is(light)) {
		if p[n].is(final) {
			t = t.minus(converb, participle)
		}
		t = t.minus(participle).plus(p[n].minus(create, add, done).classes...)
		n++
	}
	return t, n
}

// closesClause reports whether t is a verb that ends its clause.
func closesClause(t token, rest phrase) bool {
	return t.is(final) && (!t.is(participle) || t.is(self) || len(rest) == 0 || rest[0].is(and, comma, but, colon))
}

func (c *clause) parseVerbLast() {
	c.verb = c.words.last()
	arguments := c.words[:len(c.words)-1]
	var theme, rest phrase
	for _, t := range arguments {
		switch {
		case t.is(postposition):
			start := 0
			if theme.last().isLiteral() || theme.last().is(trunk) {
				start = len(theme) - 1
			}
			rest, theme = concat(rest, phrase{t.plus(preposition)}, theme[start:]), theme[:start]
		case t.is(to, from, in) && !t.isCheck():
			// A case suffix covers its word and the names or adjectives before it.
			start := len(theme)
			if !t.isLiteral() && !t.is(trunk) && (theme.last().isLiteral() || theme.last().is(trunk, environment)) {
				start--
			}
			marker := token{text: t.text, classes: append(caseOf(t), preposition)}
			rest = concat(rest, phrase{marker}, theme[start:], phrase{t.minus(to, from, in, at)})
			theme = theme[:start]
		case t.is(adverb):
			c.aux = append(c.aux, t)
		default:
			theme = append(theme, t)
		}
	}
	c.subject, c.object = theme, rest
}

func caseOf(t token) []class {
	return slices.DeleteFunc([]class{to, from, in, at}, func(c class) bool { return !t.is(c) })
}

// finite returns the verb that gives c its tense and mood: its own, or for a
// converb the next that has any.
func (c *clause) finite() token {
	for c.verb.is(converb) && c.next != nil {
		c = c.next
	}
	return c.verb
}
