package scope

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"git-receipts/internal/gittest"
	"git-receipts/internal/shell"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const sample = `version: 1
violation_action: block  # or warn
scopes:
  merge_repos:
    - me/*
  force_push_repos: ["me/scratch-?"]
  repo_delete: []
  release_delete:
`

// check judges a line in dir under the given manifest; "" is none.
func check(t *testing.T, content, line, dir string) *Violation {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scope.yaml")
	t.Setenv("GPTME_SCOPE_MANIFEST", path)
	if content != "" {
		gittest.Must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	commands, err := shell.Parse(line, dir)
	gittest.Must(t, err)
	return Check(commands)
}

func TestCheck(t *testing.T) {
	r, other := gittest.New(t), gittest.New(t)
	r.Write("f", "")
	r.Commit("one")
	r.Git("remote", "add", "origin", "git@example.com:team/app.git")
	r.Git("remote", "add", "mine", "https://example.com/me/scratch-1.git/")
	other.Git("remote", "add", "origin", "https://example.com/team/lib")
	const force, merge = "force_push_repos team/app", "merge_repos team/app"
	for line, want := range map[string]string{
		"gh pr merge 7 --squash":                                       merge,
		"gh pr merge 7 -R Me/Tool":                                     "",
		"gh -R team/x pr merge":                                        "merge_repos team/x",
		"GH_REPO=me/x gh pr merge":                                     "",
		"gh pr merge https://example.com/team/y/pull/3":                "merge_repos team/y",
		`gh pr merge -b "--repo me/x"`:                                 merge,
		"gh api -X PUT repos/{owner}/{repo}/pulls/3/merge":             merge,
		"gh api repos/team/app/pulls/3/merge":                          "",
		"gh repo delete me/old --yes":                                  "repo_delete me/old",
		"gh repo delete --yes":                                         "repo_delete team/app",
		"gh api --method DELETE /repos/me/old":                         "repo_delete me/old",
		"gh release delete feature/v1 -y":                              "release_delete team/app",
		"gh release delete v1 --repo=me/x":                             "release_delete me/x",
		"git push -uf origin main":                                     force,
		"git push --force-with-lease=main":                             force,
		"git push origin +main":                                        force,
		"git push --mirror":                                            force,
		"git receipts push --force":                                    force,
		"git -c remote.origin.push=+HEAD push":                         force,
		"git -c remote.pushDefault=mine push -f":                       "",
		"git push -f mine main":                                        "",
		"git push -f ssh://example.com/team/z.git main":                "force_push_repos team/z",
		"git remote add x example.com:team/w && git push -f x":         "force_push_repos team/w",
		"git -C " + other.Dir + " push -f":                             "force_push_repos team/lib",
		"echo " + strings.Repeat("x", 600) + "; bash -c 'git push -f'": force,
		"git push origin main:my-stuff; git push -fn":                  "",
		`git commit -m "git push -f; gh pr merge"`:                     "",
		`gh pr merge --help; gh pr merge -R "$R"; cd / && gh pr merge`: "",
	} {
		got := ""
		if v := check(t, sample, line, r.Dir); v != nil {
			if got = v.List + " " + v.Repo; !v.Block {
				t.Errorf("%s: only warns", line)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestMissingOrBrokenManifestWarns(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "add it under scopes.merge_repos",
		"violation_action: block\nscopes: [": "ask the user to mend",
		"violation_action: blok":             `"blok", not warn or block`,
		strings.Repeat("#", maxManifest+1):   "too large",
	} {
		if v := check(t, content, "gh pr merge -R me/x", "/"); v == nil || v.Block || !strings.Contains(v.String(), want) {
			t.Errorf("%.40q: got %v", content, v)
		}
	}
}

func TestStarMatchesASlash(t *testing.T) {
	if v := check(t, `scopes: {merge_repos: "*"}`, "gh pr merge -R me/x", "/"); v != nil {
		t.Error(v)
	}
}

func TestManifestAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	want, err := parse([]byte(sample))
	gittest.Must(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	gittest.Must(t, err)
	for name, content := range map[string]string{
		"CRLF":     strings.ReplaceAll(sample, "\n", "\r\n"),
		"BOM":      "\uFEFF" + sample,
		"UTF-16":   utf16,
		"tabs":     strings.ReplaceAll(sample, "  ", "\t"),
		"no-break": strings.ReplaceAll(sample, ": ", ":\u00a0"),
		"Latin-1":  "# d\xe9p\xf4ts\n" + sample,
		"capitals": "---\n" + strings.Replace(sample, "block", `"Block"`, 1),
	} {
		if got, err := parse([]byte(content)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parse(data)
		if err != nil && (m.block || m.permits("merge_repos", "me/x")) {
			t.Error("a broken manifest has an effect")
		}
	})
}
