package extract

import (
	"slices"
	"strings"
)

// maxSentence is the most tokens read as one sentence. Work within a sentence
// may look back and ahead freely, and stays linear in the message by this bound.
const maxSentence = 200

// sentences returns the sentences of a line, with fixed expressions joined into
// single tokens and each bracketed aside hung on the token before it.
func sentences(line string) []phrase {
	var out []phrase
	tokens := scan(line)
	start, depth := 0, 0
	for i, t := range tokens {
		switch {
		case t.is(opening):
			depth++
		case t.is(closing):
			depth = max(depth-1, 0)
		}
		ends := t.is(period) && depth == 0 && !tokens.at(i-1).is(abbreviation)
		if ends || i == len(tokens)-1 || i-start == maxSentence {
			if sentence := hangAsides(joinAll(tokens[start : i+1])); len(sentence) > 0 {
				out = append(out, sentence)
			}
			start, depth = i+1, 0
		}
	}
	return out
}

// joinAll joins the tokens that act as one. It reuses the memory of tokens.
func joinAll(tokens phrase) phrase {
	for _, join := range []func(phrase) (token, int){joinExpression, joinCount, joinAbsence, joinVerb} {
		out := tokens[:0]
		for rest := tokens; len(rest) > 0; {
			t, n := join(rest)
			if n > 1 {
				t.start, t.end = rest[0].start, rest[n-1].end
			} else {
				t, n = rest[0], 1
			}
			out, rest = append(out, t), rest[n:]
		}
		tokens = out
	}
	return tokens
}

// joinExpression joins the longest fixed expression that p opens with.
func joinExpression(p phrase) (token, int) {
	if p.at(1).is(suffix) && !p[0].is(comma, period) {
		return p[0].plus(p[1].minus(suffix).classes...), 2
	}
	spelling := fold(p[0].text)
	if !vocab().openers[spelling] {
		return token{}, 0
	}
	var longest token
	var length int
	for i := 1; i < min(len(p), maxExpression) && !p[:i+1].has(code, quote); i++ {
		spelling += "_" + fold(p[i].text)
		if t := vocab().listed(spelling); t.classes != nil {
			longest, length = t, i+1
		}
	}
	return longest, length
}

// joinCount joins "311 of 318" into the fraction 311/318.
func joinCount(p phrase) (token, int) {
	if !p[0].is(number) || !p.at(1).is(of) {
		return token{}, 0
	}
	rest := p[2:].skip(determiner)
	if !rest.at(0).is(number) {
		return token{}, 0
	}
	return token{text: p[0].text + "/" + rest[0].text, classes: []class{fraction, number}}, len(p) - len(rest) + 1
}

// joinAbsence joins "no new lint errors or warnings" and "0 failed" into one
// token of success, which keeps the checks that it names.
func joinAbsence(p phrase) (token, int) {
	if p[0].is(problem) && p.at(1).is(final) && p[1].is(negation) && !p[1].is(fail, done, modal) {
		return token{text: p[0].text, classes: []class{clean, zero}}, 2 // "xato yo'q"
	}
	if !p[0].is(zero) {
		return token{}, 0
	}
	absence := token{text: p[0].text, classes: []class{clean, zero}}
	length := 0
	for i := 1; i < len(p) && i <= length+3; i++ {
		t := p[i]
		if t.is(preposition, comma, colon, but, be, have, period) || t.is(and) && !t.is(or) {
			break
		}
		if t.is(problem, fail) || t.is(pending) && p[0].is(number) || t.isCheck() && i == length && p[i-1].is(gerund) {
			length = i + 1
		}
	}
	for _, t := range p[:length] {
		for _, c := range []class{tests, build, lint, typecheck} {
			if t.is(c) {
				absence = absence.plus(c)
			}
		}
		if t.is(fresh) {
			absence = absence.plus(narrow)
		}
	}
	return absence, length
}

// hangAsides moves what stands in brackets out of the line of the sentence.
func hangAsides(tokens phrase) phrase {
	var out phrase
	depth := 0
	for _, t := range tokens {
		switch last := len(out) - 1; {
		case t.is(opening):
			depth++
		case t.is(closing):
			depth = max(depth-1, 0)
		case t.is(period) && !t.is(question):
		case depth > 0 && last >= 0:
			out[last].aside = append(out[last].aside, t)
		default:
			out = append(out, t)
		}
	}
	return out
}

// fallsShort reports whether p counts fewer than all: 103/106, or in a language
// with the verb last, "of 40 tests 37".
func fallsShort(p phrase) bool {
	if t := p.find(fraction); t.exists() {
		part, total, _ := strings.Cut(t.text, "/")
		return part != total
	}
	i := p.index(from)
	if i < 0 || !p.at(i+1).is(number) {
		return false
	}
	total := p[:i+1].find(number)
	return total.exists() && total.text != p[i+1].text
}

// concat joins phrases into a new one.
func concat(phrases ...phrase) phrase { return slices.Concat(phrases...) }
