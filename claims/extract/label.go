package extract

// This file reads deeds that are told as a label and its value, in a line such
// as "Pushed: no" or in a row of a table.

// isDenied reports whether c is a label whose value says no: "Pushed: not yet".
func (c *clause) isDenied() bool {
	if aside := c.words.last().aside; len(aside) > 0 {
		return isRefusal(aside)
	}
	v := c.value()
	switch {
	case v == nil:
		return false
	case v.mark.exists():
		return v.mark.is(cross)
	case c.actor == author, len(c.object) > 0 && v.link.has(but):
		return isRefusal(v.words) // "Pushed to main - nothing else changed" stands
	case len(c.words) == 1 && v.unreal:
		return !v.words.at(0).isLiteral() // "Deployed: will do tomorrow"
	}
	return v.words.at(0).is(negation, pending, fail) && !v.words.has(be)
}

// isRefusal reports whether p says "no", "not yet" or "failed", and nothing more.
func isRefusal(p phrase) bool { return p.all(negation, pending, fail, adverb) && !p.all(adverb) }

// isAffirmed reports whether c is ticked, or is a label whose value says yes.
func (c *clause) isAffirmed() bool {
	if c.mark.is(tick) {
		return true
	}
	v := c.value()
	if v == nil || v.aux.has(negation, modal) {
		return false
	}
	if other := kindOf(v.verb); other != "" && other != kindOf(c.words.find(commit, push, merge, tag, request, deploy)) {
		return false // "PR #9: merged ✅" does not say who opened it
	}
	return v.mark.is(tick) || v.elided && v.verb.is(done, pass, clean) || v.words.all(done, adverb)
}

// readLabel fills in a deed from "Commit: f3a91c2", "✅ Push to main" or "Deploy | done".
func (d *deed) readLabel() bool {
	if status := d.status(); status.exists() {
		name := d.words[0]
		name.aside = nil
		d.act, d.theme = status, phrase{name}
		return true
	}
	words := d.words.skip(determiner, number, fresh, gitTag, environment)
	if kindOf(words.at(0)) == "" {
		return false
	}
	d.act, d.theme = words[0], words[1:].nounPhrase()
	d.rest = words[1+len(d.theme):]
	if head := d.theme.head(); head.exists() && !head.is(work, branch, request, trunk, site, gitTag) {
		return false // "✅ Commit message validation"
	}
	isBare := len(words) == 1 || d.theme.all(work, site)
	return d.isAffirmed() || isBare && !d.isListed() && d.isAnswered()
}

// status returns the deed in the brackets of "Branch: `fix/login` (pushed)" or
// "Preview: https://... (live)".
func (c *clause) status() token {
	name := c.words.at(0)
	status := name.aside.at(0)
	fits := status.is(push) && isBranchLike(c.words) || status.is(deploy, live) && name.is(address)
	if fits && status.is(past, live) && len(c.words) == 1 && len(name.aside) == 1 && c.link.has(colon) {
		return status
	}
	return token{}
}

// isAnswered reports whether a label's value opens with the deed's target, or says "created".
func (d deed) isAnswered() bool {
	v := d.value()
	if v == nil && d.next.isListed() && d.act.is(commit) && d.words.has(number, fresh) {
		v = d.next // "One commit, 3fa9b10"
	}
	if v == nil || !v.holds() {
		return false
	}
	answer := v.words.skip(request, to)
	return withTarget(Claim{Kind: kindOf(d.act)}, answer[:min(len(answer), 2)]).Target != "" ||
		v.elided && v.verb.is(create, open)
}
