package tree

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

const wildcards = `*?[\`

// compileWildcards follows git's wildmatch: without glob, wildcards match
// slashes too.
func compileWildcards(pattern string, glob bool) (func(string) bool, error) {
	if ending, ok := strings.CutPrefix(pattern, "*"); ok && !glob && !strings.ContainsAny(ending, wildcards) {
		return func(rest string) bool { return strings.HasSuffix(rest, ending) }, nil
	}
	one := "."
	if glob {
		one = "[^/]"
	}
	var expression strings.Builder
	for rest, atName := pattern, true; rest != ""; {
		piece, size := regexp.QuoteMeta(rest[:1]), 1
		switch afterStars := strings.TrimLeft(rest, "*"); {
		case glob && atName && strings.HasPrefix(rest, "**") && afterStars == "":
			piece, size = ".*", len(rest)
		case glob && atName && strings.HasPrefix(rest, "**") && afterStars[0] == '/':
			piece, size = "(?:.*/)?", len(rest)-len(afterStars)+1
		case rest[0] == '*':
			piece, size = one+"*", len(rest)-len(afterStars)
		case rest[0] == '?':
			piece = one
		case rest[0] == '[':
			piece, size = bracket(rest, glob)
		case rest[0] == '\\' && len(rest) > 1:
			piece, size = regexp.QuoteMeta(rest[1:2]), 2
		}
		expression.WriteString(piece)
		rest, atName = rest[size:], rest[size-1] == '/'
	}
	compiled, err := regexp.Compile(bytewise("(?s)^" + expression.String() + "$"))
	if err != nil {
		return nil, errors.New("has a malformed [...] set")
	}
	ending := pattern[strings.LastIndexAny(pattern, wildcards+"]/")+1:] // a cheap test that rejects most paths
	return func(rest string) bool { return strings.HasSuffix(rest, ending) && compiled.MatchString(bytewise(rest)) }, nil
}

// bytewise makes each byte a character, since git's wildcards match bytes.
func bytewise(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	runes := make([]rune, len(s))
	for i := range len(s) {
		runes[i] = rune(s[i])
	}
	return string(runes)
}

// bracket translates the [...] at the start of pattern, and returns its size.
func bracket(pattern string, glob bool) (string, int) {
	open, at := "[", 1
	if strings.HasPrefix(pattern, "[!") || strings.HasPrefix(pattern, "[^") {
		open, at = "[^", 2
	}
	for end := at + 1; end < len(pattern); end++ {
		set := pattern[at:end]
		endsClass := strings.HasSuffix(set, ":") && strings.Contains(set, "[:") // such as [:alpha:]
		switch {
		case pattern[end] == '\\':
			end++
		case pattern[end] != ']' || endsClass:
		case glob && open == "[^":
			return open + set + `\/]`, end + 1
		default:
			return open + set + "]", end + 1
		}
	}
	return `\[`, 1
}
