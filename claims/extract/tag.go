package extract

import "strings"

func (f *finder) tag(d deed) {
	if d.isOtherTag() {
		return
	}
	words, more := d.all, d.trailers()
	if len(more) > 0 && more[0].words.at(0).isLiteral() && !words.has(version) {
		words, more = concat(words, more[0].words), more[1:] // "a signed tag, `v1`"
	}
	name, certain := words.find(version).text, d.isGitTag()
	if name == "" && (certain || d.theme.all(pronoun, code, determiner)) {
		name = tagNameIn(words)
	}
	if !certain && !strings.ContainsAny(name, "0123456789") {
		return
	}
	f.add(Claim{Kind: Tag, Target: name, Hash: words.find(hash).text})
	for _, trailer := range more {
		if trailer.link.has(and) && trailer.words.at(0).is(version) {
			f.addTargeted(Tag, trailer.words)
		}
	}
}

// isOtherTag reports "a build tag", "tagged the image" and "added a tag to the file".
func (d deed) isOtherTag() bool {
	sort := d.theme.head()
	isNoun := !d.act.is(past, code, final)
	return isNoun && sort.exists() && !sort.is(gitTag, fresh) ||
		d.rest.governed(to).head().is(file) || d.involves(foreign) || d.theme.has(foreign)
}

// isGitTag reports whether a tag is git's whatever its name: "an annotated tag",
// "tagged the commit", "committed and tagged it".
func (d deed) isGitTag() bool {
	if d.theme.all(pronoun) && d.isListed() && (d.prev.verb.is(commit, merge) || d.prev.words.has(version)) {
		return true
	}
	return d.words.has(gitTag) || d.theme.has(commit, hash, trunk) || d.act.is(code)
}

// tagNameIn returns the first name in p that could be a tag's.
func tagNameIn(p phrase) string {
	for _, t := range p {
		if t.is(code, refName) && isRefName(t.text) && !t.is(hash, filePath) && !vocab().listed(t.text).is(trunk, gitTag) {
			return t.text
		}
	}
	return ""
}
