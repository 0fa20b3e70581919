package text

import (
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{Line("é\x1b[2J\u009b\u202e\xff\n"), `é\x1b[2J\u009b\u202e\xff\n`},
		{Line(" ::error::x ##[group]"), ` \::error::x #\#[group]`},
		{Block("a\tb\r\n::stop-commands::x\rc"), "a\tb\n\\::stop-commands::x\\rc"},
		{Markdown("a|b <img> [x](y) @team"), `a\|b \<img\> \[x\](y) \@team`},
		{WithoutColour("\x1b[1;31mred\x1b[0m \x1b[2J"), "red \x1b[2J"},
		{WithoutPassword("https://me:secret@example.com/r.git"), "https://example.com/r.git"},
		{WithoutPassword("ssh://git@example.com/r.git"), "ssh://git@example.com/r.git"},
		{Clip("abcdé", 5) + Clip("abcdéf", 5), "abcdéabcd…"},
		{List([]string{"a", "b\n", "c", "d"}, 2), `a, b\n and 2 more`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestCommandSurvivesTheShell(t *testing.T) {
	t.Parallel()
	words := []string{"", "a b", "it's", "$(id)", "*", "~", "é\n", "#", "a=b"}
	out, err := exec.Command("sh", "-c", "printf '%s|' "+Command(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q (%v), want %q", out, err, want)
	}
}

func FuzzLine(f *testing.F) {
	f.Add("###[[\x1b:::")
	f.Fuzz(func(t *testing.T, s string) {
		line := Line(s)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unsafeRune) ||
			strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("Line(%q) = %q", s, line)
		}
	})
}
