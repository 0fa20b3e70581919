package extract

import (
	"embed"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// The format of these files is described in docs/claim-extraction.md.
//
//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

const (
	maxExpression = 4  // words in a fixed expression
	maxSuffixes   = 5  // suffixes on one stem
	maxInflected  = 40 // bytes in a word that is worth taking apart
	minStem       = 3  // bytes that must precede an ending
)

// entries maps a lower-case spelling to its classes.
type entries map[string][]class

func (e entries) add(spelling string, classes []class) {
	if known, ok := e[spelling]; ok {
		classes = slices.Concat(known, classes)
	}
	e[spelling] = classes
}

// vocabulary holds the words of all languages at once, since one sentence may
// mix them. Only inflection is kept apart by language.
type vocabulary struct {
	words     entries
	openers   map[string]bool // the first words of fixed expressions
	endings   entries
	languages []inflection
}

// inflection holds one language's stems and the suffixes that they take.
type inflection struct{ stems, suffixes entries }

// vocab returns the vocabulary, reading it on first use.
var vocab = sync.OnceValue(readVocabulary)

func newVocabulary() *vocabulary {
	const expectedWords = 2400
	return &vocabulary{words: make(entries, expectedWords), openers: map[string]bool{}, endings: entries{}}
}

func readVocabulary() *vocabulary {
	v := newVocabulary()
	for _, data := range vocabularyTexts() {
		v.read(data)
	}
	return v
}

// vocabularyTexts returns the content of every vocabulary file.
var vocabularyTexts = sync.OnceValue(func() (texts []string) {
	// Embedded files are always there to be listed and read.
	names, _ := fs.Glob(vocabularyFiles, "vocabulary/*.txt")
	for _, name := range names {
		data, _ := vocabularyFiles.ReadFile(name)
		texts = append(texts, string(data))
	}
	return texts
})

// definitions yields the classes and the spellings on each line of a vocabulary file.
func definitions(data string) iter.Seq2[[]class, string] {
	return func(yield func([]class, string) bool) {
		for line := range strings.Lines(data) {
			names, spellings, ok := strings.Cut(line, ":")
			if !ok || line[0] == '#' {
				continue
			}
			classes := make([]class, 0, strings.Count(names, " ")+1)
			for name := range strings.FieldsSeq(names) {
				classes = append(classes, class(name))
			}
			if !yield(classes, spellings) {
				return
			}
		}
	}
}

func (v *vocabulary) read(data string) {
	language := inflection{entries{}, entries{}}
	for classes, spellings := range definitions(data) {
		for spelling := range strings.FieldsSeq(spellings) {
			v.define(language, spelling, classes)
		}
	}
	if len(language.stems) > 0 {
		v.languages = append(v.languages, language)
	}
}

func (v *vocabulary) define(language inflection, spelling string, classes []class) {
	switch end := len(spelling) - 1; {
	case end > 0 && spelling[0] == '*':
		v.endings.add(spelling[1:], classes)
	case end > 0 && spelling[0] == '+':
		language.suffixes.add(spelling[1:], classes)
	case end > 0 && spelling[end] == '+':
		language.stems.add(spelling[:end], classes)
	default:
		v.words.add(spelling, classes)
		if first, _, ok := strings.Cut(spelling, "_"); ok {
			v.openers[first] = true
		}
	}
}

// listed returns a token with the classes that are listed for exactly this spelling.
func (v *vocabulary) listed(spelling string) token {
	return token{text: spelling, classes: v.words[fold(spelling)]}
}

// classify returns the classes of a folded word: those listed for it, else those
// of its stem and suffixes, else those of its longest known ending.
func (v *vocabulary) classify(word string) []class {
	if classes, ok := v.words[word]; ok || len(word) > maxInflected {
		return classes
	}
	for _, language := range v.languages {
		if classes, ok := language.parse(word, language.stems, maxSuffixes); ok {
			return classes
		}
	}
	for i := minStem; i < len(word); i++ {
		if classes, ok := v.endings[word[i:]]; ok {
			return classes
		}
	}
	return nil
}

// suffixes returns the classes of a folded run of suffixes, if it is one.
func (v *vocabulary) suffixes(run string) ([]class, bool) {
	for _, language := range v.languages {
		if classes, ok := language.parse(run, language.suffixes, maxSuffixes); ok {
			return classes, true
		}
	}
	return nil, false
}

// parse reads word as one of first followed by at most limit suffixes.
func (l inflection) parse(word string, first entries, limit int) ([]class, bool) {
	if classes, ok := first[word]; ok || limit == 0 || len(word) > maxInflected {
		return classes, ok
	}
	for i := len(word) - 1; i > 0; i-- {
		if classes, ok := first[word[:i]]; ok {
			if more, ok := l.parse(word[i:], l.suffixes, limit-1); ok {
				return slices.Concat(classes, more), true
			}
		}
	}
	return nil, false
}

// apostrophes are the characters that people type for one.
const apostrophes = "'’‘ʻʼ`´"

// fold returns a word as the vocabulary spells it: in lower case, with plain apostrophes.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if (r < 'a' || r > 'z') && strings.ContainsRune(apostrophes, r) {
			return '\''
		}
		return unicode.ToLower(r)
	}, word)
}
