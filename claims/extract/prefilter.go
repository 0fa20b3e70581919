package extract

import (
	"slices"
	"strings"
)

// mayClaim reports whether a message has a URL, a hash or any word that a claim
// could rest on. It takes a fraction of the time that indexing the vocabulary
// does, so a message that plainly claims nothing costs a hook almost nothing.
func mayClaim(message string) bool {
	message = fold(message)
	if strings.Contains(message, "://") {
		return true
	}
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(message, separatesWords) {
		if isHash(word) {
			return true
		}
		words[word] = true
	}
	for _, data := range vocabularyTexts() {
		for classes, spellings := range definitions(data) {
			if slices.ContainsFunc(classes, isTrigger) && mentionsAny(message, words, spellings) {
				return true
			}
		}
	}
	return false
}

// isTrigger reports the classes of which every claim without a URL or a hash has one.
func isTrigger(c class) bool {
	return slices.Contains([]class{
		commit, push, remote, merge, tag, request, open, deploy, ship, live, environment,
		create, add, save, fresh, tests, build, lint, typecheck, pass,
	}, c)
}

func separatesWords(r rune) bool { return !isWordRune(r) }

// mentionsAny reports whether the message has one of the stems, or all the words
// of one of the other spellings.
func mentionsAny(message string, words map[string]bool, spellings string) bool {
	for spelling := range strings.FieldsSeq(spellings) {
		stem, isStem := strings.CutSuffix(spelling, "+")
		found := true
		for word := range strings.FieldsFuncSeq(stem, separatesWords) {
			found = found && (words[word] || isStem && strings.Contains(message, word))
		}
		if found {
			return true
		}
	}
	return false
}
