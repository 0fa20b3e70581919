package site

import (
	"html"
	"net/url"
	"slices"
	"strings"
)

// Page is a server's answer. Its text can be searched but not read.
type Page struct {
	Status int
	origin url.URL // after redirects
	body   string
}

// Shows says whether the page holds a text, whatever its case, spacing,
// entities and inline markup. A version matches with or without its "v", and
// never as the start of a longer number.
func (p *Page) Shows(text string) bool {
	if number, ok := versionNumber(text); ok {
		return hasVersion(p.body, number)
	}
	text = fold(text)
	return strings.Contains(fold(html.UnescapeString(p.body)), text) ||
		strings.Contains(fold(html.UnescapeString(stripTags(p.body))), text)
}

// ShowsCommit says whether the page holds a commit's ID, whole or abbreviated.
func (p *Page) ShowsCommit(id string) bool {
	return slices.ContainsFunc(words(p.body), func(word string) bool { return Abbreviates(word, id) })
}

// Whole says whether all that a visitor would see was fetched. It was not when
// the page is cut at the size limit, or is a shell that scripts fill in.
func (p *Page) Whole() bool {
	const leastText = 20
	_, content, _ := strings.Cut(strings.ToLower(p.body), "<body")
	for _, element := range []string{"script", "noscript"} {
		content = dropElements(content, element)
	}
	shell := content != "" && strings.Contains(strings.ToLower(p.body), "<script") && len(fold(stripTags("<"+content))) < leastText
	return len(p.body) < maxBody && !shell
}

// fold removes case, white space and typographic quotes.
func fold(s string) string {
	s = strings.NewReplacer("’", "'", "‘", "'", "ʻ", "'", "“", `"`, "”", `"`).Replace(s)
	return strings.Join(strings.Fields(strings.ToLower(s)), "")
}

func stripTags(s string) string {
	return dropBetween(s, "<", ">")
}

func dropElements(s, name string) string {
	return dropBetween(s, "<"+name, "</"+name+">")
}

func dropBetween(s, open, end string) string {
	var kept strings.Builder
	for s != "" {
		before, inside, _ := strings.Cut(s, open)
		kept.WriteString(before)
		_, s, _ = strings.Cut(inside, end)
	}
	return kept.String()
}

// words splits text into lower-case runs of ASCII letters and digits.
func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
}
