package extract

import "slices"

// findings collects claims while later sentences may still complete or withdraw them.
type findings struct {
	claims   []*finding
	standing map[subject][]*finding
	// admitted holds the checks that the message says failed or did not run.
	admitted map[subject]bool

	sentenceNumber int
	quote          func() string // returns the current sentence
}

type finding struct {
	Claim
	sentence  int
	withdrawn bool
}

// subject is what a retraction can refer to: a kind of claim, or one check.
type subject struct {
	kind  Kind
	check string
}

func subjectOf(c Claim) subject {
	if c.Kind == Check {
		return subject{Check, c.Target}
	}
	return subject{kind: c.Kind}
}

func (f *findings) startSentence(quote func() string) {
	f.sentenceNumber++
	f.quote = quote
}

func (f *findings) add(c Claim) {
	if f.standing == nil {
		f.standing = map[subject][]*finding{}
	}
	if last := f.recent(0); last != nil {
		c.Sentence = last.Sentence
	} else {
		c.Sentence = f.quote()
	}
	found := &finding{Claim: c, sentence: f.sentenceNumber}
	f.claims = append(f.claims, found)
	f.standing[subjectOf(c)] = append(f.standing[subjectOf(c)], found)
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
	if list := f.standing[subject{kind: kind}]; len(list) > 0 && !list[len(list)-1].withdrawn {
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

// withdraw takes back the claims about s that were made at most so many sentences ago.
func (f *findings) withdraw(s subject, sentences int) {
	list := f.standing[s]
	for n := len(list); n > 0 && f.sentenceNumber-list[n-1].sentence <= sentences; n-- {
		list[n-1].withdrawn = true
		f.standing[s] = list[:n-1]
	}
}

// admit records that a check is said to have failed or not to have run.
func (f *findings) admit(s subject) {
	if f.admitted == nil {
		f.admitted = map[subject]bool{}
	}
	f.admitted[s] = true
}

// awaited returns the kind of the current sentence's last claim, if that has no target yet.
func (f *findings) awaited() Kind {
	if last := f.recent(0); last != nil && last.Target == "" && !last.withdrawn {
		return last.Kind
	}
	return ""
}

// fillIn gives a claim the URL that comes later in its sentence, or in the next.
func (f *findings) fillIn(sentence phrase) {
	for _, kind := range []Kind{PR, Deploy} {
		last := f.latest(kind)
		if last == nil || isAddress(last.Target) || f.sentenceNumber-last.sentence > 1 {
			continue
		}
		filled := withTarget(last.Claim, sentence)
		if isAddress(filled.Target) && !sentence.has(negation, fail, earlier) && (last.Number == "" || last.Number == filled.Number) {
			if last.Claim = filled; kind == Deploy {
				last.Claim = withPage(filled, sentence[sentence.index(address):])
			}
		}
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
		c, admitted := found.Claim, f.admitted[subjectOf(found.Claim)]
		if found.withdrawn || admitted && c.Partial {
			continue
		}
		c.Partial = c.Partial || admitted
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
	if a.Partial && !b.Partial || b.Pushed && !a.Pushed || len(b.Texts) > len(a.Texts) ||
		isAddress(b.Target) && !isAddress(a.Target) {
		return b
	}
	return a
}
