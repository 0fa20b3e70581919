package main

import (
	"strings"
	"testing"

	"git-receipts/claims"
)

func TestClaimBarsAppearOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	groups := []claims.Group{
		{Name: "push", Count: claims.Count{Checked: 100, False: 1}},
		{Name: "file", Count: claims.Count{Checked: 10}},
	}
	for terminal, want := range map[bool]string{
		true:  "push            100      1  █" + strings.Repeat("░", 29) + "\nfile             10      0  ░░░\n",
		false: "push            100      1\nfile             10      0\n",
	} {
		var out strings.Builder
		(&printer{Writer: &out, Terminal: terminal}).claimGroups("kind", groups)
		if !strings.HasSuffix(out.String(), want) {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}
