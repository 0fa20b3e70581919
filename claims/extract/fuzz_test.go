package extract

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzRecombined puts words of the vocabulary in any order, which reaches far
// more of the grammar than random bytes do.
func FuzzRecombined(f *testing.F) {
	words := strings.Fields(`I you Dana it all both the a no not is was has have will didn't and or but so that which if after
		before with without except to in on as at from of by , , . . : ; ? ( ) | ✅ ❌ - pushed committed merged tagged deployed
		created added wrote moved opened ran fixed deleted failed passes pass green clean live running done yes commit push PR
		tag tests build lint types new file branch main origin changes actually says confirmed 3 1/2 0 errors #4 v1.2 abc1234
		a/b.go fix/x https://example.com "quoted" qildim qilib qilmadim o'tdi yaratdim ga uchun yo'q xato`)
	words = append(words, "\n", "\n\n", "\n- ", "\n# ", "\n|-|-|\n", "`git push origin x`", "`go test ./a`")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		picks := make([]byte, 60)
		for i := range picks {
			picks[i] = byte(random.IntN(len(words)))
		}
		f.Add(picks)
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		var message strings.Builder
		for _, pick := range picks {
			message.WriteString(words[int(pick)%len(words)] + " ")
		}
		checkWellFormed(t, message.String())
	})
}

func FuzzFind(f *testing.F) {
	for _, e := range readExamples(f, "testdata/messages.jsonl") {
		f.Add(e.Text)
	}
	f.Fuzz(checkWellFormed)
}

func checkWellFormed(t *testing.T, message string) {
	for _, c := range read(message) {
		if !slices.Contains([]Kind{Commit, Push, Tests, Check, File, Deploy, PR, Merge, Tag}, c.Kind) {
			t.Errorf("unknown kind in %+v", c)
		}
		if c.Sentence == "" || utf8.RuneCountInString(c.Sentence) > maxQuoted {
			t.Errorf("bad sentence in %+v", c)
		}
		// Verifiers hand these to git, where a leading dash would be an option.
		for _, name := range []string{c.Hash, c.Remote, c.Ref, c.Source, c.Into, c.Number} {
			if strings.HasPrefix(name, "-") {
				t.Errorf("a name reads as an option in %+v", c)
			}
		}
	}
}
