package tree

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

// pathspec is one of git's patterns, read from the top of the repository.
type pathspec struct {
	given   string
	exclude bool
	icase   bool
	pattern string // without magic; a final slash asks for a folder
	fixed   string // the part of pattern before its first wildcard
	// wild matches what follows fixed in a path. It is nil without wildcards.
	wild func(rest string) bool
}

func parsePathspec(given string) (pathspec, error) {
	spec := pathspec{given: given}
	magic, pattern, err := splitMagic(given)
	if err != nil {
		return spec, err
	}
	literal, glob := false, false
	for _, word := range magic {
		switch word {
		case "top", "":
		case "exclude":
			spec.exclude = true
		case "literal":
			literal = true
		case "glob":
			glob = true
		case "icase":
			spec.icase = true
		default:
			return spec, fmt.Errorf("uses the magic %q; only top, exclude, literal, glob and icase are supported", word)
		}
	}
	switch clean := path.Clean(pattern); {
	case path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../"):
		return spec, errors.New("is outside the repository; paths start at its top, with no leading slash")
	case clean == ".":
	case strings.HasSuffix(pattern, "/"):
		spec.pattern = spec.fold(clean) + "/"
	default:
		spec.pattern = spec.fold(clean)
	}
	spec.fixed = spec.pattern
	if at := strings.IndexAny(spec.pattern, wildcards); at >= 0 && !literal {
		spec.fixed = spec.pattern[:at]
		spec.wild, err = compileWildcards(spec.pattern[at:], glob)
	}
	return spec, err
}

func splitMagic(given string) (magic []string, pattern string, err error) {
	rest, hasMagic := strings.CutPrefix(given, ":")
	if !hasMagic {
		return nil, given, nil
	}
	if long, ok := strings.CutPrefix(rest, "("); ok {
		words, pattern, closed := strings.Cut(long, ")")
		if !closed {
			return nil, "", errors.New("lacks a closing parenthesis")
		}
		return strings.Split(words, ","), pattern, nil
	}
	pattern = strings.TrimLeft(rest, "!^/")
	if strings.ContainsAny(rest[:len(rest)-len(pattern)], "!^") {
		magic = []string{"exclude"}
	}
	return magic, strings.TrimPrefix(pattern, ":"), nil
}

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
		if pattern[end] == '\\' {
			end++
		} else if class := strings.HasSuffix(pattern[:end], ":") && strings.Contains(pattern[at:end], "[:"); pattern[end] == ']' && !class {
			if glob && at == 2 {
				return open + pattern[at:end] + `\/]`, end + 1
			}
			return open + pattern[at:end] + "]", end + 1
		}
	}
	return `\[`, 1
}

func (s *pathspec) fold(name string) string {
	if s.icase {
		return strings.ToLower(name)
	}
	return name
}

// holds reports whether the pattern, taken literally, is name or a folder above it.
func (s *pathspec) holds(name string) bool {
	rest, ok := strings.CutPrefix(name, s.pattern)
	return ok && (s.pattern == "" || rest == "" || rest[0] == '/' || strings.HasSuffix(s.pattern, "/"))
}

// matches takes the path of a file, or that of a submodule with a final slash.
func (s *pathspec) matches(name string) bool {
	name = s.fold(name)
	rest, ok := strings.CutPrefix(name, s.fixed)
	return ok && (s.holds(name) || (s.wild != nil && s.wild(strings.TrimSuffix(rest, "/"))))
}

// reach is how much of a folder a pathspec matches.
type reach int

const (
	none reach = iota
	some
	all
)

// reach takes a folder's path with a final slash, or "" for the top.
func (s *pathspec) reach(folder string) reach {
	folder = s.fold(folder)
	switch {
	case s.holds(folder):
		return all
	case strings.HasPrefix(s.fixed, folder) || (s.wild != nil && strings.HasPrefix(folder, s.fixed)):
		return some
	}
	return none
}
