package extract

import "cmp"

// request claims the pull requests that a deed opened.
func (f *finder) request(d deed) {
	if d.rest.governed(in).head().is(foreign) {
		return // "opened the PR in a browser"
	}
	names := d.requestNames()
	n := requestIn(names)
	f.add(withTarget(Claim{Kind: PR, Target: n, Number: n}, names))
	for _, trailer := range d.trailers() {
		if trailer.words.at(0).is(issue, request) {
			f.addTargeted(PR, trailer.words.nounPhrase())
		}
	}
}

// requestNames returns the words that may name the pull request itself. In "a
// PR for #298" the number is an issue's.
func (d deed) requestNames() phrase {
	names := d.words.before(preposition)
	if d.verb.is(final) {
		names = d.subject
	}
	names = concat(names.flat(), d.verb.aside, d.rest.governed(as, at))
	if d.verb.is(request) {
		names = concat(names, d.rest.governed(in)) // "up for review in #44"
	}
	if aside := d.words.last().aside; len(aside) == 1 {
		names = concat(names, aside)
	}
	if v := d.value(); v != nil {
		return concat(names, v.words.before(preposition).flat())
	}
	if d.next.isListed() && d.next.isFragment() && len(d.next.words) <= 2 {
		return concat(names, d.next.words) // ", number #45"
	}
	return names
}

// requestIn returns the number in "#12", "PR 12" or a pull request's URL.
func requestIn(p phrase) string {
	if i := p.index(request); i >= 0 && isDigits(p.at(i+1).text) {
		return p[i+1].text
	}
	return requestNumber(p.find(issue).text)
}

func (f *finder) merge(d deed) {
	if d.act.is(weak) && d.rest.governed(in, as).has(hash) && len(d.rest.governed(to)) == 0 && !d.theme.has(request, issue, branch) {
		f.commit(d) // "the fix landed in f3a91c2"
		return
	}
	opened := f.latest(PR)
	if !d.namesMerge() && !d.isBareMerge(opened != nil) {
		return
	}
	claim := Claim{Kind: Merge, Hash: d.all.find(hash).text, Number: requestIn(d.all)}
	claim.Source = cmp.Or(branchIn(d.theme.nounPhrase()), branchIn(d.rest.governed(from)))
	_, claim.Into = splitRemote(branchIn(d.rest.governed(to)))
	if claim.Number == "" && claim.Source == "" && opened != nil {
		claim.Number = opened.Number
	}
	f.add(claim)
}

// namesMerge reports whether a merge involves a branch or a pull request.
func (d deed) namesMerge() bool {
	source, goal := d.theme.nounPhrase(), d.rest.governed(to)
	head := source.head()
	return head.is(request, branch, trunk) || source.last().is(remote) || !head.exists() && source.has(issue) || goal.head().is(branch) ||
		d.rest.governed(by, in, as).has(request, issue, hash) ||
		isBranchLike(source) || isBranchLike(goal) || isBranchLike(d.rest.governed(from))
}

// isBareMerge accepts "merged it" and "the fix is merged". Without a pull request
// to refer to, "merged both" and "merged it into one" are about other things.
func (d deed) isBareMerge(hasRequest bool) bool {
	source := d.theme.nounPhrase()
	if head := source.head(); d.act.is(weak) || d.involves(foreign) || head.exists() && (!head.is(work) || head.is(trial)) {
		return false
	}
	several := !source.has(edit) && source.has(number, whole, they, code, filePath)
	return hasRequest || !several && (d.rest.all(adverb) || d.rest.has(merge, move, clean))
}
