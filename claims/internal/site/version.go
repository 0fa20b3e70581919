package site

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdef"
	shortHash = 7
)

// Build is what a version endpoint says is running.
type Build struct {
	Path    string   // the endpoint
	Commits []string // hexadecimal, perhaps abbreviated
	labels  []string // the values of its version fields
}

// HasVersion says whether the build is labelled with a version such as v1.2.
func (b Build) HasVersion(text string) bool {
	number, ok := versionNumber(text)
	return ok && slices.ContainsFunc(b.labels, func(label string) bool { return hasVersion(label, number) })
}

// Builds asks the usual version endpoints on a page's origin, one at a time,
// and yields those that give a short answer that is not HTML.
func (c *Client) Builds(ctx context.Context, page *Page) iter.Seq[Build] {
	const maxAnswer = 2000
	return func(yield func(Build) bool) {
		for _, path := range []string{"/version", "/api/version", "/health", "/version.json", "/__version"} {
			answer, err := c.Get(ctx, page.origin.String()+path)
			if err != nil || answer.Status != http.StatusOK || len([]rune(answer.body)) > maxAnswer ||
				strings.Contains(strings.ToLower(answer.body), "<html") {
				continue
			}
			if !yield(parseBuild(path, strings.TrimSpace(answer.body))) {
				return
			}
		}
	}
}

func parseBuild(path, body string) Build {
	build := Build{Path: path}
	switch value := gjson.Parse(body); {
	case value.Type == gjson.JSON && json.Valid([]byte(body)):
		build.addJSON(nil, value)
	case path != "/health" && !strings.ContainsAny(body, ":="):
		build.add([]string{"version"}, strings.Trim(body, `"`))
	default:
		build.addText(body)
	}
	return build
}

func (b *Build) addJSON(name []string, value gjson.Result) {
	if value.Type != gjson.JSON {
		b.add(name, value.Str)
		return
	}
	value.ForEach(func(key, child gjson.Result) bool {
		b.addJSON(slices.Concat(name, nameWords(key.Str)), child)
		return true
	})
}

// addText reads prose and key=value lists, where the words before a value name
// it. A value that stands alone, as in "ok 3f9a1c2", is taken as the version.
func (b *Build) addText(body string) {
	var name []string
	for _, field := range strings.FieldsFunc(body, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`:=,;"`, r) }) {
		if !strings.ContainsAny(field, digits) {
			name = nameWords(field)
			continue
		}
		if name == nil || slices.Equal(name, []string{"ok"}) {
			name = []string{"version"}
		}
		b.add(name, field)
	}
}

// add keeps a value if its field is about the running build.
func (b *Build) add(name []string, value string) {
	named := func(these ...string) bool {
		return slices.ContainsFunc(name, func(word string) bool { return slices.Contains(these, word) })
	}
	isCommit := named("commit", "sha", "gitsha", "gitcommit", "rev", "revision", "git")
	aboutAnother := named("previous", "prev", "parent", "latest", "next", "old", "rollback", "schema", "migration",
		"db", "database", "dependencies", "deps", "image", "digest", "sha256", "time", "timestamp", "date", "message", "branch")
	if aboutAnother || !isCommit && !named("version", "build", "release", "tag", "hash") {
		return
	}
	b.labels = append(b.labels, value)
	if !isCommit && named("id") || isUUID(value) {
		return
	}
	for _, word := range words(value) {
		word = strings.TrimPrefix(word, "g") // as in git describe
		// Digits alone are usually a date, an epoch or a counter.
		allDigits := only(word, digits)
		if isHash(word) && (!allDigits || len(word) == 40 || len(word) == shortHash && word == value && !named("build")) {
			b.Commits = append(b.Commits, word)
		}
	}
}

// nameWords splits gitCommit, git_commit and git.commit alike.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return words(spaced.String())
}

// Abbreviates says whether short is a commit's ID, or enough of its start.
func Abbreviates(short, id string) bool {
	short = strings.TrimPrefix(short, "g")
	return len(short) >= shortHash && strings.HasPrefix(id, short)
}

// isHash leaves out 32 digits, which is an MD5 sum or a UUID without dashes.
func isHash(word string) bool {
	n := len(word)
	return only(word, hexDigits) && (n >= shortHash && n <= 40 && n != 32 || n == 64)
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && only(strings.ToLower(value), hexDigits+"-")
}

func only(s, set string) bool {
	return s != "" && strings.Trim(s, set) == ""
}

// versionNumber returns the "1.2" of "v1.2".
func versionNumber(text string) (string, bool) {
	number, ok := strings.CutPrefix(strings.ToLower(text), "v")
	return number, ok && only(number, digits+".") && strings.Contains(number, ".")
}

func hasVersion(s, number string) bool {
	for _, run := range strings.FieldsFunc(s, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		if strings.HasPrefix(strings.TrimLeft(run, ".")+".", number+".") {
			return true
		}
	}
	return false
}
