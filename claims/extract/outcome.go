package extract

import "slices"

// check is a mention of the tests, the build, the linter or the type checker.
type check struct {
	subject
	partial bool
	ran     bool // it was named as a label or as something run, so a bare "clean" is about it
}

// topic holds the checks last mentioned, for as long as a pronoun may mean them.
type topic struct {
	checks []check
	age    int  // sentences ended since
	failed bool // this sentence has told of a failure
}

func (t *topic) grow() {
	t.failed = false
	if t.age++; t.age > 1 {
		t.checks = nil
	}
}

func (t *topic) set(checks []check) {
	if len(checks) > 0 {
		t.checks, t.age = checks, 0
	}
}

// outcome claims the checks that c says passed, and withdraws those it says did not.
func (f *finder) outcome(c *clause) {
	checks := c.checks()
	named := len(checks) > 0
	if !named && c.refersBack() {
		checks = f.topic.checks
		if len(checks) == 0 && startsWithDigit(c.subject.last().text) && c.verb.is(pass, fail) {
			checks = []check{{subject: subject{kind: Tests}, partial: true}}
		}
	}
	switch {
	case c.link.has(except):
		f.deny(c, f.topic.checks, false)
	case c.unreal || c.actor == bystander:
	case c.tellsFailure():
		if last := f.recent(anywhere); len(checks) == 0 && c.isCorrection() && c.refersBack() && last != nil {
			checks = []check{{subject: subjectOf(last.Claim)}}
		}
		f.deny(c, checks, named)
	case c.negated || c.verb.is(pending):
		f.admitAll(c, slices.Concat(c.checks(), c.objectChecks()))
	case c.tellsSuccess(checks) || c.isFragment() && named && f.isTicked(c):
		f.affirm(c, checks, named)
	}
	if !named {
		checks = c.objectChecks()
	}
	if c.isFragment() && c.isListed() && f.topic.age == 0 {
		checks = slices.Concat(f.topic.checks, checks)
	}
	if !named && len(checks) == 0 && c.verb.is(past) && !c.refersBack() && !c.verb.is(ran) && c.actor == author && !c.object.at(0).is(pronoun) {
		f.topic.checks = nil
	}
	f.topic.set(checks[:min(len(checks), maxDepth)])
}

func (f *finder) affirm(c *clause, checks []check, named bool) {
	if f.topic.failed && c.subject.has(number) && !c.words.has(whole, now) {
		return // "2 failed, 77 passed"
	}
	for _, k := range checks {
		if named || k.ran || c.verb.is(pass) {
			f.add(Claim{Kind: k.kind, Target: k.check, Partial: k.partial || c.isScoped() || f.isNarrowed(c, k)})
		}
	}
}

// isNarrowed reports whether "all 12 tests" counts the part of the suite just mentioned.
func (f *finder) isNarrowed(c *clause, k check) bool {
	return c.subject.has(number) && slices.Contains(f.topic.checks, check{k.subject, true, true})
}

// deny withdraws what this sentence said of the checks. A correction, or a named
// check that is failing now, withdraws what the whole message said.
func (f *finder) deny(c *clause, checks []check, named bool) {
	if c.object.governed(preposition).has(existing) || c.object.find(preposition).is(negation) {
		return // "It fails without the fix."
	}
	for _, k := range checks {
		reach := 0
		if c.isCorrection() || named && (c.words.has(now) || !k.partial && !c.isSimplePast()) {
			reach = anywhere
		}
		f.withdraw(k.subject, reach)
	}
	f.topic.failed = true
	if named && (!c.isSimplePast() || len(f.claims) > 0) {
		f.admitAll(c, checks)
	}
}

func (f *finder) admitAll(c *clause, checks []check) {
	if !c.verb.is(ran, pass, clean, fail, pending) && !c.mark.is(cross) {
		return
	}
	for _, k := range checks {
		if c.isCorrection() || !k.partial && c.verb.is(ran) {
			f.withdraw(k.subject, anywhere)
		}
		f.admit(k.subject)
	}
}

// isTicked reports whether a check that is only named is thereby said to pass.
func (f *finder) isTicked(c *clause) bool {
	if v := c.value(); v != nil && (v.tellsFailure() || v.negated || v.verb.is(pending)) {
		return false
	}
	// "✅ Separate lint and test jobs" ticks something else.
	if !c.words.all(determiner, whole, number, environment, narrow, trial, code, tests, build, lint, typecheck) {
		return false
	}
	first := c
	for first.isListed() && first.prev.isFragment() {
		first = first.prev
	}
	return c.mark.is(tick) || first.mark.is(tick) || first.prev == nil && f.scope.ticked ||
		first.prev != nil && first.link.has(colon) && first.prev.passesAll()
}

// passesAll reports whether c says that unnamed checks pass: "all green".
func (c *clause) passesAll() bool {
	return c.holds() && (c.verb.is(pass) || c.verb.is(clean) && c.subject.has(trial)) && c.refersBack() && !c.subject.has(number)
}

// refersBack reports whether c's subject, if any, stands for something named before.
func (c *clause) refersBack() bool {
	subject := withoutFronted(c.subject).before(preposition)
	if c.verb.is(final) || c.subject.has(self) {
		return subject.all(pronoun, number, whole, adverb, trial, clean)
	}
	return subject.all(pronoun, number, whole, adverb, trial, determiner, some, problem)
}

func (c *clause) tellsFailure() bool {
	if c.negated {
		return c.verb.is(pass, clean) && !c.subject.has(number) || c.mark.is(cross)
	}
	rest := c.object.before(preposition)
	return c.verb.is(fail) || c.verb.is(pass) && (fallsShort(c.words) || c.subject.has(some) || c.words.at(0).is(some)) ||
		c.isFragment() && (fallsShort(c.words) || c.words.has(problem) && c.words.has(number)) ||
		(c.verb.is(ran, done) || c.aux.has(have, be)) && (c.object.has(fail) || rest.has(problem))
}

func (c *clause) tellsSuccess(checks []check) bool {
	switch {
	case c.verb.is(final):
		return c.finite().is(past, present) && (c.verb.is(pass, clean) || c.verb.is(done, ran, build) && c.words.has(clean))
	case c.verb.is(zero):
		return true
	case c.verb.is(pass, clean):
		return c.isIntransitive() || len(c.objectChecks()) > 0 && !c.object.at(0).is(pass) && (c.verb.is(pass) || len(c.words) == 2)
	case c.verb.is(ran, done, build):
		finished := c.verb.is(done) && len(checks) == 1 && checks[0].check == Build && (c.elided && c.link.has(colon) || !c.refersBack())
		return finished || c.object.has(pass, clean) || c.aux.has(clean) || c.mark.is(tick) && (c.verb.is(past) || c.isIntransitive())
	case c.verb.is(with, at):
		return c.object.at(0).is(clean) // "came back with no warnings"
	case c.words.all(pronoun):
		return c.mark.is(tick)
	}
	if rest := c.words.skip(determiner); c.isFragment() && c.link.has(that) && rest.at(0).is(pass, clean) {
		return true // "I got a clean build"
	}
	return c.isFragment() && c.link.has(colon) && (c.words.all(fraction) || c.mark.is(tick) && c.words.at(0).is(number))
}

// isIntransitive tells "the test passes" from "the test passes None to it".
func (c *clause) isIntransitive() bool {
	next := c.object.at(0)
	if c.verb.isCheck() && next.is(preposition) {
		// "It builds on the parser", "this compiles to one query"
		return c.object.has(clean) || c.subject.last().is(whole) || c.subject.head().is(work) && !next.is(to)
	}
	return !next.exists() || next.is(adverb, clean, fraction, zero) || next.is(preposition) && !next.is(to) ||
		next.is(number) && c.object.at(1).is(tests)
}

// checks returns the checks that c is about.
func (c *clause) checks() []check {
	if c.isFragment() {
		return checksIn(c.words, true)
	}
	var checks []check
	if !c.elided || c.aux.has(be) {
		for _, sharer := range c.sharers() {
			checks = append(checks, checksIn(sharer.words, true)...)
		}
		checks = append(checks, checksIn(c.subject, len(checks) > 0 || !c.verb.is(clean) || !c.aux.has(be))...)
	}
	if c.verb.isCheck() && !c.verb.is(code) && !c.subject.has(indefinite) && !c.subject.has(typecheck) {
		// "It compiles", "no lint errors"
		if own := named(c.verb, c.verb.is(narrow)); c.verb.is(zero) {
			checks = append(checks, own...)
		} else if c.subject.head().is(work, site) && !c.aux.has(be) || !c.verb.is(past) || c.object.has(clean) || c.verb.is(final) {
			return own
		}
	}
	if len(checks) == 0 && (c.verb.is(pass) || c.verb.is(ran) && c.verb.is(past) || c.verb.is(clean) && len(c.words) == 2) {
		checks = c.objectChecks()
	}
	if place := c.object.at(0); len(checks) == 0 && c.verb.is(pass, zero) && c.refersBack() && place.is(preposition) && !place.is(with) {
		checks = checksIn(c.object[1:], false) // "no failures across 90 tests"
	}
	return checks
}

// objectChecks returns the checks that c's verb acts on: "ran lint and the tests".
func (c *clause) objectChecks() []check {
	checks := checksIn(c.object, false)
	if len(checks) > 0 && c.verb.is(pass) {
		for _, trailer := range c.trailers() {
			checks = append(checks, checksIn(trailer.words, false)...)
		}
	}
	for i := range checks {
		checks[i].ran = c.verb.is(ran)
		checks[i].partial = checks[i].partial || !c.verb.is(ran, pass)
	}
	return checks
}

// checksIn returns the checks that a phrase stands for: "the full test suite",
// but not "the build script" or "this makes the tests".
func checksIn(p phrase, allowWeak bool) []check {
	p = withoutFronted(p.skip(adverb))
	core := p.nounPhrase()
	rest := p[len(core):]
	for len(core) > 0 && !core.last().isCheck() && core.last().is(trial, pronoun, adverb, number, whole, clean, code) {
		core = core[:len(core)-1]
	}
	head := core.last()
	if len(core) > 0 && !head.isCheck() || head.is(weak) && (!allowWeak || !core[:len(core)-1].all(determiner, number)) || head.is(zero) {
		return nil
	}
	if len(core) == 0 {
		if rest.at(0).is(of) || rest.at(0).is(preposition) && p.has(trial) {
			return checksIn(rest[1:], allowWeak) // "all of the tests"
		}
		return nil
	}
	partial := core.has(narrow) && !core.has(whole, tests) || isQualified(rest)
	if head.is(tests) {
		partial = isQualified(rest) || core.has(narrow) && (head.is(code) || !p.has(trial)) ||
			!core.all(determiner, number, whole, tests, launcher, adverb)
	}
	return named(head, partial)
}

// withoutFronted drops an opening such as "with that change" before a subject.
func withoutFronted(p phrase) phrase {
	if !p.at(0).is(preposition) {
		return p
	}
	fronted := p[1:].nounPhrase()
	if len(fronted) == len(p)-1 {
		return nil
	}
	return withoutFronted(p[1+len(fronted):])
}

// isScoped reports whether something outside its subject limits c to a part of
// the project: "pass in pkg/auth", "in `auth`, tests pass", "`auth`: tests pass".
func (c *clause) isScoped() bool {
	isPart := func(t token) bool { return t.is(code, refName, filePath) && !t.isCheck() && !t.is(version) }
	setting := concat(c.subject[:len(c.subject)-len(withoutFronted(c.subject))], c.verb.aside)
	if p := c.prev; p != nil && p.isFragment() && len(p.checks()) == 0 && (c.link.has(colon) || p.words.at(0).is(in)) {
		setting = concat(setting, p.words)
	}
	return isQualified(c.object) || slices.ContainsFunc(setting, isPart)
}

// isQualified reports whether p limits a check to a part: "in pkg/auth", "for the parser".
func isQualified(p phrase) bool {
	for i, t := range p {
		if t.is(filePath, file) || t.is(in) && !p.at(i+1).is(whole, number) && !p[i+1:].nounPhrase().has(whole) && !startsWithDigit(p.at(i+1).text) {
			return true
		}
	}
	return false
}

// named returns the checks that one token names; a command line may name several.
func named(t token, partial bool) []check {
	var checks []check
	if t.is(tests) {
		checks = append(checks, check{subject{kind: Tests}, partial, true})
	}
	for _, target := range []class{build, lint, typecheck} {
		if t.is(target) {
			checks = append(checks, check{subject{Check, string(target)}, partial, true})
		}
	}
	return checks
}
