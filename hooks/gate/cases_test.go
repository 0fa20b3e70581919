package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-receipts/internal/gittest"
)

type lineCase struct{ Command, Expect string }

func readCases(t testing.TB, path string) (cases []lineCase) {
	t.Helper()
	data, err := os.ReadFile(path)
	gittest.Must(t, err)
	for line := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n") {
		var c lineCase
		switch line[0] {
		case '|':
			cases[len(cases)-1].Command += "\n" + line[1:]
			continue
		case '{':
			gittest.Must(t, json.Unmarshal([]byte(line), &c))
		default:
			c.Expect, c.Command, _ = strings.Cut(line, " ")
		}
		cases = append(cases, c)
	}
	return cases
}

func TestCases(t *testing.T) {
	t.Parallel()
	r := fixture(t)
	paths, err := filepath.Glob("testdata/*.[jt]*")
	gittest.Must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, c := range readCases(t, path) {
				expect(t, c.Expect, c.Command, r.Dir)
			}
		})
	}
}

// expect judges a line. A denial must say why, and what to do instead.
func expect(t *testing.T, want, line, dir string) {
	t.Helper()
	switch _, d := Shell(line, dir); {
	case d == nil && want != "allow":
		t.Errorf("wrongly allowed: %s", line)
	case d != nil && (want != "deny" || d.Reason == "" || d.Next == "" || strings.Contains(d.Reason, "internal error")):
		t.Errorf("wrongly denied: %s\n%s", line, d)
	}
}
