package extract

import "slices"

// maxTopic is the most checks that a pronoun is taken to stand for.
const maxTopic = 16

// topic holds the checks last mentioned, for as long as a pronoun may mean them.
type topic struct {
	checks []check
	age    int  // sentences ended since
	failed bool // this sentence has told of a failure
}

func (t *topic) endSentence() {
	t.failed = false
	if t.age++; t.age > 1 {
		t.checks = nil
	}
}

func (t *topic) set(checks []check) {
	if len(checks) > 0 {
		t.checks, t.age = checks[:min(len(checks), maxTopic)], 0
	}
}

// follow moves the topic on to what c mentions.
func (t *topic) follow(c *clause, named []check) {
	if len(named) == 0 {
		named = c.objectChecks()
	}
	switch {
	case c.isFragment() && c.isListed() && t.age == 0:
		t.set(slices.Concat(t.checks, named))
	case len(named) > 0:
		t.set(named)
	case c.actor == author && c.verb.is(past) && !c.verb.is(ran) && !c.object.at(0).is(pronoun):
		t.checks = nil // the author has turned to something else
	}
}

// outcome claims the checks that c says passed, and withdraws those it says did not.
func (f *finder) outcome(c *clause) {
	named := c.checks()
	checks := named
	if len(named) == 0 && c.refersBack() {
		checks = f.antecedent(c)
	}
	switch {
	case c.link.has(except):
		f.deny(c, f.topic.checks, false)
	case c.actor == bystander, c.unreal && (!c.negated || c.actor != author): // "I couldn't run them" is a fact
	case c.tellsFailure():
		f.deny(c, checks, len(named) > 0)
	case c.deniesFailure():
		f.affirm(c, named, true)
	case c.negated || c.verb.is(pending):
		f.concede(c, slices.Concat(named, c.objectChecks()))
	case c.tellsSuccess(), c.finishesBuild(checks), len(named) > 0 && f.isTicked(c):
		f.affirm(c, checks, len(named) > 0)
	}
	f.topic.follow(c, named)
}

// antecedent returns the checks that c means without naming them.
func (f *finder) antecedent(c *clause) []check {
	switch last := f.recent(anywhere); {
	case len(f.topic.checks) > 0:
		return f.topic.checks
	case startsWithDigit(c.subject.last().text) && c.verb.is(pass, fail):
		return []check{{matter: matter{kind: Tests}, partial: true}} // "233 passed"
	case last != nil && c.isCorrection() && c.tellsFailure():
		return []check{{matter: matterOf(last.Claim)}}
	}
	return nil
}

// finishesBuild reports whether c says that a build completed. Other checks
// complete even when they fail.
func (c *clause) finishesBuild(checks []check) bool {
	isAnswer := c.elided && c.link.has(colon)
	return c.verb.is(done) && len(checks) == 1 && checks[0].check == Build && (isAnswer || !c.refersBack())
}

// isTicked reports whether a check that is only named is thereby said to pass:
// it has a tick, or follows "all green" or "and so does".
func (f *finder) isTicked(c *clause) bool {
	// "✅ Separate lint and test jobs" ticks something else.
	if !c.isFragment() || !c.words.all(determiner, whole, number, environment, narrow, trial, code, tests, build, lint, typecheck) {
		return false
	}
	if v := c.value(); v != nil && (v.tellsFailure() || v.negated || v.verb.is(pending)) {
		return false
	}
	first := c
	for first.isListed() && first.prev.isFragment() {
		first = first.prev
	}
	switch {
	case c.mark.is(tick), first.mark.is(tick):
		return true
	case first.link.has(likewise):
		last := f.recent(1)
		return last != nil && !f.topic.failed && (last.Kind == Tests || last.Kind == Check)
	case first.prev == nil:
		return f.scope.ticked
	}
	return first.link.has(colon) && first.prev.passesAll()
}

func (f *finder) affirm(c *clause, checks []check, named bool) {
	counted := c.subject.has(number)
	if counted && f.topic.failed && !c.words.has(whole, now) {
		return // "2 failed, 77 passed"
	}
	for _, k := range checks {
		// After "I ran the auth tests", "all 12 tests" counts only those.
		narrowed := counted && slices.Contains(f.topic.checks, check{k.matter, true, true})
		if named || k.focal || c.verb.is(pass) {
			f.add(Claim{Kind: k.kind, Target: k.check, Partial: k.partial || narrowed || f.scope.narrowed || c.isScoped()})
		}
	}
}

// deny withdraws what this sentence said of the checks. A correction, or a named
// check that is failing now, withdraws what the whole message said.
func (f *finder) deny(c *clause, checks []check, named bool) {
	if c.object.governed(preposition).has(existing) || c.object.find(preposition).is(negation) {
		return // "It fails on the old code", "it fails without the fix"
	}
	for _, k := range checks {
		reach := 0
		if c.isCorrection() || named && (c.words.has(now) || !k.partial && !c.isSimplePast()) {
			reach = anywhere
		}
		f.withdraw(k.matter, reach)
	}
	f.topic.failed = true
	// A past failure that opens a message is the one that the work has mended.
	if named && (!c.isSimplePast() || len(f.claims) > 0) {
		f.concede(c, checks)
	}
}

// concede notes that checks failed or did not run, so that the message's claims
// about them can no longer be called false.
func (f *finder) concede(c *clause, checks []check) {
	if !c.verb.is(ran, pass, clean, fail, pending) && !c.mark.is(cross) {
		return
	}
	for _, k := range checks {
		if c.isCorrection() || !k.partial && c.verb.is(ran) {
			f.withdraw(k.matter, anywhere)
		}
		f.conceded[k.matter] = true
	}
}
