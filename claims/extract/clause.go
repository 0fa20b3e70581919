package extract

import "slices"

// clause is a stretch of a sentence with at most one verb of its own.
type clause struct {
	link       phrase // the punctuation and conjunctions before it
	mark       token  // its status emoji
	words      phrase
	prev, next *clause

	subject phrase // its own, or the one it shares with the clause before
	aux     phrase // auxiliaries, negations and adverbs before the verb
	verb    token  // or the adjective or preposition after "is"; none in a fragment
	object  phrase // all that follows the verb
	elided  bool   // it has no subject of its own

	mood
}

// isFragment reports whether the clause has no verb.
func (c *clause) isFragment() bool { return !c.verb.exists() && len(c.aux) == 0 }

// isListed reports whether the clause is joined to the last like an item in a list.
func (c *clause) isListed() bool {
	return c != nil && c.prev != nil && len(c.link) > 0 && c.link.all(comma, and)
}

// value returns the clause that answers c as a label, if there is one.
func (c *clause) value() *clause {
	if c.next != nil && c.next.link.has(colon) {
		return c.next
	}
	return nil
}

// clauses splits a sentence and parses each part.
func clauses(sentence phrase) []*clause {
	s := splitter{current: &clause{}}
	for i := range sentence {
		s.take(sentence.at(i-1), sentence[i], sentence[i+1:])
	}
	if len(s.current.words) == 0 && s.current.link.has(condition, temporal) {
		s.current.words = phrase{{}} // "Merge once:" introduces conditions
	}
	s.cut()
	for _, c := range s.done {
		c.parse()
	}
	return s.done
}

type splitter struct {
	done    []*clause
	current *clause
}

func (s *splitter) take(before, t token, rest phrase) {
	switch inClause := len(s.current.words) > 0; {
	case t.is(tick, cross):
		s.takeMark(t, rest)
	case t.is(period):
	case isLink(before, t, rest, inClause):
		s.cut(t)
	case inClause && s.current.link.has(temporal) && opensResult(before, t, rest):
		s.cut(token{classes: []class{comma}})
		s.current.words = phrase{t}
	case inClause && s.current.endsRelative(t):
		s.cut(token{classes: []class{comma}})
		s.current.words = phrase{t}
	case inClause && before.is(ran, cause) && isPassingState(t, rest):
		s.cut(token{classes: []class{with}})
		s.current.words = phrase{t}
	case inClause && opensClause(before, t, rest):
		s.cut(token{classes: []class{that}})
		s.current.words = phrase{t}
	default:
		s.current.words = append(s.current.words, t)
		if t.is(confirm) && len(rest) > 0 && !rest[0].is(preposition, comma, colon) {
			s.cut(token{classes: []class{that}})
		} else if closesClause(t, rest) {
			s.cut(token{classes: []class{comma}})
		}
	}
}

func (s *splitter) takeMark(t token, rest phrase) {
	pause := token{classes: []class{but}}
	switch {
	case len(s.current.words) == 0:
		s.current.mark = t
	case s.current.mark.exists() && len(rest) > 0: // here marks stand before their clauses
		s.cut(pause)
		s.current.mark = t
	default:
		s.current.mark = t
		s.cut(pause)
	}
}

// cut ends the current clause, unless it is empty, and adds to the next one's link.
func (s *splitter) cut(link ...token) {
	if c := s.current; len(c.words) > 0 || c.mark.exists() {
		if c.prev != nil {
			c.prev.next = c
		}
		s.done = append(s.done, c)
		s.current = &clause{prev: c}
	}
	s.current.link = append(s.current.link, link...)
}

// isLink reports whether t joins two clauses here.
func isLink(before, t token, rest phrase, inClause bool) bool {
	switch {
	case t.is(final), t.is(temporal) && !inClause && rest.at(0).is(colon): // "After:" is a label
		return false
	case t.is(by):
		return inClause && rest.at(0).is(gerund) && (kindOf(rest[0]) != "" || rest[0].is(create))
	case t.is(condition) && t.is(adverb): // "it passed every time"
		return len(rest) > 0 && !rest[0].is(comma, and, but)
	case t.is(that) && t.is(determiner):
		return before.is(confirm) || inClause && !before.is(preposition, past, determiner) || before.is(hearsay)
	case t.is(with):
		// "with all tests passing"
		ahead := rest.before(comma, but, colon, and)
		return ahead.last().is(pass, clean, fail) && slices.ContainsFunc(ahead[:len(ahead)-1], token.isCheck)
	}
	return t.is(comma, colon, and, but, so, that, relative, condition, temporal, indirect, except)
}

// opensClause reports whether t is the subject of a clause that no link
// announces, as in "the fix I pushed".
func opensClause(before, t token, rest phrase) bool {
	if t.is(final) || before.is(adverb, asks, modal, be, have, do) && !before.is(self) {
		return false
	}
	return t.is(self) || t.is(reader) && !before.is(preposition) && isVerb(rest.skip(adverb).at(0))
}

// opensResult reports whether t starts the main clause where no comma shows it:
// "after clearing the cache the build passes".
func opensResult(before, t token, rest phrase) bool {
	subject := rest.skip(determiner, whole, number)
	return t.is(determiner) && !before.is(determiner, preposition, gerund) &&
		subject.at(0).isCheck() && subject[1:].skip(adverb, be).at(0).is(pass, clean)
}

// endsRelative reports whether t resumes the sentence that c interrupts: "the
// build that was broken now passes".
func (c *clause) endsRelative(t token) bool {
	return t.is(now) && c.link.has(that) && c.prev != nil && c.prev.words.last().isCheck() && c.words.has(fail)
}

// isPassingState reports whether t opens "the suite green" or "all tests passing",
// which may follow a verb as its result.
func isPassingState(t token, rest phrase) bool {
	subject := rest.skip(determiner, whole, number)
	isWhole := !subject.at(0).is(narrow) || t.is(whole)
	return t.is(determiner) && !t.is(indefinite, zero) && subject.at(0).isCheck() && isWhole &&
		subject.at(1).is(pass) && subject[2:].all(adverb, comma)
}

// isVerb reports whether t can be the predicate of a clause.
func isVerb(t token) bool {
	return !t.is(code) && t.is(be, have, do, modal, verb, past, hearsay, confirm, ran, pass, clean, done, fail, pending, live)
}

// parse finds the subject, verb and object.
func (c *clause) parse() {
	words := c.words
	if words.last().is(final) {
		c.parseVerbLast()
		return
	}
	start := verbIndex(words)
	if start < 0 {
		c.subject = words
		return
	}
	end := start
	for end < len(words) && isAuxiliary(words[end], words.at(end+1)) {
		end++
	}
	for start > 0 && words[start-1].is(adverb, negation) && !words[start-1].is(pronoun) {
		start--
	}
	c.subject, c.aux = words[:start].skip(adverb), words[start:end]
	if contraction := c.aux.find(self, reader, pronoun); len(c.subject) == 0 && contraction.exists() {
		c.subject = phrase{contraction}
	}
	c.elided = len(c.subject) == 0
	if end < len(words) {
		c.verb, c.object = words[end], words[end+1:]
	}
}

func isAuxiliary(t, next token) bool {
	if t.is(clean) {
		return t.is(adverb) && isVerb(next) // "successfully pushed"
	}
	if t.is(whole) && t.is(pronoun) {
		return isVerb(next) || next.is(in, serving) // "they are all green"
	}
	return t.is(be, have, do, modal, negation, adverb) && !t.is(serving)
}

// verbIndex returns where the predicate starts, passing over the participles
// that only describe a noun, or -1.
func verbIndex(words phrase) int {
	for i, t := range words {
		switch {
		case t.is(order) && i == 0 && isImperative(words):
			return i
		case t.is(serving, open) && words.at(i-1).is(request, site, issue):
			return i
		case isVerb(t) && !describes(words, i):
			return i
		}
	}
	return -1
}

// isImperative tells "Build the image" from "Build passes".
func isImperative(words phrase) bool {
	first := words.at(0)
	if first.isCheck() || first.is(commit, push, merge, tag, deploy, trial) {
		return words.at(1).is(determiner, pronoun) && !words.at(2).is(pass, clean) || first.is(ran) && words.at(1).is(code)
	}
	return first.is(order)
}

// describes reports whether the verb form at i is used as an adjective or noun.
func describes(words phrase, i int) bool {
	before, t, rest := words.at(i-1), words[i], words[i+1:]
	if t.is(be, have, do, modal, zero) {
		return false
	}
	nounFollows := len(rest) > 0 && !rest[0].is(preposition, adverb, determiner, clean, number) && !rest[0].isLiteral()
	switch {
	case t.is(trial) && (before.isCheck() || before.is(whole)) && (len(rest) == 0 || isVerb(rest[0])), t.is(trial) && rest.at(0).is(of):
		return true // "the test run passed"
	case t.isCheck() && !t.is(past) && rest.skip(adverb, whole).at(0).is(pass, fail, be):
		return true // "the release builds succeed"
	case before.is(pronoun, number):
		return nounFollows && before.is(determiner, number)
	case before.is(determiner, preposition):
		return true
	case t.is(past) && !t.is(pass, fail, clean) && rest.at(0).is(preposition) && rest.has(be, modal):
		return len(words[:i].skip(adverb)) > 0 && !words.has(self) // "the version deployed there is old"
	}
	return nounFollows && t.is(past, live, fail) && !before.is(self) && !t.is(hearsay, confirm, ran) &&
		slices.ContainsFunc(rest.before(determiner, preposition), func(t token) bool { return t.is(be, modal, pass) })
}

// sharers returns the fragments before c that share its verb, as in "the build,
// the linter and the tests pass". A list may instead end the clause before it,
// as in "updated the docs and tests, the build passes".
func (c *clause) sharers() []*clause {
	var list []*clause
	first := c
	for first.isListed() && first.prev.isFragment() && !first.prev.mark.exists() {
		first = first.prev
		list = append(list, first)
	}
	if first.isListed() && c.link.has(comma) {
		if end := slices.IndexFunc(list, func(f *clause) bool { return !f.link.has(comma) }); end >= 0 {
			list = list[:end]
		}
	}
	slices.Reverse(list)
	return list
}

// trailers returns the fragments after c that carry on its list of objects.
func (c *clause) trailers() []*clause {
	var list []*clause
	for next := c.next; next.isListed() && next.isFragment(); next = next.next {
		list = append(list, next)
	}
	return list
}
