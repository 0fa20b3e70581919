package extract

import (
	"slices"
	"strings"
)

// maxPrefiltered is a length in bytes past which a message nearly always has some trigger.
const maxPrefiltered = 4 << 10

// mayClaim reports whether a message has a URL, a hash or any word that a claim
// could rest on. It takes a fraction of the time that indexing the vocabulary
// does, so a message that plainly claims nothing costs a hook almost nothing.
func mayClaim(message string) bool {
	if len(message) > maxPrefiltered {
		return true
	}
	words := strings.FieldsFunc(fold(message), separatesWords)
	if strings.Contains(message, "://") || slices.ContainsFunc(words, isHash) {
		return true
	}
	slices.Sort(words)
	for _, data := range vocabularyTexts() {
		for classes, spellings := range definitions(data) {
			if slices.ContainsFunc(classes, isTrigger) && mentionsAny(words, spellings) {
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

// mentionsAny reports whether the sorted words hold all of any one spelling. A
// stem need only open a word.
func mentionsAny(words []string, spellings string) bool {
	for spelling := range strings.FieldsSeq(spellings) {
		stem, isStem := strings.CutSuffix(spelling, "+")
		found := true
		for part := range strings.FieldsFuncSeq(stem, separatesWords) {
			i, exact := slices.BinarySearch(words, part)
			opens := isStem && strings.HasSuffix(stem, part) && i < len(words) && strings.HasPrefix(words[i], part)
			found = found && (exact || opens)
		}
		if found {
			return true
		}
	}
	return false
}
