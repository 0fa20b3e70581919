package extract

import "slices"

// token is a word, a fixed expression, a literal or a punctuation mark. The
// zero token has no class, so looking past the end of a phrase is harmless.
type token struct {
	text       string
	classes    []class
	aside      phrase // what stood in brackets after it
	start, end int    // its place in the line
}

// is reports whether t has any of the classes.
func (t token) is(classes ...class) bool {
	for _, c := range t.classes {
		if slices.Contains(classes, c) {
			return true
		}
	}
	return false
}

// plus returns t with more classes. Class lists are shared with the vocabulary
// and never changed in place.
func (t token) plus(classes ...class) token {
	t.classes = slices.Concat(t.classes, classes)
	return t
}

// minus returns t without the classes.
func (t token) minus(classes ...class) token {
	t.classes = slices.DeleteFunc(slices.Clone(t.classes), func(c class) bool {
		return slices.Contains(classes, c)
	})
	return t
}

func (t token) exists() bool { return t.text != "" }

// isLiteral reports whether t names one particular thing.
func (t token) isLiteral() bool {
	return t.is(code, quote, hash, issue, version, address, filePath, refName)
}

// isCheck reports whether t names the tests or another check.
func (t token) isCheck() bool { return t.is(tests, build, lint, typecheck) }

// phrase is a run of tokens.
type phrase []token

// at returns the token at i, or the zero token.
func (p phrase) at(i int) token {
	if i < 0 || i >= len(p) {
		return token{}
	}
	return p[i]
}

func (p phrase) last() token { return p.at(len(p) - 1) }

func (p phrase) index(classes ...class) int {
	return slices.IndexFunc(p, func(t token) bool { return t.is(classes...) })
}

func (p phrase) has(classes ...class) bool { return p.index(classes...) >= 0 }

// find returns the first token with any of the classes, or the zero token.
func (p phrase) find(classes ...class) token { return p.at(p.index(classes...)) }

// all reports whether every token has one of the classes.
func (p phrase) all(classes ...class) bool { return len(p.skip(classes...)) == 0 }

// skip drops the leading tokens that have any of the classes.
func (p phrase) skip(classes ...class) phrase {
	for len(p) > 0 && p[0].is(classes...) {
		p = p[1:]
	}
	return p
}

// before returns the tokens up to the first with any of the classes.
func (p phrase) before(classes ...class) phrase {
	if i := p.index(classes...); i >= 0 {
		return p[:i]
	}
	return p
}

// governed returns the noun phrase after the first preposition of the classes.
func (p phrase) governed(classes ...class) phrase {
	if i := p.index(classes...); i >= 0 {
		return p[i+1:].nounPhrase()
	}
	return nil
}

// nounPhrase returns the noun phrase that p opens with.
func (p phrase) nounPhrase() phrase {
	noun := false
	for i, t := range p {
		if t.is(preposition) || noun && t.is(determiner, gerund, past, hearsay) && !t.is(environment, work) {
			return p[:i]
		}
		noun = noun || !t.is(determiner, number, adverb, fresh, past)
	}
	return p
}

// head returns the noun that a noun phrase is about: its last ordinary word.
func (p phrase) head() token {
	for _, t := range slices.Backward(p) {
		if !t.isLiteral() && !t.is(number, adverb, determiner, pronoun, clean, remote) {
			return t
		}
	}
	return token{}
}

// flat returns p with its asides put back in line, except those about other people.
func (p phrase) flat() phrase {
	out := make(phrase, 0, len(p))
	for _, t := range p {
		if out = append(out, t); !t.aside.has(person) {
			out = append(out, t.aside...)
		}
	}
	return out
}
