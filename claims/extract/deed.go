package extract

import "slices"

// deed is a clause that reports something done, in one form whatever its
// wording: "I pushed it", "it is pushed", "the push succeeded", "Push: ✅".
type deed struct {
	*clause
	act   token  // the verb, or the noun that names the deed
	theme phrase // what it was done to
	rest  phrase // the prepositional phrases
	all   phrase // theme and rest, with their asides and any value after a colon
}

func kindOf(t token) Kind {
	switch {
	case t.is(commit):
		return Commit
	case t.is(push):
		return Push
	case t.is(merge):
		return Merge
	case t.is(tag):
		return Tag
	case t.is(request):
		return PR
	case t.is(deploy):
		return Deploy
	}
	return ""
}

// deeds claims what c says was done.
func (f *finder) deeds(c *clause) {
	if !c.holds() || c.isDenied() || c.link.has(except) {
		return
	}
	f.files(c)
	d, ok := c.deed()
	if !ok {
		return
	}
	f.claimDeed(d)
	if c.verb.is(final) {
		// "commit va push qildim"
		for _, sharer := range c.sharers() {
			if d.act = sharer.words.last(); kindOf(d.act) != "" && c.verb.is(light) {
				f.claimDeed(d)
			}
		}
	}
}

func (f *finder) claimDeed(d deed) {
	switch {
	case d.act.is(commit):
		f.commit(d)
	case d.act.is(push):
		f.push(d)
	case d.act.is(merge):
		f.merge(d)
	case d.act.is(tag):
		f.tag(d)
	case d.act.is(request):
		f.request(d)
	case d.act.is(deploy, ship, live, serving):
		f.deploy(d)
	default:
		f.whereabouts(d)
	}
}

// isDenied reports whether c is a label whose value says no: "Pushed: not yet".
func (c *clause) isDenied() bool {
	answer := c.words.last().aside
	if v := c.value(); v != nil && len(answer) == 0 {
		if v.mark.exists() {
			return v.mark.is(cross)
		}
		answer = v.words
		if len(c.object) > 0 && !v.link.has(but) || len(c.object) == 0 && c.actor != author {
			return answer.at(0).is(negation, pending, fail) && !answer.has(be) || v.unreal && len(c.words) == 1 && !answer.at(0).isLiteral()
		}
	}
	return len(answer) > 0 && answer.all(negation, pending, fail, adverb) && !answer.all(adverb)
}

// isAffirmed reports whether c is ticked, or is a label whose value says yes.
func (c *clause) isAffirmed() bool {
	v := c.value()
	return c.mark.is(tick) || v != nil && !v.aux.has(negation, modal) && (kindOf(v.verb) == "" || c.words.has(v.verb.classes...)) &&
		(v.mark.is(tick) || v.elided && v.verb.is(done, pass, clean) || v.words.all(done, adverb))
}

func (c *clause) deed() (deed, bool) {
	d := deed{clause: c, act: c.verb}
	switch {
	case c.isFragment():
		if !d.readLabel() {
			return d, false
		}
	case c.verb.is(final):
		if !c.finite().is(past) && !c.verb.is(serving, live) {
			return d, false
		}
		d.theme, d.rest = c.subject, c.object
	case c.isActive():
		object := c.sharedObject().skip(adverb)
		d.theme = object.nounPhrase()
		d.rest = object[len(d.theme):]
	case c.isPassive() && !c.isBackground():
		d.theme, d.rest = withoutFronted(c.subject), c.object
	default:
		return d, false
	}
	d.all = concat(d.theme, phrase{{aside: c.verb.aside}}, d.rest).flat()
	if v := c.value(); v != nil {
		d.all = concat(d.all, v.words.flat())
	}
	d.nameAct()
	return d, true
}

// sharedObject returns c's object, which in "created and pushed the tag" is the next verb's.
func (c *clause) sharedObject() phrase {
	for len(c.object) == 0 && c.next.isListed() && c.next.elided && c.next.verb.is(past) && c.verb.is(create, add, open, tag, merge) {
		c = c.next
	}
	return c.object
}

// isActive reports whether c is "I pushed it", or the same with "I" left out.
func (c *clause) isActive() bool {
	if c.link.has(temporal) && c.verb.is(gerund) {
		return c.next != nil && c.next.holds() && c.next.actor == author // "after committing, I pushed"
	}
	return (c.verb.is(past) || c.aux.find(do).is(past)) && !c.aux.has(be) && (c.actor == author || len(c.subject) == 0)
}

// isPassive reports whether c tells the state of one particular thing: "the fix
// is pushed" or "fix pushed", but not "a branch is pushed" or "Dana pushed it".
func (c *clause) isPassive() bool {
	subject := withoutFronted(c.subject)
	if subject.nounPhrase().has(existing) && !subject.has(past) || c.aux.has(still) ||
		kindOf(c.verb) != "" && (!c.verb.is(past) || c.verb.is(weak) && c.verb.is(commit)) {
		return false
	}
	if c.aux.has(be) {
		// "PRs are merged", like "a branch is pushed", states a rule.
		general := subject.at(0).is(indefinite) || len(subject) == 1 && subject[0].is(plural)
		return !general || c.aux.has(have, past) || c.words.has(now) || c.words.has(address)
	}
	next := c.object.at(0)
	transitive := next.exists() && !next.is(preposition, adverb, clean, address, issue, hash, version)
	head := subject.nounPhrase().head()
	if transitive || subject.has(they) || subject.at(0).is(indefinite) || c.verb.is(live) && !head.exists() && !c.words.has(address) {
		return false
	}
	return c.verb.is(past, live, serving, done, pass, clean, open) &&
		(!head.exists() || head.is(work, site, branch, trunk, environment, gitTag) || kindOf(head) != "" ||
			head.is(file) && c.verb.is(create, add, save, commit))
}

// isBackground reports whether a passive only sets the scene: "when it was
// merged", "a change which was deployed", "deployed on the old cluster".
func (c *clause) isBackground() bool {
	return c.link.has(temporal) || c.isSimplePast() && (c.link.has(relative) || c.object.has(existing)) ||
		c.elided && c.isListed() && c.prev.actor != author && c.prev.isBackground()
}

// readLabel reads "Commit: f3a91c2", "✅ Push to main" and "Deploy | done".
func (d *deed) readLabel() bool {
	words := d.words.skip(determiner, number, fresh, gitTag, environment)
	if len(words) == 0 {
		return false
	}
	d.act, d.theme = words[0], words[1:].nounPhrase()
	d.rest = words[1+len(d.theme):]
	if head := d.theme.head(); kindOf(d.act) == "" || head.exists() && !head.is(work, branch, request, trunk, site, gitTag) {
		return false
	}
	if d.isAffirmed() {
		return true
	}
	v := d.value()
	if v == nil && d.next.isListed() && d.act.is(commit) && d.words.has(number, fresh) {
		v = d.next // "One commit, 3fa9b10"
	}
	if v == nil || len(words) > 1 && !d.theme.all(work, site) || d.isListed() || !v.holds() {
		return false
	}
	answer := v.words.skip(request, to)
	return withTarget(Claim{Kind: kindOf(d.act)}, answer[:min(len(answer), 2)]).Target != "" || v.elided && v.verb.is(create, open)
}

// nameAct finds the deed in the noun where the verb only says that it was made
// or went well: "made a commit", "PR is up", "the deploy succeeded".
func (d *deed) nameAct() {
	if goal := d.rest.governed(to); d.act.is(weak) && (!isGitPlace(goal) || goal.has(environment) || d.theme.has(request)) {
		d.act = d.act.minus(push)
	}
	if kindOf(d.act) != "" {
		return
	}
	core := d.theme.nounPhrase()
	noun := core.head()
	if command := core.find(code); kindOf(command) != "" && !noun.exists() {
		noun = command
		d.rest = concat(d.rest, commandArguments(command))
		d.all = concat(d.all, commandArguments(command))
	}
	if !noun.exists() && core.has(issue) && d.act.is(open) {
		noun = token{text: core.find(issue).text, classes: []class{request}}
	}
	var made bool
	switch kindOf(noun) {
	case PR:
		made = d.act.is(open, create) && !d.act.is(save) || d.act.is(serving, live, at) && d.all.has(issue)
	case Commit, Tag:
		made = d.act.is(create, add, done, pass, clean) || d.act.is(ran) && noun.is(code) ||
			d.act.is(hash, serving) && noun.is(commit) && core[:len(core)-1].all(determiner, fresh)
	case Push, Merge, Deploy:
		made = d.act.is(done, pass) || d.act.is(clean) && d.isSimplePast() || d.act.is(ran) && (noun.is(code) || d.rest.has(clean)) || d.act.is(live)
	}
	if made {
		d.act = noun
		d.rest = concat(d.theme[len(core):], d.rest)
		d.theme = slices.DeleteFunc(slices.Clone(core), func(t token) bool { return t.start == noun.start && t.text == noun.text })
	}
}

// isPresentState reports whether the deed is told as "is deployed", which may
// just as well describe how things are always done.
func (d deed) isPresentState() bool {
	return d.aux.has(be) && !d.aux.has(have, past) && !d.words.has(now)
}

// involves reports whether the deed was done to, or into, a thing of the class.
func (d deed) involves(thing class) bool {
	return d.theme.nounPhrase().head().is(thing) || d.rest.governed(to).head().is(thing) || d.rest.at(0).is(thing)
}

// isAboutWork reports whether the theme is the work at hand, or is left unsaid.
func (d deed) isAboutWork() bool {
	head := d.theme.nounPhrase().head()
	return !head.exists() || head.is(work, commit, branch, trunk, request, tag, file)
}

// withTarget returns c with the first target of its kind in p, if there is one.
func withTarget(c Claim, p phrase) Claim {
	switch c.Kind {
	case Commit:
		c.Target = p.find(hash).text
		c.Hash = c.Target
	case Push:
		if p.at(0).is(code, refName, trunk) {
			c.Remote, c.Target = splitRemote(branchIn(p[:1]))
		}
	case Tag:
		c.Target = p.find(version).text
	case PR:
		for _, t := range p {
			if t.is(issue) && (c.Number == "" || t.is(address)) && !isAddress(c.Target) {
				c.Number = requestNumber(t.text)
				if c.Target = c.Number; t.is(address) {
					c.Target = t.text
				}
			}
		}
	case Deploy:
		c.Target = p.at(slices.IndexFunc(p, func(t token) bool { return t.is(address) && !t.is(issue) })).text
	}
	return c
}
