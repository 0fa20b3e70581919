package extract

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// repeated holds texts that, written many times over, make careless readers quadratic.
var repeated = []struct{ name, unit string }{
	{"prose", "I fixed the parser, and all 12 tests pass. Committed as `abc1234` and pushed.\n\n"},
	{"one sentence", "tests, lint and "},
	{"one word", "a-"},
	{"verbs", "pushed and "},
	{"retractions", "Pushed. Actually, the push failed. "},
	{"nested lists", "- "},
	{"list", "- Created `a.go`:\n  - ✅ tests\n"},
	{"wrapped lines", "the words of this line run on past the width where lines wrap and\n"},
	{"tables", "| Tests | Pushed |\n|-|-|\n| ✅ | yes |\n"},
	{"links", "[a]("},
	{"brackets", "(a "},
	{"backticks", "`a``"},
	{"quotes", "“a "},
	{"envelopes", "<<A>><<"},
}

func fill(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }

// BenchmarkFind shows linearity: each text's MB/s is the same at both sizes.
func BenchmarkFind(b *testing.B) {
	for _, r := range repeated {
		for _, size := range []int{MaxMessage / 16, MaxMessage} {
			b.Run(fmt.Sprintf("%s/%dKiB", r.name, size>>10), func(b *testing.B) {
				message := fill(r.unit, size)
				b.SetBytes(int64(len(message)))
				for b.Loop() {
					read(message)
				}
			})
		}
	}
}

// BenchmarkVocabulary is paid once, by the first message that passes the prefilter.
func BenchmarkVocabulary(b *testing.B) {
	for b.Loop() {
		readVocabulary()
	}
}

func BenchmarkNoClaim(b *testing.B) {
	for b.Loop() {
		Find("The parser lives in `internal/parse`. It reads one line at a time, so memory stays flat.")
	}
}

// Allocation stands in for time, which a test cannot rely on. The counter is the
// whole process's, so this test does not run in parallel.
func TestWorkGrowsLinearly(t *testing.T) {
	allocated := func(message string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read(message)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	vocab()
	for _, r := range repeated {
		small, large := allocated(fill(r.unit, 8<<10)), allocated(fill(r.unit, 64<<10))
		if large > 16*small {
			t.Errorf("%s: 8 times the text took %d bytes, up from %d", r.name, large, small)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	examples := readExamples(b, "testdata/messages.jsonl")
	for b.Loop() {
		for _, e := range examples {
			Find(e.Text)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(examples)), "µs/message")
}
