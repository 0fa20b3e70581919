package extract

import (
	"cmp"
	"slices"
	"strings"
)

func (f *finder) commit(d deed) {
	hashes := d.hashes()
	if len(hashes) == 0 {
		// "Committed to keeping the old API" is a promise.
		goal := d.rest.governed(to)
		promised := len(d.theme) == 0 || d.theme.has(self)
		if d.involves(stored) || promised && d.rest.at(0).is(to) && !isGitPlace(goal) ||
			d.isPresentState() && !d.isAboutWork() && !isGitPlace(goal) && !d.isFollowedByDeed() {
			return
		}
		f.add(Claim{Kind: Commit})
	}
	for _, h := range hashes {
		f.add(Claim{Kind: Commit, Target: h, Hash: h})
	}
}

func (d deed) isFollowedByDeed() bool {
	return d.next != nil && d.next.elided && kindOf(d.next.verb) != ""
}

// hashes returns the commits that a deed names, in its own clause or in those
// that only add to it. A hash after "on top of" or "reverts" is another commit.
func (d deed) hashes() []string {
	words := d.words.flat()
	for c := d.next; c != nil && (c.isFragment() || c.link.has(colon) || c.holds() && c.aux.has(be) && !c.verb.is(past)); c = c.next {
		words = append(words, c.words.flat()...)
	}
	return ownHashes(words)
}

func ownHashes(words phrase) []string {
	var hashes []string
	for i, t := range words {
		before := words[:i]
		for before.last().is(commit, determiner) {
			before = before[:len(before)-1]
		}
		if t.is(hash) && !before.last().is(of, from, earlier, undo, existing) {
			hashes = append(hashes, t.text)
		}
	}
	return hashes
}

// whereabouts claims the deeds that are told by where the work now is: "fixed in
// commit f3a91c2", "split into two commits", "on origin/main", "in production".
func (f *finder) whereabouts(d deed) {
	if d.act.is(move) {
		goal := d.rest.governed(to, in, as)
		if goal.head().is(commit) || goal.all(number) && d.theme.head().is(commit) && len(goal) > 0 {
			f.commit(deed{clause: d.clause})
		}
		return
	}
	if d.act.is(edit) && d.isActive() && d.rest.governed(in).has(hash) {
		f.commit(d)
		return
	}
	if !d.act.is(preposition) || !d.aux.has(be) || d.aux.has(past) || !d.isAboutWork() && !d.theme.head().is(site, gitTag) {
		return
	}
	place := d.rest.nounPhrase()
	remoteName, branchName := splitRemote(branchIn(place))
	switch {
	case place.flat().has(hash) && d.act.is(in):
		f.commit(d)
	case place.head().is(environment) && !place.head().is(trunk):
		f.add(Claim{Kind: Deploy})
	case remoteName != "" && branchName != "":
		f.add(Claim{Kind: Push, Remote: remoteName, Target: branchName})
	}
}

func (f *finder) push(d deed) {
	goal := d.rest.governed(to)
	if v := d.value(); len(goal) == 0 && v != nil {
		goal = v.words.skip(done, to).nounPhrase()
		if len(goal) == 0 && v.next.isListed() {
			goal = v.next.words.skip(to).nounPhrase()
		}
		if !isGitPlace(goal) {
			goal = nil
		}
	}
	toGit := isGitPlace(goal)
	elsewhere := goal.at(0).is(determiner) && !toGit || len(goal) == 1 && goal[0].text != fold(goal[0].text) && !toGit
	if d.involves(foreign) && !goal.has(trunk, branch, remote, forge) && (!isBranchLike(goal) || d.theme.has(version)) || elsewhere || !toGit && !d.isAboutWork() && !d.isSequel() {
		return
	}
	claim := Claim{Kind: Push, Hash: cmp.Or(d.pushedHash(), f.justCommitted()), Remote: d.all.find(remote).text}
	name := cmp.Or(branchIn(goal), branchIn(goal.last().aside))
	if name == "" && len(goal) == 1 && (goal[0].classes == nil || goal[0].is(work, site, gitTag, adverb)) && len(d.rest) == 2 {
		name = goal[0].text
	}
	if name == "" && !d.sendsTag() {
		name = cmp.Or(branchIn(d.theme.flat()), branchIn(d.rest.governed(as, at)))
	}
	if p := d.prev; name == "" && d.theme.all(pronoun) && d.isListed() && p.verb.is(create) && p.object.has(branch) {
		name = cmp.Or(branchIn(p.object.nounPhrase()), branchIn(p.object.governed(as))) // "created branch `x` and pushed it"
	}
	if remoteName, branchName := splitRemote(name); remoteName != "" {
		claim.Remote, name = remoteName, branchName
	}
	claim.Target = name
	f.notePushed(d, &claim)
	f.add(claim)
	for _, trailer := range d.trailers() {
		if other := trailer.words.skip(to); name != "" && trailer.link.has(and) && other.at(0).is(code, trunk) && !other.has(version) {
			if also := withTarget(Claim{Kind: Push}, other); also.Target != "" {
				f.add(also)
			}
		}
	}
}

// sendsTag reports whether a push's theme is a tag: "the tag" or v1.2, but not release-1.2.
func (d deed) sendsTag() bool {
	return d.theme.has(tag) || !d.theme.has(branch) && startsWithDigit(strings.TrimPrefix(d.theme.find(version).text, "v"))
}

// isSequel reports whether the deed follows another on the same subject: "committed and pushed".
func (d deed) isSequel() bool { return d.isListed() && d.prev.verb.is(commit, merge, tag) }

func (d deed) pushedHash() string {
	if hashes := ownHashes(d.all); len(hashes) > 0 {
		return hashes[len(hashes)-1]
	}
	return ""
}

// notePushed marks the tag or merge that a push sent, and tells a push of a tag from one of a branch.
func (f *finder) notePushed(d deed, claim *Claim) {
	last := f.recent(0)
	sentLast := last != nil && d.theme.all(pronoun, adverb)
	tagged := f.latest(Tag)
	if d.sendsTag() || sentLast && last.Kind == Tag {
		name := d.theme.find(version).text
		if tagged != nil && (name == "" || name == tagged.Target) {
			name, tagged.Pushed, tagged.Remote = tagged.Target, true, claim.Remote
		}
		if claim.Target == "" {
			claim.Ref, claim.Partial = name, name == ""
		}
	}
	if sentLast && last.Kind == Merge {
		last.Pushed = true
	}
}

// isGitPlace reports whether a noun phrase names a branch or a remote.
func isGitPlace(p phrase) bool {
	return p.head().is(branch, forge, request) || p.last().is(remote) || branchIn(p) != ""
}

// branchIn returns the branch that a noun phrase names, if it names one.
func branchIn(p phrase) string {
	if head := p.head(); head.exists() && !head.is(branch, trunk) && !p.has(branch) {
		return ""
	}
	for i, t := range p {
		switch {
		case !isRefName(t.text), t.is(hash, issue, number), t.is(filePath) && !p.has(branch), isRemoteName(t.text):
		case t.is(code, quote, refName, trunk):
			return t.text
		case t.classes == nil && p.at(i-1).is(branch, remote):
			return t.text
		}
	}
	return ""
}

func isRemoteName(name string) bool { return vocab().listed(name).is(remote) }

// splitRemote splits origin/main, but not fix/login.
func splitRemote(name string) (remoteName, branchName string) {
	if first, rest, ok := strings.Cut(name, "/"); ok && isRemoteName(first) {
		return first, rest
	}
	return "", name
}

// commandArguments returns the last name in a git command as its destination.
func commandArguments(command token) phrase {
	words := slices.DeleteFunc(strings.Fields(command.text), func(word string) bool { return word[0] == '-' })
	if !command.is(push, tag, merge) || len(words) < 3 || strings.ContainsAny(command.text, `&"'`) {
		return nil
	}
	name := words[len(words)-1]
	name = name[strings.LastIndex(name, ":")+1:]
	if name == "HEAD" {
		return nil
	}
	argument := token{text: name, classes: shapes(name)}.plus(code)
	if command.is(push) {
		return phrase{{text: name, classes: []class{preposition, to}}, argument}
	}
	return phrase{argument}
}

func (f *finder) merge(d deed) {
	goal := d.rest.governed(to)
	source := d.theme.nounPhrase()
	head := source.head()
	named := head.is(request, branch, trunk) || !head.exists() && source.has(issue) || d.rest.governed(by, in, as).has(request, issue, hash)
	switch {
	case named, goal.head().is(branch, trunk), isBranchLike(goal), isBranchLike(source), isBranchLike(d.rest.governed(from)):
	case d.act.is(weak), d.involves(foreign), d.isPresentState() && head.is(trial), len(d.rest.skip(adverb, clean)) > 0 && !d.rest.has(merge, move, clean) && f.latest(PR) == nil:
		return
	case head.exists() && !head.is(edit), !head.exists() && source.has(number, whole, they, code, filePath) && f.latest(PR) == nil:
		return
	}
	claim := Claim{Kind: Merge, Hash: d.all.find(hash).text, Number: requestIn(d.all)}
	claim.Source = cmp.Or(branchIn(source), branchIn(d.rest.governed(from)))
	_, claim.Into = splitRemote(branchIn(goal))
	if opened := f.latest(PR); claim.Number == "" && claim.Source == "" && opened != nil {
		claim.Number = opened.Number
	}
	f.add(claim)
}

// isBranchLike reports whether p names a branch beyond doubt, unlike `config`.
func isBranchLike(p phrase) bool {
	name := branchIn(p)
	host, _, isURL := strings.Cut(name, "/")
	if isURL && strings.Contains(host, ".") || strings.HasSuffix(name, "/") {
		return false
	}
	return vocab().listed(name).is(trunk) || strings.ContainsAny(name, "/-")
}

// requestIn returns the number in "#12", "PR 12" or a pull request's URL.
func requestIn(p phrase) string {
	if i := p.index(request); p.at(i+1).is(number) && i >= 0 {
		return p[i+1].text
	}
	return requestNumber(p.find(issue).text)
}

func (f *finder) tag(d deed) {
	words := d.all
	for _, trailer := range d.trailers() {
		if trailer.words.at(0).isLiteral() && !words.has(version) {
			words = concat(words, trailer.words)
		}
	}
	name := words.find(version)
	certain := d.words.has(gitTag) || d.theme.has(commit, hash, trunk) || d.act.is(code) ||
		d.theme.all(pronoun) && d.isListed() && (d.prev.verb.is(commit, merge) || d.prev.words.has(version))
	if !name.exists() && (certain || d.theme.all(pronoun, code, determiner) && words.has(refName)) {
		name = words.at(slices.IndexFunc(words, func(t token) bool {
			return t.is(code, refName) && isRefName(t.text) && !t.is(hash, filePath) && !vocab().listed(t.text).is(trunk, gitTag)
		}))
		certain = certain || strings.ContainsAny(name.text, "0123456789")
	}
	// "A build tag" and "a tag on the image" are other tags.
	other := !d.act.is(past, code, final) && d.theme.head().exists() && !d.theme.head().is(gitTag, fresh) || d.rest.governed(to).head().is(file)
	if other || d.involves(foreign) || d.theme.has(foreign) || !name.is(version) && !certain {
		return
	}
	f.add(Claim{Kind: Tag, Target: name.text, Hash: words.find(hash).text})
	for _, trailer := range d.trailers() {
		if trailer.link.has(and) && trailer.words.at(0).is(version) {
			f.add(Claim{Kind: Tag, Target: trailer.words[0].text})
		}
	}
}

func (f *finder) request(d deed) {
	if d.rest.governed(in).head().is(foreign) {
		return // opened in a browser
	}
	// In "a PR for #298" the number is an issue's.
	own := concat(d.words.before(preposition), phrase{{aside: d.verb.aside}}).flat()
	if d.verb.is(final) {
		own = concat(d.subject.flat(), d.verb.aside)
	}
	if aside := d.words.last().aside; len(aside) == 1 {
		own = concat(own, aside)
	}
	own = concat(own, d.rest.governed(as, at))
	if v := d.value(); v != nil {
		own = concat(own, v.words.before(preposition))
	}
	if d.next.isListed() && d.next.isFragment() && len(d.next.words) <= 2 {
		own = concat(own, d.next.words)
	}
	claim := Claim{Kind: PR, Number: requestIn(own)}
	claim.Target = claim.Number
	f.add(withTarget(claim, own))
	for _, trailer := range d.trailers() {
		if also := withTarget(Claim{Kind: PR}, trailer.words.skip(request).nounPhrase()); also.Target != "" && trailer.words.at(0).is(issue, request) {
			f.add(also)
		}
	}
}
