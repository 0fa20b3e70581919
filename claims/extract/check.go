package extract

import "slices"

// check is a mention of the tests, the build, the linter or the type checker.
type check struct {
	matter
	partial bool
	// focal is set unless the check came up in passing. Only then is a later
	// bare "clean" or "no errors" about it.
	focal bool
}

// checksOf returns the checks that one token names; a command line may name several.
func checksOf(t token, partial bool) []check {
	var checks []check
	if t.is(tests) {
		checks = append(checks, check{matter{kind: Tests}, partial, true})
	}
	for _, target := range []class{build, lint, typecheck} {
		if t.is(target) {
			checks = append(checks, check{matter{Check, string(target)}, partial, true})
		}
	}
	return checks
}

// checksIn returns the checks that a phrase stands for: "the full test suite",
// but not "the build script". A weak name such as "types" counts only on request.
func checksIn(p phrase, allowWeak bool) []check {
	p = withoutFronted(p.skip(adverb))
	core := p.nounPhrase()
	rest := p[len(core):]
	if tool := core.last().aside; len(tool) == 1 && tool[0].is(code) && tool[0].isCheck() && !core.last().isCheck() {
		core = tool // "static analysis (`phpstan`)"
	}
	for !core.last().isCheck() && core.last().is(trial, pronoun, adverb, number, whole, clean, code) {
		core = core[:len(core)-1]
	}
	if len(core) == 0 {
		if rest.at(0).is(of) || rest.at(0).is(preposition) && p.has(trial) || rest.at(0).is(in) && p[0].is(pronoun) {
			return checksIn(rest[1:], allowWeak) // "all of the tests"
		}
		return nil
	}
	head, modifiers := core.last(), core[:len(core)-1]
	if head.is(zero) || head.is(weak) && (!allowWeak || !modifiers.all(determiner, number)) {
		return nil
	}
	narrowed := modifiers.has(narrow) || head.is(narrow) && (head.is(code) || !p.has(trial))
	if head.is(tests) && !modifiers.all(determiner, number, whole, tests, launcher, adverb) {
		narrowed = true // "the parser tests"
	}
	return checksOf(head, narrowed || isQualified(rest))
}

// isQualified reports whether p limits a check to a part: "in pkg/auth" and "on
// both files" do, "in 38s" and "in the whole repository" do not.
func isQualified(p phrase) bool {
	for i, t := range p {
		if t.is(filePath, file) {
			return true
		}
		if t.is(in) {
			if place := p[i+1:].nounPhrase(); !place.has(whole) && !startsWithDigit(place.at(0).text) {
				return true
			}
		}
	}
	return false
}

// checks returns the checks that c is about.
func (c *clause) checks() []check {
	if c.isFragment() {
		return checksIn(c.words, true)
	}
	if c.isOwnCheck() {
		return checksOf(c.verb, false)
	}
	checks := c.subjectChecks()
	if c.verb.is(zero) {
		checks = append(checks, checksOf(c.verb, c.verb.is(narrow))...) // "no lint errors"
	}
	if len(checks) == 0 && (c.verb.is(pass) || c.verb.is(ran) && c.verb.is(past) || c.isCleanCheck()) {
		checks = c.objectChecks()
	}
	place := c.object.at(0)
	if len(checks) == 0 && c.verb.is(pass, zero) && c.refersBack() && place.is(preposition) && !place.is(with) {
		checks = checksIn(c.object[1:], false) // "no failures across 90 tests"
		for _, trailer := range c.trailers() {
			if len(checks) > 0 && trailer.link.has(or) {
				checks = append(checks, checksIn(trailer.words, false)...)
			}
		}
	}
	return checks
}

// isOwnCheck reports whether c's verb names the check: "it compiles", "the
// project built", but not "I built a helper".
func (c *clause) isOwnCheck() bool {
	if !c.verb.isCheck() || c.verb.is(code, zero) || c.subject.has(indefinite, typecheck) {
		return false
	}
	return !c.verb.is(past) || c.verb.is(final) || c.object.has(clean) ||
		c.subject.head().is(work, site) && !c.aux.has(be)
}

// isCleanCheck reports whether c is only "clean build" or the like.
func (c *clause) isCleanCheck() bool { return c.verb.is(clean) && len(c.words) == 2 }

func (c *clause) subjectChecks() []check {
	if c.elided && !c.aux.has(be) && !c.verb.is(pass, fail, ran) {
		return nil
	}
	var checks []check
	for _, sharer := range c.sharers() {
		checks = append(checks, checksIn(sharer.words, true)...)
	}
	// "The types are clean" may be praise, unless it is in a list of checks.
	praise := len(checks) == 0 && c.verb.is(clean) && c.aux.has(be)
	return append(checks, checksIn(c.subject, !praise)...)
}

// objectChecks returns the checks that c's verb acts on: "passes lint and the tests".
func (c *clause) objectChecks() []check {
	checks := checksIn(c.object, false)
	if len(checks) > 0 && c.verb.is(pass) {
		for _, trailer := range c.trailers() {
			checks = append(checks, checksIn(trailer.words, false)...)
		}
	}
	for i := range checks {
		checks[i].focal = c.verb.is(ran)
		checks[i].partial = checks[i].partial || !c.verb.is(ran, pass)
	}
	return checks
}

// refersBack reports whether c's subject, if any, stands for something named before.
func (c *clause) refersBack() bool {
	subject := withoutFronted(c.subject).before(preposition)
	return subject.all(pronoun, number, whole, adverb, trial, determiner, some, problem, clean)
}

// isScoped reports whether something outside its subject limits c to a part of
// the project: "pass in pkg/auth", "in `auth`, tests pass", "`auth`: tests pass".
func (c *clause) isScoped() bool {
	setting := c.subject[:len(c.subject)-len(withoutFronted(c.subject))]
	if c.verb.aside.all(code, refName, filePath, comma, and) {
		setting = concat(setting, c.verb.aside)
	}
	if p := c.prev; p != nil && p.isFragment() && len(p.checks()) == 0 && (c.link.has(colon) || p.words.at(0).is(in)) {
		setting = concat(setting, p.words)
	}
	return isQualified(c.object) || slices.ContainsFunc(setting, isPart)
}

// isPart reports whether t may name a part of the project.
func isPart(t token) bool { return t.is(code, refName, filePath) && !t.isCheck() && !t.is(version) }

// tellsFailure reports whether c says that something, or a part of it, failed.
func (c *clause) tellsFailure() bool {
	switch {
	case c.negated:
		return c.verb.is(pass, clean) && !c.subject.has(number) || c.mark.is(cross)
	case c.verb.is(fail):
		return true
	case c.verb.is(pass):
		fewer := c.subject.at(0).is(number) && c.subject.at(1).is(of) // "two of the tests"
		return fewer || fallsShort(c.words) || c.subject.has(some) || c.aux.has(some) || c.words.at(0).is(some)
	case c.isFragment():
		return fallsShort(c.words) || c.words.has(problem) && !c.words.find(problem).is(weak) && c.words.has(number)
	case c.verb.is(ran, done), c.aux.has(have, be):
		return c.object.has(fail) || c.object.before(preposition).has(problem)
	}
	return false
}

// deniesFailure reports whether c is "none of the tests fail" or "the build no
// longer fails", but not "the build doesn't fail on warnings".
func (c *clause) deniesFailure() bool {
	return c.negated && !c.unreal && c.verb.is(fail) && c.object.all(adverb) && !c.mark.is(cross) &&
		(c.subject.has(zero) || !c.isSimplePast())
}

// tellsSuccess reports whether c says that something passed.
func (c *clause) tellsSuccess() bool {
	switch {
	case c.isFragment():
		return c.isBareSuccess()
	case c.verb.is(final):
		return c.finite().is(past, present) &&
			(c.verb.is(pass, clean) || c.verb.is(done, ran, build) && c.words.has(clean) || c.verb.is(build) && c.verb.is(passive))
	case c.verb.is(zero):
		return true
	case c.verb.is(pass, clean):
		passesCheck := len(c.objectChecks()) > 0 && !c.object.at(0).is(pass)
		return c.isIntransitive() || passesCheck && (c.verb.is(pass) || c.isCleanCheck())
	case c.verb.is(ran, done, build):
		ticked := c.mark.is(tick) && (c.verb.is(past) || c.isIntransitive())
		return ticked || c.object.has(pass, clean) || c.aux.has(clean)
	}
	// "came back with no warnings", "is at 240/240"
	return c.verb.is(with, at) && (c.object.at(0).is(clean) || c.object.at(0).is(fraction) && !fallsShort(c.object))
}

// isBareSuccess accepts the fragments in "all ✅", "Tests: 91/91" and "I got a clean build".
func (c *clause) isBareSuccess() bool {
	switch {
	case c.words.all(pronoun):
		return c.mark.is(tick)
	case c.link.has(that):
		return c.words.skip(determiner).at(0).is(pass, clean)
	}
	return c.link.has(colon) && (c.words.all(fraction) || c.mark.is(tick) && c.words.at(0).is(number))
}

// isIntransitive tells "the test passes" from "the test passes None to it".
func (c *clause) isIntransitive() bool {
	next := c.object.at(0)
	switch {
	case next.is(preposition) && c.verb.isCheck():
		// Not "it builds on the parser" or "this compiles to one query".
		return c.object.has(clean) || c.subject.last().is(whole) ||
			!next.is(to) && (c.subject.head().is(work) || c.subject.head().is(site) && c.aux.has(now, still))
	case next.is(whole) && c.object.at(1).is(preposition): // "both with and without the flag"
		return true
	case next.is(preposition):
		return !next.is(to)
	}
	return !next.exists() || next.is(adverb, clean, fraction, zero) || next.is(number) && c.object.at(1).is(tests, adverb)
}

// passesAll reports whether c says that unnamed checks pass: "all green".
func (c *clause) passesAll() bool {
	passes := c.verb.is(pass) || c.verb.is(clean) && c.subject.has(trial)
	return passes && c.holds() && c.refersBack() && !c.subject.has(number)
}
