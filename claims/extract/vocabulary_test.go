package extract

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// A misspelt class or an overlong expression would silently match nothing.
func TestVocabularyFilesAreWellFormed(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("class.go")
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]bool{}
	for _, match := range regexp.MustCompile(`class = "(.+?)"`).FindAllSubmatch(source, -1) {
		known[string(match[1])] = true
	}
	names, _ := fs.Glob(vocabularyFiles, "vocabulary/*.txt")
	for _, name := range names {
		data, _ := vocabularyFiles.ReadFile(name)
		for i, line := range strings.Split(string(data), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			classes, spellings, _ := strings.Cut(line, ":")
			for c := range strings.FieldsSeq(classes) {
				if !known[c] {
					t.Errorf("%s:%d: unknown class %q", name, i+1, c)
				}
			}
			for spelling := range strings.FieldsSeq(spellings) {
				if spelling != fold(spelling) || strings.Count(spelling, "_") >= maxExpression {
					t.Errorf("%s:%d: %q can never match", name, i+1, spelling)
				}
			}
		}
	}
}

func TestALanguageIsOneFile(t *testing.T) {
	t.Parallel()
	v := newVocabulary()
	v.read("# Turkish\nfinal push: gönder+\nnegation: +me\npast self: +dim\nadverb: hâlâ\n")
	if got := (token{classes: v.classify(fold("Göndermedim"))}); !got.is(push) || !got.is(negation) || !got.is(self) {
		t.Errorf("classes = %v", got.classes)
	}
	if got := v.classify("gönderxyz"); got != nil {
		t.Errorf("an unknown suffix gave %v", got)
	}
}
