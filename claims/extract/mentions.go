package extract

import (
	"path/filepath"
	"strings"
)

// Hashes returns everything in a message's prose that is written like a commit
// hash, in order and without repeats, whether or not it is part of a claim.
func Hashes(message string) []string {
	return mentions(message, func(t token) bool { return t.is(hash) })
}

// Paths returns the absolute paths, and those under ~, in a message's prose, in
// order and without repeats. They may name files or folders.
func Paths(message string) []string {
	return mentions(message, func(t token) bool { return filepath.IsAbs(t.text) || strings.HasPrefix(t.text, "~/") })
}

// RunsPart reports whether a command line picks out a part of the tests, as
// `pytest -k login` does.
func RunsPart(command string) bool { return token{classes: commandClasses(command)}.is(narrow) }

func mentions(message string, wanted func(token) bool) []string {
	var texts []string
	seen := map[string]bool{}
	for _, b := range readBlocks(message) {
		for _, t := range scan(b.text) {
			if wanted(t) && !seen[t.text] {
				seen[t.text] = true
				texts = append(texts, t.text)
			}
		}
	}
	return texts
}
