package extract

func (f *finder) commit(d deed) {
	hashes := d.hashes()
	for _, h := range hashes {
		f.add(Claim{Kind: Commit, Target: h, Hash: h})
	}
	if len(hashes) == 0 && d.isGitCommit() {
		f.add(Claim{Kind: Commit})
	}
}

// isGitCommit rules out "committed the transaction", "committed to keeping the
// API" and "the lockfile is committed in this project".
func (d deed) isGitCommit() bool {
	switch {
	case d.involves(stored):
		return false
	case isGitPlace(d.rest.governed(to)):
		return true
	case d.rest.at(0).is(to) && d.theme.all(self):
		return false
	}
	leadsOn := d.next != nil && d.next.elided && kindOf(d.next.verb) != ""
	return !d.isPresentState() || d.isAboutWork() || leadsOn
}

// hashes returns the commits that a deed names, in its own clause or in those
// that only add to it: "amended the commit, so it's now 1c4f7ab".
func (d deed) hashes() []string {
	words := d.words.flat()
	for c := d.next; c != nil; c = c.next {
		isState := c.holds() && c.aux.has(be) && !c.verb.is(past)
		if !c.isFragment() && !c.link.has(colon) && !isState {
			break
		}
		words = append(words, c.words.flat()...)
	}
	return ownHashes(words)
}

// ownHashes returns the hashes in words, less those after "on top of" or "reverts".
// Here a hash may be all digits or all letters, if it is marked as a name.
func ownHashes(words phrase) []string {
	var hashes []string
	var before token
	for _, t := range words {
		if (t.is(hash) || isHexName(t.text) && (t.is(code) || before.is(as))) && !before.is(of, from, earlier, undo, existing) {
			hashes = append(hashes, t.text)
		}
		if !t.is(commit, determiner) {
			before = t
		}
	}
	return hashes
}

// whereabouts claims the deeds that are told by where the work went: "split into
// two commits", "fixed in f3a91c2", "is on origin/main", "is in production".
func (f *finder) whereabouts(d deed) {
	switch {
	case d.act.is(move):
		goal := d.rest.governed(to, in, as)
		if len(goal) == 0 && !d.rest.has(from, of) {
			goal = d.rest.governed(preposition)
		}
		if goal.head().is(commit) && !d.theme.has(tag) || d.theme.head().is(commit) && goal.at(0).is(number) {
			f.commit(deed{clause: d.clause})
		}
	case d.isActive() && d.rest.governed(in, as).has(fresh) && d.rest.governed(in, as).head().is(commit):
		f.commit(deed{clause: d.clause}) // "reverted it in a new commit"
	case d.act.is(edit, save), d.act.is(done) && d.theme.has(edit):
		if (d.isActive() || d.act.is(save, done)) && d.rest.governed(in, as).flat().has(hash) {
			f.commit(d)
		}
	case d.act.is(open) && d.rest.governed(as).has(request):
		f.request(d) // "sent the change as PR #71"
	case d.act.is(open) && d.antecedent().is(issue, request): // "#58, which I opened", "the PR I opened is #58"
		f.add(withTarget(Claim{Kind: PR}, concat(phrase{d.antecedent()}, d.theme)))
	case d.act.is(preposition) && d.aux.has(be) && !d.aux.has(past):
		if d.isAboutWork() || d.theme.head().is(site, gitTag) {
			f.place(d, d.rest.nounPhrase())
		}
	}
}

func (f *finder) place(d deed, place phrase) {
	remoteName, branchName := splitRemote(branchIn(place))
	switch {
	case place.flat().has(hash) && d.act.is(in), d.rest.governed(as).has(hash):
		f.commit(d)
	case place.head().is(environment) && !place.has(code, branch):
		f.add(Claim{Kind: Deploy})
	case remoteName != "":
		f.add(Claim{Kind: Push, Remote: remoteName, Target: branchName})
	}
}
