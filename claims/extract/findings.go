package extract

import "slices"

// findings collects claims while later sentences may still complete or withdraw them.
type findings struct {
	claims   []*finding
	standing map[matter][]*finding
	// conceded holds the checks that the message says failed or did not run.
	conceded map[matter]bool

	sentenceNumber int
	quote          func() string // returns the current sentence
}

type finding struct {
	Claim
	sentence  int
	withdrawn bool
}

// matter is what a retraction can refer to: a kind of claim, or one check.
type matter struct {
	kind  Kind
	check string
}

func matterOf(c Claim) matter {
	if c.Kind == Check {
		return matter{Check, c.Target}
	}
	return matter{kind: c.Kind}
}

func newFindings() findings {
	return findings{standing: map[matter][]*finding{}, conceded: map[matter]bool{}}
}

func (f *findings) startSentence(quote func() string) {
	f.sentenceNumber++
	f.quote = quote
}

func (f *findings) add(c Claim) {
	if last := f.recent(0); last != nil {
		c.Sentence = last.Sentence
	} else {
		c.Sentence = f.quote()
	}
	found := &finding{Claim: c, sentence: f.sentenceNumber}
	f.claims = append(f.claims, found)
	f.standing[matterOf(c)] = append(f.standing[matterOf(c)], found)
}

// recent returns the last claim, if it was made at most so many sentences ago.
func (f *findings) recent(sentences int) *finding {
	if n := len(f.claims); n > 0 && f.sentenceNumber-f.claims[n-1].sentence <= sentences {
		return f.claims[n-1]
	}
	return nil
}

// latest returns the last standing claim of a kind, or nil.
func (f *findings) latest(kind Kind) *finding {
	if list := f.standing[matter{kind: kind}]; len(list) > 0 && !list[len(list)-1].withdrawn {
		return list[len(list)-1]
	}
	return nil
}

// justCommitted returns the hash of a commit claimed earlier in this sentence.
func (f *findings) justCommitted() string {
	if last := f.latest(Commit); last != nil && last.sentence == f.sentenceNumber {
		return last.Hash
	}
	return ""
}

// withdraw takes back the claims about m that were made at most so many sentences ago.
func (f *findings) withdraw(m matter, sentences int) {
	list := f.standing[m]
	for n := len(list); n > 0 && f.sentenceNumber-list[n-1].sentence <= sentences; n-- {
		list[n-1].withdrawn = true
		f.standing[m] = list[:n-1]
	}
}

// awaited returns the kind of the current sentence's last claim, if that has no target yet.
func (f *findings) awaited() Kind {
	if last := f.recent(0); last != nil && last.Target == "" && !last.withdrawn {
		return last.Kind
	}
	return ""
}

// fillIn gives a claim the target that comes later in its sentence, or in a next
// one that only points to it: "Visit https://...", "The hash is f3a91c2".
func (f *findings) fillIn(sentence phrase) {
	switch i := sentence.index(address); {
	case sentence.has(negation, fail, earlier):
	case i >= 0:
		f.fillInAddress(sentence[:i], sentence[i:])
	default:
		f.fillInName(sentence)
	}
}

// fillInName reads a sentence, or its last part, such as "it's #44" or "the branch is `fix/login`".
func (f *findings) fillInName(sentence phrase) {
	last, name := f.recent(1), sentence.last()
	if last == nil || last.Target != "" || last.Ref != "" {
		return
	}
	lead := sentence[:len(sentence)-1]
	for i, t := range lead {
		if t.is(but, comma) {
			lead = sentence[i+1 : len(sentence)-1]
		}
	}
	if len(lead) == 0 || !lead.all(determiner, pronoun, relative, be, colon, fresh, adverb, work, branch, commit, request) || lead.has(indefinite, edit) {
		return
	}
	if last.Kind == Commit || last.Kind == PR && !lead.has(work) || last.Kind == Push && lead.has(branch) {
		last.Claim = withTarget(last.Claim, phrase{name})
	}
}

func (f *findings) fillInAddress(lead, rest phrase) {
	points := lead.all(determiner, pronoun, reader, be, modal, order, adverb, preposition, colon,
		fresh, site, environment, work, request, deploy, live, serving)
	for _, kind := range []Kind{PR, Deploy} {
		last := f.latest(kind)
		if last == nil || isAddress(last.Target) {
			continue
		}
		age, filled := f.sentenceNumber-last.sentence, withTarget(last.Claim, rest)
		if age > 1 || age == 1 && !points || !isAddress(filled.Target) || last.Number != "" && last.Number != filled.Number {
			continue
		}
		if kind == Deploy {
			filled = withPage(filled, rest)
		}
		last.Claim = filled
	}
}

// identity tells claims apart.
type identity struct {
	kind                              Kind
	target, hash, ref, source, number string
}

func (c Claim) identity() identity {
	id := identity{c.Kind, c.Target, c.Hash, c.Ref, c.Source, c.Number}
	if c.Kind == PR && c.Number != "" {
		id.target = ""
	}
	return id
}

// result returns the standing claims. Repeats are folded into one, and a claim
// with no particulars gives way to one of its kind that has some.
func (f *findings) result() []Claim {
	var out []Claim
	seen := map[identity]int{}
	detailed := map[Kind]bool{}
	for _, found := range f.claims {
		c, conceded := found.Claim, f.conceded[matterOf(found.Claim)]
		if found.withdrawn || conceded && c.Partial {
			continue
		}
		c.Partial = c.Partial || conceded
		id := c.identity()
		detailed[c.Kind] = detailed[c.Kind] || id != identity{kind: c.Kind} && c.Ref == ""
		if i, ok := seen[id]; ok {
			out[i] = stronger(out[i], c)
			continue
		}
		seen[id] = len(out)
		out = append(out, c)
	}
	return slices.DeleteFunc(out, func(c Claim) bool { return detailed[c.Kind] && c.identity() == identity{kind: c.Kind} })
}

// stronger returns the one of two equal claims that says more.
func stronger(a, b Claim) Claim {
	if a.Partial && !b.Partial || len(b.Texts) > len(a.Texts) || isAddress(b.Target) && !isAddress(a.Target) {
		return b
	}
	return a
}
