package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// compare follows a test. It settles only the comparison of known strings,
// which is how a script picks what to do from its arguments.
func compare(args []string, s *state) flow {
	var holds bool
	switch {
	case !Known(strings.Join(args, "")):
		return either(s)
	case len(args) == 3 && Listed("= == !=", args[1]):
		holds = (args[0] == args[2]) == (args[1] != "!=")
	case len(args) == 2 && Listed("-z -n", args[0]):
		holds = (args[1] == "") == (args[0] == "-z")
	default:
		return either(s)
	}
	if holds {
		return flow{ok: s}
	}
	return flow{failed: s}
}

// comparison returns the arguments that test would take for [[ A == B ]], or nil.
func (e *expander) comparison(cmd *syntax.TestClause) []string {
	if test, ok := cmd.X.(*syntax.BinaryTest); ok {
		left, isLeft := test.X.(*syntax.Word)
		right, isRight := test.Y.(*syntax.Word)
		if isLeft && isRight {
			args := []string{e.literal(left), test.Op.String(), e.literal(right)}
			if strings.ContainsAny(args[2], "*?[") {
				return nil
			}
			return args
		}
	}
	e.substitutions(cmd)
	return nil
}

// matchAny reports whether subject matches one of a case's patterns, if that is known.
func matchAny(patterns []*syntax.Word, subject string) (matches, known bool) {
	for _, pattern := range patterns {
		glob := pattern.Lit()
		if glob == "" || !Known(subject) || len(glob)+len(subject) > 256 {
			return false, false
		}
		matches = matches || Match(glob, subject)
	}
	return matches, true
}
