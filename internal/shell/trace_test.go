package shell

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// scratch returns a directory with subdirectories a and b, and a few scripts.
func scratch(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a/one.txt": "1", "a/two.txt": "2", "b/keep": "",
		"ship.sh": "#!/usr/bin/env bash\nset -euo pipefail\ncd \"$(dirname \"$0\")/a\"\ngit push \"${1:-origin}\"\n",
		"tool.py": "#!/usr/bin/python3\ngit push\n",
		"self.sh": "./self.sh; ./self.sh\n",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// gits shows the git commands of a line as "dir: arg|arg", with ? for the unknown.
func gits(t *testing.T, line, dir string) string {
	t.Helper()
	commands, err := Parse(line, dir)
	if err != nil {
		t.Errorf("%q: %v", line, err)
	}
	var shown []string
	for _, c := range commands {
		if c.Name() == "git" {
			where := ""
			if c.Dir != dir {
				where = strings.TrimPrefix(c.Dir, dir+"/") + ": "
			}
			shown = append(shown, where+strings.Join(c.Args[1:], "|"))
		}
	}
	return strings.ReplaceAll(strings.Join(shown, "; "), Unknown, "?")
}

func TestParseFindsCommands(t *testing.T) {
	t.Parallel()
	dir := scratch(t)
	for line, want := range map[string]string{
		`echo "git x"; echo 'a $(git y)' # git z`:                "",
		`g\it "a b" 'c'd $'e\x66' {1,2}`:                         "a b|cd|ef|1|2",
		`git a/*.txt`:                                            "a/one.txt|a/two.txt",
		`sudo -u me env -u A B=1 timeout -k 1 5 nice -n 3 git x`: "x",
		`command -v git; $(which git) x`:                         "x",
		`flock /l -c 'git x'; env -C a git y; uv run git z`:      "x; a: y; z",
		`B="x y"; git $B "$B" $C "${B/x/z}" ${B%y}`:              "x|y|x y|?|z y|x",
		`B=x\ y; git "$B"`:                                       "x y",
		`B=x git $B; git $B`:                                     "?; ?",
		`A=(x "y z"); A+=(w); git "${A[@]}" ${A[0]}`:             "x|y z|w|x",
		`B=x; c && B=y; git $B`:                                  "?",
		`B=x; sh -c 'git $B'; export B; sh -c 'git $B'`:          "?; x",
		`read B; git $B $((1+2)) ${#B}`:                          "?|?|?",
		`git ${B:-$(git x)}`:                                     "x; ?",
		`f() { git "$@"; }; f x y; g() { git z; }`:               "x|y",
		`alias g='git x'; g y; trap 'git z' EXIT`:                "x|y; z",
		`cd a; git x; cd -; git y; (cd b); git z`:                "a: x; y; z",
		`pushd a; git x; popd; git y`:                            "a: x; y",
		`cd gone; git x`:                                         "gone: x; x",
		`cd gone || exit; git x`:                                 "gone: x",
		`mkdir new; cd new; git x`:                               "new: x",
		`c && cd a; git x`:                                       "a: x; x",
		`cd a | cat; cd b & git x`:                               "x",
		`cd "$X/.." && git x`:                                    "?: x",
		`bash -euo pipefail -c 'git "$1"' _ x; bash -n ship.sh`:  "x",
		`eval "git x" y; echo 'git z' | sh; sh <<< "git w"`:      "x|y; z; w",
		"cat <<'E'\n$(git x)\nE\ncat <<E\n$(git y)\nE":           "y",
		"cat > s <<'E'\ngit $1\nE\nsh s x; . ./s y":              "x; y",
		`diff <(git x) b; source <(echo git y)`:                  "x; y",
		`./ship.sh; bash ship.sh up; ./tool.py; ./self.sh`:       "a: push|origin; a: push|up",
		`cat ship.sh | sh -s up`:                                 "a: push|up",
		`echo x y | xargs git; printf '%s\n' x y | xargs -n1 git; c | xargs -I% git %/z`:  "x|y; x; y; ?/z",
		`find . -name x -exec git y {} \;`:                                                "y|?",
		`for b in x y; do git $b; done; for b in $(c); do git $b; done`:                   "x; y; ?; ?",
		`printf 'x\ny\n' | while read -r b; do git $b; done`:                              "x; y",
		`wrap -- git push; echo git push; ssh h git push; tmux send 'git x' Enter`:        "push; x",
		`case $1 in a) git x;; esac; [[ -n $(git y) ]]; time git z`:                       "x; y; z",
		`python3 -c "import os; print('git w'); os.system('git x')"`:                      "x",
		`python3 -c "subprocess.run(['git', 'x', b])"; node -e 'spawnSync("git", ["y"])'`: "x|?; y",
	} {
		if got := gits(t, line, dir); got != want {
			t.Errorf("%q\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestParseDescribesContext(t *testing.T) {
	t.Parallel()
	commands, _ := Parse(`a; b && A=1 c >out 2>&1 2>>err <in; while d; do e | f & done`, "/w")
	named := map[string]Command{}
	for _, c := range commands {
		named[c.Name()] = c
	}
	a, b, c, d, f := named["a"], named["b"], named["c"], named["d"], named["f"]
	if !slices.Equal(c.Writes, []string{"/w/out", "/w/err"}) || c.Env["A"] != "1" || d.Env["A"] != "" {
		t.Errorf("c = %+v, d = %+v", c, d)
	}
	if b.Conditional || !c.Conditional || c.Loop || !f.Loop || !f.Piped || !f.Background {
		t.Errorf("b = %+v, c = %+v, f = %+v", b, c, f)
	}
	if !c.After(b) || !d.After(a) || d.After(c) || a.After(b) || a.After(a) {
		t.Error("After disagrees with the order of the line")
	}
}

func TestParseKeepsWhatPrecedesAnError(t *testing.T) {
	t.Parallel()
	commands, err := Parse("git x\nif then", "/w")
	if err == nil || len(commands) == 0 || commands[0].Name() != "git" {
		t.Errorf("got %v, %v", commands, err)
	}
}

func TestParseIsBounded(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"f() { f; f; }; f",
		`x='eval "$x"; eval "$x"'; eval "$x"`,
		strings.Repeat("for i in {1..60}; do ", 8) + "a" + strings.Repeat("; done", 8),
		strings.Repeat("a;", MaxLine/2),
		strings.Repeat("a", MaxLine+1),
	} {
		if commands, err := Parse(line, "/w"); !errors.Is(err, ErrTooComplex) || len(commands) > maxSteps {
			t.Errorf("%.40q: %d commands, %v", line, len(commands), err)
		}
	}
	for _, line := range []string{
		"x=ab" + strings.Repeat("; x=$x$x", 64) + "; a $x",
		"x=ab" + strings.Repeat("; x=${x//?/$x}", 64) + "; a $x",
		"a {1..999999999}{1..999999999}",
		"a " + strings.Repeat("{a,b}", 100000),
		"a " + strings.Repeat("{", 500000),
		"a $(printf %999999999d 1)",
		"a $(cat /dev/zero)",
	} {
		commands, _ := Parse(line, "/w")
		if args := commands[len(commands)-1].Args; Known(args[len(args)-1]) {
			t.Errorf("%.40q: expanded to %d bytes", line, size(args))
		}
	}
	for _, open := range []string{"( ", "$(", "${a:-", "! ", "$((", "a|"} {
		if _, err := Parse(strings.Repeat(open, MaxLine/len(open)), "/w"); err == nil {
			t.Errorf("%q repeated: no error", open)
		}
	}
}

func TestQuotedWordsComeBackExactly(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		args := append([]string{"prog"}, rapid.SliceOf(rapid.StringMatching("[ -~\né]{0,8}")).Draw(t, "args")...)
		line := Quote(args)
		for range rapid.IntRange(0, 3).Draw(t, "shells") {
			line = Quote([]string{"sh", "-c", line})
		}
		commands, err := Parse(line, "/w")
		if err != nil || !slices.Equal(commands[len(commands)-1].Args, args) {
			t.Fatalf("%q gave %v, %v", line, commands, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"0&0\xee",
		`cd a && A=1 env -C b git -c k=v push --force-w=x origin "$(echo x)" 2>&1 | tee o`,
		"f() { shift; local a=(1 \"$@\"); cat <<E >s\n${a[1]:-x}\nE\n}; f {a,b}; sh s",
		`find . \( -name 'x*' -o ! -type d \) -exec sh -c 'gh pr new -H$1' _ {} + | xargs -I{} rm {}`,
		`for i in a/*; do case $i in *) pushd ~;; esac; done; while read x; do popd; done < <(printf '%s\n' a)`,
		`python -c 'run(["a", "b", c])'; alias a=b; set -a -- x; parallel a ::: b; flock l -c a; export B=${1//a/b}`,
	} {
		f.Add(seed)
	}
	dir := scratch(f)
	f.Fuzz(func(t *testing.T, line string) {
		commands, _ := Parse(line, dir)
		if len(commands) > 2*maxSteps*maxDirs {
			t.Errorf("%d commands", len(commands))
		}
		for _, c := range commands {
			c.GH()
			g, _ := c.Git()
			_, _ = ParsePush(g.Args)
			ParseFind(c.Args).Finds(".", "a/b", false)
		}
		if text, _, ok := Lone(line, dir); ok && !strings.Contains(line, text) {
			t.Errorf("Lone gave %q", text)
		}
		Split(line)
	})
}
