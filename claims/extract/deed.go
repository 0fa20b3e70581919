package extract

import (
	"slices"
	"strings"
)

// deed is a clause that reports something done, in one form whatever its
// wording: "I pushed it", "it is pushed", "the push succeeded", "Push: ✅".
type deed struct {
	*clause
	act   token  // the verb, or the noun that names the deed
	theme phrase // what it was done to
	rest  phrase // the prepositional phrases
	all   phrase // theme and rest, with their asides and any value after a colon
}

// kindOf returns the kind of deed that a noun or verb names, or "".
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
	f.labelledFiles(c)
	d, ok := c.deed()
	if !ok {
		return
	}
	f.files(d)
	f.claimDeed(d)
	if c.verb.is(create, open) && c.isActive() {
		// Objects may share a verb: "created a release and the tag".
		for _, trailer := range c.trailers() {
			if other := d.withObject(trailer); other.act.is(tag, request) && trailer.link.has(and) {
				f.claimDeed(other)
			}
		}
	}
	if c.verb.is(light) {
		// Nouns may share a light verb: "commit va push qildim".
		for _, sharer := range c.sharers() {
			if d.act = sharer.words.last(); kindOf(d.act) != "" {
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

// deed returns what c says was done, if it is worded as a report of any deed.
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
	case c.isPassive():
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

// withObject returns the deed that d's verb does to a later object of its own.
func (d deed) withObject(object *clause) deed {
	theme := object.words.nounPhrase()
	other := deed{clause: object, act: d.verb, theme: theme, rest: object.words[len(theme):], all: object.words.flat()}
	other.nameAct()
	return other
}

// nameAct finds the deed in the noun where the verb only says that it was made
// or went well: "made a commit", "PR is up", "the deploy succeeded".
func (d *deed) nameAct() {
	// "Published" and "sent" are a push only when they go to a branch or a remote.
	if goal := d.rest.governed(to); d.act.is(weak) && (!isGitPlace(goal) && !d.theme.head().is(branch) || goal.has(environment) || d.theme.has(request)) {
		d.act = d.act.minus(push)
	}
	core := d.theme.nounPhrase()
	noun := core.head()
	if !noun.exists() {
		noun = core.find(code, issue)
	}
	if len(core) == 1 && core.all(pronoun) && (d.isListed() || d.link.has(relative)) && d.prev != nil && d.prev.actor == author {
		if begun := d.prev.object.nounPhrase().head(); begun.is(push, merge, deploy) {
			noun = begun // "I started the deploy and it succeeded"
		}
	}
	if noun.is(issue) && d.act.is(open) {
		noun = noun.plus(request) // "opened #23"
	}
	if kindOf(d.act) != "" || !d.makes(noun) {
		return
	}
	arguments := commandArguments(noun)
	d.act, d.rest, d.all = noun, concat(d.theme[len(core):], d.rest, arguments), concat(d.all, arguments)
	d.theme = slices.DeleteFunc(slices.Clone(core), func(t token) bool { return t.start == noun.start })
}

// makes reports whether the deed's verb says that what noun names came about.
func (d deed) makes(noun token) bool {
	verb := d.act
	if verb.is(ran) && noun.is(code) {
		return kindOf(noun) != ""
	}
	switch kindOf(noun) {
	case PR:
		return verb.is(open, create) && !verb.is(save) || verb.is(serving, live, at, done, pronoun) && !verb.is(past) && d.all.has(issue)
	case Commit:
		isNamed := verb.is(hash, serving) && d.theme.all(determiner, fresh, commit) // "the commit is f3a91c2"
		return isNamed || verb.is(create, add, done, pass, clean)
	case Tag:
		return verb.is(create, add, done, pass, clean) || verb.is(move) && d.theme.has(version)
	case Push, Merge, Deploy:
		isUp := noun.is(deploy) && verb.is(serving) && d.all.has(address)
		return isUp || verb.is(done, pass, live) || verb.is(clean) && d.isSimplePast() || verb.is(ran) && d.rest.has(clean)
	default:
		return false
	}
}

// commandArguments returns the last name in a git command, as a push's destination
// or as what was tagged or merged.
func commandArguments(command token) phrase {
	words := slices.DeleteFunc(strings.Fields(command.text), func(word string) bool { return word[0] == '-' })
	if !command.is(code) || !command.is(push, tag, merge) || len(words) < 3 || strings.ContainsAny(command.text, `&"'`) {
		return nil
	}
	name := words[len(words)-1]
	name = name[strings.LastIndex(name, ":")+1:]
	argument := token{text: name, classes: shapes(name)}.plus(code)
	switch {
	case name == "HEAD":
		return nil
	case command.is(push):
		return phrase{{text: name, classes: []class{preposition, to}}, argument}
	}
	return phrase{argument}
}

// antecedent returns the word that a deed was done to, where that stands before
// it: "`a.go`, which I created", "the PR I opened is #58".
func (d deed) antecedent() token {
	if d.prev == nil || d.actor != author || !d.link.has(relative, that) || len(d.theme) > 0 && !d.theme[0].is(be) {
		return token{}
	}
	return d.prev.words.last()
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

// addTargeted claims the first target of a kind in p, if there is one.
func (f *finder) addTargeted(kind Kind, p phrase) {
	if claim := withTarget(Claim{Kind: kind}, p); claim.Target != "" {
		f.add(claim)
	}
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
	case Tests, Check, File, Merge:
	}
	return c
}
