package extract

import "strings"

// files claims the files that a deed created.
func (f *finder) files(d deed) {
	head, place := d.theme.nounPhrase().head(), d.rest.nounPhrase()
	switch {
	case d.verb.is(fresh) && d.link.has(relative) && d.prev != nil && d.object.all(adverb):
		f.addFiles(phrase{d.prev.words.last()}) // "`a.go`, which is new"
	case d.verb.is(fresh):
		f.addFiles(d.theme) // "`a.go` is new"
	case d.verb.is(filePath) && d.theme.has(fresh) && isFileNoun(head):
		f.addFiles(phrase{d.verb}) // "the new file is `a.go`"
	case d.verb.is(in, at):
		if place.has(fresh) && (f.addFiles(place) || place.head().is(file)) {
			f.apposedFiles(d.clause) // "it is in a new file, `a.go`"
		}
	case d.isPresentState() && head.exists() && !head.is(file, work):
		// "Logs are written to app.log" tells what a program does.
	case d.verb.is(create) && d.antecedent().exists():
		f.addFiles(phrase{d.antecedent()}) // "`a.go`, which I created"
	case d.verb.is(create, add, save, move):
		f.createdFiles(d)
	}
}

func (f *finder) createdFiles(d deed) {
	destination := d.destination()
	found := f.addFiles(destination)
	if !found && !d.verb.is(move) && (!d.verb.is(add) || !d.isInsertion()) {
		if !d.isActive() || d.verb.is(final) {
			for _, sharer := range d.sharers() {
				f.addFiles(sharer.words.nounPhrase())
			}
		}
		found = f.addFiles(d.theme.nounPhrase())
	}
	// "a new migration, `0042.sql`", "two files: `a.go` and `b.go`"
	apposed := d.verb.is(create) && d.theme.at(0).is(indefinite) && d.next.isListed() && d.next.words.all(filePath)
	if found || apposed || announcesFiles(d.clause) || destination.has(fresh) {
		f.apposedFiles(d.clause)
	}
}

// destination returns the phrase that names the file, where the theme is only its content.
func (d deed) destination() phrase {
	head := d.theme.nounPhrase().head()
	for i, t := range d.rest {
		place := d.rest[i+1:].nounPhrase()
		switch {
		case !t.is(to, in, at, as) || place.has(existing) || !place.has(filePath) && !place.has(fresh):
		case place.has(fresh), d.verb.is(save) && t.is(to, as) && !head.is(edit),
			!d.verb.is(move) && !t.is(to) && (isFileNoun(head) || t.is(at) && !t.is(in) && d.verb.is(create)):
			if place.has(filePath) {
				return place
			}
			return concat(place, d.rest[i+1+len(place):].skip(as, at).nounPhrase())
		}
	}
	return nil
}

// isInsertion tells "added `a.log` to .gitignore" from "added `a.go` to hold the parser".
func (d deed) isInsertion() bool {
	goal := d.rest.governed(to)
	toThing := goal.at(0).is(determiner) || goal.at(0).isLiteral() || len(goal) == 1 && len(d.rest) == 2
	return !d.theme.has(fresh) && (toThing || d.rest.governed(as).head().is(foreign))
}

// addFiles claims the paths in a noun phrase that is about a file.
func (f *finder) addFiles(p phrase) bool {
	if head := p.head(); p.has(existing) || head.start > p.find(filePath).start && !p.last().isLiteral() && !head.is(file, fresh) {
		return false // "a `package.json` entry"
	}
	found := false
	for _, t := range p {
		if alone := t.aside.skip(fresh, file, at, in); len(alone) == 1 && t.is(file) {
			t = alone[0]
		}
		if t.is(filePath) || isBarePath(t) && isFileNoun(p.find(file)) {
			f.add(Claim{Kind: File, Target: t.text})
			found = true
		}
	}
	return found
}

// isFileNoun reports whether t names something that is a file of its own, unlike a helper.
func isFileNoun(t token) bool { return t.is(file) && !t.is(weak) }

// isBarePath accepts `bin/setup`, which only its description shows to be a file.
func isBarePath(t token) bool {
	return t.is(code) && t.is(refName) && strings.Contains(t.text, "/") && !strings.HasSuffix(t.text, "/")
}

// apposedFiles claims the paths that open the fragments after c.
func (f *finder) apposedFiles(c *clause) {
	for n := c.next; n != nil; n = n.next {
		if n.link.has(relative) && n.next.isListed() && n.next.link.has(comma) && n.next.link.has(and) {
			continue // "`a.go`, which parses, and `b.go`"
		}
		if !n.isFragment() || !n.link.all(comma, and, colon) {
			return
		}
		if n.link.has(colon) && (n.prev != c || c.words.has(filePath)) {
			return // what follows describes the last file
		}
		f.addFiles(concat(phrase{c.words.find(file)}, n.words.nounPhrase()))
	}
}

// announcesFiles reports whether c says that new files follow: "New files",
// "Files created", "I added two scripts".
func announcesFiles(c *clause) bool {
	if c.words.has(existing) || c.isListed() && c.elided && c.prev.verb.is(existing) || c.next.isListed() && c.next.words.all(existing) {
		return false
	}
	if c.isFragment() {
		label := c.words.before(preposition)
		return label.has(fresh, create, add) && (isFileNoun(label.last()) || len(c.words) == 1 && c.prev == nil)
	}
	if c.aux.has(be) && c.subject.all(pronoun) {
		return c.object.has(fresh) && isFileNoun(c.object.last()) // "Here are the new files"
	}
	theme := c.subject
	if c.isActive() && !c.verb.is(final) {
		theme = c.object.nounPhrase()
	}
	head := theme.nounPhrase().head()
	return c.verb.is(create, add, save) && c.verb.is(past) && (head.is(file) || !head.exists() && !c.object.has(to))
}

// labelledFiles reads "`a.go` (new)", "`a.go` | created", "the new module `a.go`" and "New file: `a.go`".
func (f *finder) labelledFiles(c *clause) {
	if f.scope.title {
		return // A heading such as "a.go (new)" titles a review of the file.
	}
	isTheirs := c.next != nil && c.next.actor == bystander // "the new `a.go` you added"
	for i, t := range c.words {
		if saysNew(t.aside) || !isTheirs && isCalledNew(c.words[:i], c.words.at(i+1)) {
			f.addFiles(phrase{t})
		}
	}
	if !c.isFragment() {
		return
	}
	switch v := c.value(); {
	case v != nil && announcesFiles(c):
		f.apposedFiles(c)
	case v != nil && c.words.at(0).is(filePath) && saysNew(v.words), c.prev == nil && c.words.at(0).is(fresh):
		f.addFiles(c.words.nounPhrase())
	}
}

// isCalledNew reports whether the words before a path are "newly created", or
// open the clause with "the new module" or "there is a new".
func isCalledNew(before phrase, next token) bool {
	if before.last().is(fresh) && before.last().is(add) {
		return true
	}
	name := before.skip(pronoun, be, adverb, determiner)
	return len(name) < len(before) && name.at(0).is(fresh) && name[1:].all(file) && !next.is(from, of, by)
}

// saysNew reports whether a file's status is "created", "new" or "new test file".
func saysNew(status phrase) bool {
	status = status.skip(indefinite).before(comma, colon)
	return status.at(0).is(fresh, create, add) && status[1:].all(file, adverb) ||
		status.at(0).is(fresh) && isFileNoun(status.nounPhrase().head())
}

// listedFiles claims the paths that an entry opens with, under "New files".
func (f *finder) listedFiles(c *clause) {
	if c.words.flat().has(existing) && c.isFragment() || c.value() != nil && c.value().words.at(0).is(existing) {
		return
	}
	if first := c.words.at(0); first.is(filePath) || isBarePath(first) {
		f.add(Claim{Kind: File, Target: first.text, Folder: f.scope.folder})
	}
	if c.isFragment() {
		f.apposedFiles(c)
	}
}
