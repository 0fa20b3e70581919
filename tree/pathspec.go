package tree

import (
	"errors"
	"fmt"
	"path"
	"strings"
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
