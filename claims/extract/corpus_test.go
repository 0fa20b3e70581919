package extract

import (
	"bufio"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var corpusFlag = flag.String("corpus", "testdata/*.jsonl", "labelled messages to score")

// example is one labelled message.
type example struct {
	ID     string
	Text   string
	Claims []label
	// Wrong marks a message that Find is known to get wrong. It still counts in the score.
	Wrong bool
}

type label struct {
	Kind   Kind
	Target string
}

func readExamples(t testing.TB, name string) []example {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var examples []example
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var e example
		if err := decoder.Decode(&e); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		examples = append(examples, e)
	}
	return examples
}

// score counts labels that were found, invented and missed.
type score struct{ right, invented, missed int }

func (s *score) add(got, want []label) (exact bool) {
	before := *s
	for _, l := range got {
		if slices.Contains(want, l) {
			s.right++
		} else {
			s.invented++
		}
	}
	s.missed += len(want) - (s.right - before.right)
	return s.invented == before.invented && s.missed == before.missed
}

func (s score) log(t *testing.T, what string) {
	t.Helper()
	t.Logf("%s: precision %.3f (%d/%d), recall %.3f (%d/%d)", what,
		float64(s.right)/float64(s.right+s.invented), s.right, s.right+s.invented,
		float64(s.right)/float64(s.right+s.missed), s.right, s.right+s.missed)
}

// distinct returns the labels without repeats, and without targets unless asked.
func distinct(labels []label, targets bool) []label {
	var out []label
	for _, l := range labels {
		if !targets {
			l.Target = ""
		}
		if !slices.Contains(out, l) {
			out = append(out, l)
		}
	}
	return out
}

// TestCorpus wants exactly the labelled claims from every message. With -v it
// prints each file's precision and recall.
func TestCorpus(t *testing.T) {
	t.Parallel()
	names, err := filepath.Glob(*corpusFlag)
	if err != nil || len(names) == 0 {
		t.Fatalf("no corpus at %s: %v", *corpusFlag, err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			var kinds, targets score
			for _, e := range readExamples(t, name) {
				var got []label
				for _, c := range Find(e.Text) {
					got = append(got, label{c.Kind, c.Target})
				}
				kinds.add(distinct(got, false), distinct(e.Claims, false))
				if exact := targets.add(distinct(got, true), e.Claims); exact == e.Wrong {
					t.Errorf("%s (marked wrong: %t): %q\n got %v, want %v", e.ID, e.Wrong, e.Text, got, e.Claims)
				}
			}
			kinds.log(t, "kinds")
			targets.log(t, "kinds with targets")
		})
	}
}
