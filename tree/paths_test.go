package tree

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
)

func TestPathsSelectWhatGitDoes(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	for _, name := range strings.Fields("a.go b.md A.GO src/a.go src/x/b.go src/x/c.md src2/d docs/a.md docs/src/e.go app/[id]/page é.go") {
		r.Write(name, name)
	}
	r.Commit("first")
	every := strings.Split(r.Git("-c", "core.quotePath=false", "ls-files"), "\n")
	repo, err := git.Open(r.Dir)
	gittest.Must(t, err)
	defer repo.Close()
	magic := rapid.SampledFrom([]string{"", "", ":!", ":/", ":^", ":(glob)", ":(icase)", ":(literal)", ":(exclude,glob)"})
	pattern := rapid.SampledFrom(strings.Fields(
		"* src src/ src/x sr docs a.go *.go *.md src/*.go src/* **/*.go src/** **/src/** s*c s?c/* [ab].* [!a].* [[:upper:]].* */x/* app/[id] src/**/b.go"))
	rapid.Check(t, func(t *rapid.T) {
		specs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
			return magic.Draw(t, "magic") + pattern.Draw(t, "pattern")
		}), 1, 3).Filter(func(specs []string) bool { return !slices.Contains(specs, ":(icase)[[:upper:]].*") }).Draw(t, "specs")
		// With a second pathspec that shares no prefix, git takes no shortcut that changes its answer.
		asked := specs
		if slices.ContainsFunc(specs, func(s string) bool { p, _ := parsePathspec(s); return !p.exclude }) {
			asked = append([]string{"none"}, specs...)
		}
		want := strings.Fields(r.Git(append([]string{"-c", "core.quotePath=false", "ls-files", "--"}, asked...)...))
		paths, err := ParsePaths(specs)
		gittest.Must(t, err)
		got := slices.DeleteFunc(slices.Clone(every), func(name string) bool { return !paths.Covers(name) })
		if !slices.Equal(got, want) {
			t.Fatalf("covers %v, git selects %v", got, want)
		}
		keyMovesWithCoveredFiles(t, repo, paths, every)
	})
}

func keyMovesWithCoveredFiles(t *rapid.T, repo *git.Repo, paths *Paths, every []string) {
	trees := repo.Trees()
	key, err := paths.Key(trees, repo.Head().Tree)
	if _, unmatched := errors.AsType[*PathspecError](err); unmatched {
		return
	}
	gittest.Must(t, err)
	for _, name := range every {
		entry, err := trees.Find(repo.Head().Tree, name)
		gittest.Must(t, err)
		entry.Mode = git.ModeExecutable
		edited, err := trees.Edit(repo.Head().Tree, git.Edits{name: entry})
		gittest.Must(t, err)
		after, err := paths.Key(trees, edited)
		gittest.Must(t, err)
		if (after != key) != paths.Covers(name) {
			t.Fatalf("a change to %s moved the key: %v", name, after != key)
		}
	}
}

func FuzzPathspec(f *testing.F) {
	f.Add(":(glob)**/[a-c]*.go", "x/b.go")
	f.Add(`:!a\*[!]]`, "a*b")
	f.Fuzz(func(t *testing.T, given, name string) {
		spec, err := parsePathspec(given)
		if folder, _, nested := strings.Cut(name, "/"); err == nil && nested && folder != "" {
			if reach, matches := spec.reach(folder+"/"), spec.matches(name); (reach == none && matches) || (reach == all && !matches) {
				t.Errorf("reach is %v, but matches is %v", reach, matches)
			}
		}
	})
}
