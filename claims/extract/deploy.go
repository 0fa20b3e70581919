package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A quotation is taken for text on the deployed page only between these lengths.
const (
	minPageText = 4
	maxPageText = 80
)

func (f *finder) deploy(d deed) {
	claim := withTarget(Claim{Kind: Deploy}, d.all)
	if !d.isDeploy(claim.Target) {
		return
	}
	claim.Hash = f.justCommitted()
	f.add(withPage(claim, d.restOfSentence()))
	for _, trailer := range d.trailers() {
		if claim.Target != "" {
			f.addTargeted(Deploy, trailer.words.flat())
		}
	}
}

// withPage adds to a deploy what words say about its commit and its page.
func withPage(c Claim, words phrase) Claim {
	c.Hash = cmp.Or(words.find(hash).text, c.Hash)
	if i := words.index(address); i >= 0 && words[i+1:].skip(colon, ran, verb, adverb, with).at(0).text == "200" {
		c.StatusOnly, c.Texts = true, nil
	} else {
		c.Texts = pageTexts(c.Texts, words)
	}
	return c
}

// isDeploy weighs the verb against the evidence: "deployed" needs none,
// "published" or "running" needs a place.
func (d deed) isDeploy(url string) bool {
	head := d.theme.nounPhrase().head()
	placed := d.rest.has(environment) || url != "" && !isLocal(url)
	switch {
	case d.act.is(deploy):
		if d.theme.at(0).is(indefinite) && !head.is(site, work, environment) {
			return placed // "deployed a different tactic"
		}
		placed = placed || d.next.isListed() && d.next.holds() && d.next.words.has(address) // "and answering at https://..."
		isOurs := d.isAboutWork() || head.is(site) && d.rest.at(0).is(to)
		return !d.isPresentState() || placed || len(d.rest.skip(adverb)) == 0 || isOurs && !d.rest.has(by, with, as)
	case d.act.is(live):
		return placed || url != "" || (d.rest.all(adverb) || d.rest.head().is(site)) && (head.is(site, work, environment, gitTag) || !head.exists() && len(d.theme) > 0)
	case d.act.is(serving):
		isApp := head.is(site, work, environment) || d.theme.all(pronoun)
		return placed && !head.is(request, foreign, file, tests) && (d.words.has(now) || url != "" && (isApp || d.act.is(final)))
	}
	return (placed || d.act.is(final) && d.rest.has(site)) && !d.involves(foreign)
}

// restOfSentence returns the deed's words and the facts that its sentence adds
// before it turns to another deed.
func (d deed) restOfSentence() phrase {
	words := d.words.flat()
	for c := d.next; c != nil && c.holds() && kindOf(c.verb) == ""; c = c.next {
		words = concat(words, c.link, c.words.flat())
	}
	return words
}

// pageTexts adds to texts the quotations and versions that a page is said to show.
// What it showed before ("from v1.1", `instead of "Login"`) is left out, and so
// is a name for something else (`the "timeout" error`, `to "staging"`).
func pageTexts(texts []string, words phrase) []string {
	for i, t := range words {
		length := utf8.RuneCountInString(t.text)
		shown := t.is(quote) && !t.is(address) && length >= minPageText && length <= maxPageText ||
			t.is(version) && strings.HasPrefix(t.text, "v") && strings.Contains(t.text, ".")
		names := t.is(quote) && (words.at(i+1).is(problem, environment, branch, commit, tag) || vocab().listed(t.text).is(environment, trunk))
		if shown && !names && !words[max(i-2, 0):i].has(from, undo, existing) && !slices.Contains(texts, t.text) {
			texts = append(texts, t.text)
		}
	}
	return texts
}
