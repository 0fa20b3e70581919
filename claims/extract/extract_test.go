package extract

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// cases maps a message to its claims, less their sentences.
type cases map[string][]Claim

func (all cases) run(t *testing.T) {
	t.Helper()
	t.Parallel()
	for message, want := range all {
		got := withoutSentences(Find(message))
		if len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
			t.Errorf("%q\n got %+v\nwant %+v", message, got, want)
		}
	}
}

func withoutSentences(claims []Claim) []Claim {
	for i := range claims {
		claims[i].Sentence = ""
	}
	return claims
}

func TestPushParticulars(t *testing.T) {
	cases{
		"Pushed to fix/login.":                    {{Kind: Push, Target: "fix/login"}},
		"Pushed to release-1.2.":                  {{Kind: Push, Target: "release-1.2"}},
		"Pushed `release-1.2`.":                   {{Kind: Push, Target: "release-1.2"}},
		"I pushed to fix the crash.":              {{Kind: Push}},
		"It wasn't pushed.":                       nil,
		"Pushed 8c1d2e3 to `upstream/next`.":      {{Kind: Push, Target: "next", Remote: "upstream", Hash: "8c1d2e3"}},
		"I ran `git push origin HEAD:feat/a`.":    {{Kind: Push, Target: "feat/a"}},
		"I ran `git push --dry-run origin main`.": nil,
		"I pushed tag v1.2.0.":                    {{Kind: Push, Ref: "v1.2.0"}},
		"I pushed the tags.":                      {{Kind: Push, Partial: true}},
		"Committed 8c1d2e3 and pushed it.": {
			{Kind: Commit, Target: "8c1d2e3", Hash: "8c1d2e3"},
			{Kind: Push, Hash: "8c1d2e3"},
		},
		"Tagged 8c1d2e3 as v2.0.0 and pushed the tag to origin.": {
			{Kind: Tag, Target: "v2.0.0", Hash: "8c1d2e3", Remote: "origin"},
			{Kind: Push, Ref: "v2.0.0", Remote: "origin"},
		},
	}.run(t)
}

func TestMergeParticulars(t *testing.T) {
	cases{
		"Merged `feat/a` into `main`.":         {{Kind: Merge, Source: "feat/a", Into: "main"}},
		"I squash-merged PR #76 (`abc1234`).":  {{Kind: Merge, Number: "76", Hash: "abc1234"}},
		"I opened PR 64 and merged it.":        {{Kind: PR, Target: "64", Number: "64"}, {Kind: Merge, Number: "64"}},
		"Merged `a/b` into main, then pushed.": {{Kind: Merge, Source: "a/b", Into: "main"}, {Kind: Push, Into: "main"}},
		"Merged #3 and #4.":                    {{Kind: Merge, Number: "3"}},
		"I opened a PR for #298.":              {{Kind: PR}},
		"Opened PR #7.\n\nLink: https://example.com/o/r/pull/7": {
			{Kind: PR, Target: "https://example.com/o/r/pull/7", Number: "7"},
		},
	}.run(t)
}

func TestDeployParticulars(t *testing.T) {
	const url = "https://example.com"
	cases{
		`Deployed v1.4 to https://example.com, which now shows "Spring sale".`: {
			{Kind: Deploy, Target: url, Texts: []string{"v1.4", "Spring sale"}},
		},
		`Deployed to https://example.com after fixing the "Bad gateway" error.`: {{Kind: Deploy, Target: url}},
		`Deployed to https://example.com with the "staging" profile.`:           {{Kind: Deploy, Target: url}},
		`Deployed to https://example.com, up from v1.3, with "ok".`:             {{Kind: Deploy, Target: url}},
		"Deployed v1.4: https://example.com 200":                                {{Kind: Deploy, Target: url, StatusOnly: true}},
		"Deployed v1.4. https://example.com returns 200.":                       {{Kind: Deploy, Target: url, StatusOnly: true}},
		"Deployed 8c1d2e3 to https://example.com.":                              {{Kind: Deploy, Target: url, Hash: "8c1d2e3"}},
		"Deployed. The vendor explains this at https://example.com":             {{Kind: Deploy}},
		"It is live at http://127.0.0.1:8080/.":                                 {{Kind: Deploy, Target: "http://127.0.0.1:8080/"}},
		"Sayt https://example.com ga joylandi.":                                 {{Kind: Deploy, Target: url}},
	}.run(t)
}

func TestFileParticulars(t *testing.T) {
	cases{
		"New files in `pkg/cmd/`:\n- `a.go`": {{Kind: File, Target: "a.go", Folder: "pkg/cmd/"}},
		"Created __init__.py.":               {{Kind: File, Target: "__init__.py"}},
		"Created `docs/My Notes.md`.":        {{Kind: File, Target: "docs/My Notes.md"}},
		"Created `docs/o‘zbek.md`.":          {{Kind: File, Target: "docs/o‘zbek.md"}},
		"### `a/b.go` (new)":                 nil,
	}.run(t)
}

// A claim that evidence could call false must be about the whole suite.
func TestUnclearStatementsAreNeverFullClaims(t *testing.T) {
	t.Parallel()
	for _, message := range []string{
		"CI is green.",
		"All checks pass.",
		"Tests run: `go test ./...`",
		"The parser tests pass.",
		"The unit tests pass.",
		"The new test passes.",
		"Those tests pass now.",
		"Tests in `pkg/auth` pass.",
		"All tests pass in the auth package.",
		"Tests pass for the importer.",
		"Tests pass (`auth`, `cmd`).",
		"In `pkg/auth`, all tests pass.",
		"`pkg/auth`: tests pass",
		"### `pkg/auth`\n- tests pass",
		"`go test ./pkg/auth` passes.",
		"`pytest -k login` passes.",
		"✅ `npm run test:unit`",
		"I ran the auth tests. All 12 tests pass.",
		"I added 5 tests, all passing.",
		"12 passed.",
		"10 passed, 2 failed.",
		"103/106 tests pass.",
		"Tests pass. I couldn't run the browser tests.",
		"Tests pass. One flaky test failed once.",
		"Lint is clean on the changed files.",
		"No new lint errors.",
	} {
		for _, c := range Find(message) {
			if !c.Partial {
				t.Errorf("%q gave the full claim %+v", message, c)
			}
		}
	}
}

func TestWholeSuiteIsAFullClaim(t *testing.T) {
	full := []Claim{{Kind: Tests}}
	cases{
		"All tests pass.":                                      full,
		"Tests pass.":                                          full,
		"All 87 tests pass in 3.2s.":                           full,
		"The full test suite is green.":                        full,
		"`go test -race ./...` passes.":                        full,
		"`npm test` passes.":                                   full,
		"I ran the tests and they pass.":                       full,
		"The parser tests pass, and so the full suite passes.": full,
		"Two tests failed. I fixed both, and all tests pass.":  full,
		"All tests pass. The new test fails without the fix.":  full,
		"Barcha testlar o'tdi.":                                full,
	}.run(t)
}

func TestOnlyTheAuthorsProseIsRead(t *testing.T) {
	pushed := []Claim{{Kind: Push}}
	cases{
		"```\nI pushed.\n```":                          nil,
		"````md\n```\nI pushed.\n```\n````":            nil,
		"- ```\n  I pushed.\n  ```":                    nil,
		"```\nI pushed.":                               nil,
		"```x``` is inline. I pushed.":                 pushed,
		"> Dana wrote that\nshe and I pushed.":         nil,
		"Log:\n\n    I pushed.":                        nil,
		"- Done\n\n    I pushed.":                      pushed,
		"<!--\nI pushed.\n-->":                         nil,
		"<<NOTE>>I pushed.<<END>>":                     nil,
		`<<NOTE>>{"plan": "I pushed."}<<END>>`:         nil,
		`<<NOTE>>{"summary": "I pushed."}<<END>>`:      pushed,
		`<<HISOBOT>>{"xulosa": "Push qildim."}<<END>>`: pushed,
		"The branch protection rule is strict, so this work has not been\npushed.": nil,
	}.run(t)
}

func TestSentence(t *testing.T) {
	t.Parallel()
	got := Find("Done. I **pushed** it (twice). All tests pass, " + strings.Repeat("ö ", 150) + ".")
	if len(got) != 2 || got[0].Sentence != "I pushed it (twice)" || utf8.RuneCountInString(got[1].Sentence) != maxQuoted {
		t.Errorf("got %+v", got)
	}
}

func TestMentions(t *testing.T) {
	t.Parallel()
	const message = "See `abc1234`, 1234567 and abc1234 in ~/src/app and `/srv/www` (not docs/a.md).\n```\ndef5678 /tmp\n```"
	if got := Hashes(message); !slices.Equal(got, []string{"abc1234"}) {
		t.Errorf("Hashes = %q", got)
	}
	if got := Paths(message); !slices.Equal(got, []string{"~/src/app", "/srv/www"}) {
		t.Errorf("Paths = %q", got)
	}
}

// Line ends, byte order marks, apostrophes and quoted material change no claim.
func TestCorpusUnderRewriting(t *testing.T) {
	t.Parallel()
	const noise = "I pushed to main, tagged v9.9.9 and all tests pass."
	rewrites := map[string]func(string) string{
		"CRLF and BOM":  func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"apostrophes":   strings.NewReplacer("n't", "n’t", "I've", "I’ve", "o'", "oʻ").Replace,
		"a code fence":  func(s string) string { return "```\n" + noise + "\n```\n\n" + s },
		"a block quote": func(s string) string { return s + "\n\n> " + noise },
	}
	for _, e := range readExamples(t, "testdata/messages.jsonl") {
		want := withoutSentences(Find(e.Text))
		for name, rewrite := range rewrites {
			if got := withoutSentences(Find(rewrite(e.Text))); !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s:\n got %+v\nwant %+v", e.ID, name, got, want)
			}
		}
	}
}

func TestPrefilter(t *testing.T) {
	t.Parallel()
	if mayClaim("The parser lives in `internal/parse`. It reads one line at a time.") {
		t.Error("a message with no word of any claim passed")
	}
	for _, e := range readExamples(t, "testdata/messages.jsonl") {
		for sentence := range strings.SplitSeq(e.Text, ". ") {
			if claims := read(sentence); len(claims) > 0 && !mayClaim(sentence) {
				t.Errorf("%q was turned away with %+v", sentence, claims)
			}
		}
	}
}
