package shell

import (
	"reflect"
	"strings"
	"testing"
)

func only(t *testing.T, line string) Command {
	t.Helper()
	commands, err := Parse(line, "/w")
	if err != nil || len(commands) != 1 {
		t.Fatalf("%q gave %v, %v", line, commands, err)
	}
	return commands[0]
}

func TestGitAppliesGlobalOptions(t *testing.T) {
	t.Parallel()
	line := `V=3 GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=A.B GIT_CONFIG_VALUE_0=1 GIT_CONFIG_PARAMETERS="'c.d'='2 2'" ` +
		`git -C a --no-pager -C b --git-dir=g --config-env=e.f=V -c Remote.Up.Mirror push -C x`
	want := Git{
		Dir: "/w/a/b", GitDir: "/w/a/b/g", Sub: "push", Args: []string{"-C", "x"},
		Config: []Setting{{"a.b", "1"}, {"c.d", "2 2"}, {"e.f", "3"}, {"remote.Up.mirror", "true"}},
	}
	if got, _ := only(t, line).Git(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestParsePush(t *testing.T) {
	t.Parallel()
	off := false
	for args, want := range map[string]Push{
		"-fun up a b":                  {Force: true, DryRun: true, Remote: "up", Refspecs: []string{"a", "b"}},
		"--dry --no-dry-run --no-veri": {NoVerify: true},
		"-o -n --push-option -f":       {},
		"--repo up --no-follow --mi":   {Remote: "up", FollowTags: &off, Mirror: true},
		"--force-with-lease=a:b":       {Leases: []string{"a"}},
		"-d -- up --all":               {Delete: true, Remote: "up", Refspecs: []string{"--all"}},
	} {
		got, err := ParsePush(strings.Fields(args))
		if got.Flags = nil; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", args, got, err)
		}
	}
	if p, _ := ParsePush(strings.Fields("up -o x a --dry")); strings.Join(p.Flags, " ") != "-o x --dry" {
		t.Errorf("flags = %q", p.Flags)
	}
	if _, err := ParsePush([]string{"--no-ver"}); err == nil {
		t.Error("an ambiguous option was accepted")
	}
}

func TestGH(t *testing.T) {
	t.Parallel()
	g, _ := only(t, `gh -R o/r pr new -t --help -dH me:b x`).GH()
	if g.Sub != "pr create" || g.Repo != "o/r" || g.Has("--help") || g.Value("-H") != "me:b" || g.Operand(0) != "x" {
		t.Errorf("got %+v", g)
	}
}

func TestFindFinds(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]bool{
		"":                                   true,
		"-name *.go -delete":                 false,
		"( -name *.go -o -name f ) -delete":  true,
		"-type f -not -path */.git/*":        false,
		"-name .git -prune -o -exec rm {} +": false,
		"-maxdepth 2":                        false,
		"-type d":                            false,
		"-type f -mtime +3":                  true,
	} {
		if got := ParseFind(strings.Fields(args)).Finds(".", ".git/d/f", false); got != want {
			t.Errorf("find %s: got %v", args, got)
		}
	}
}

func TestLone(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"go  test './...'\n":       "go  test './...' in /w",
		"A=1 make; ":               "A=1 make in /w",
		"make # all":               "make in /w",
		`cd "../a b" && make test`: "make test in /a b",
	} {
		if text, dir, ok := Lone(line, "/w"); !ok || text+" in "+dir != want {
			t.Errorf("%q: got %q in %q", line, text, dir)
		}
	}
	for _, line := range []string{
		"", "A=1", "a | b", "a >o", "a 2>&1", "a &", "a; b", "a\nb", "a && b", "a || b", "! a", "coproc a", "(a)", "a '",
		"cd x; a", "cd $X && a", "cd - && a", "cd x* && a", "cd $(b) && a", "cd x && a && b", "cd x && ! a", "cd x && a &", "cd x && a >o",
	} {
		if text, _, ok := Lone(line, "/w"); ok {
			t.Errorf("%q: got %q", line, text)
		}
	}
}
