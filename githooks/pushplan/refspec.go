package pushplan

import (
	"cmp"
	"slices"
	"strings"
)

// A refspec is "[+]src[:dst]", ":" for matching branches, or "^ref" to leave one out.
type refspec struct {
	src, dst                  string
	force, negative, matching bool
}

func parseRefspec(text string) (r refspec) {
	text, r.force = strings.CutPrefix(text, "+")
	text, r.negative = strings.CutPrefix(text, "^")
	r.src, r.matching = text, text == ":"
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		r.src, r.dst = text[:i], text[i+1:]
	}
	return r
}

// apply returns the name that r gives to a full ref name, if it covers it.
func (r refspec) apply(ref string) (string, bool) {
	dst := cmp.Or(r.dst, r.src)
	prefix, suffix, wild := strings.Cut(r.src, "*")
	if !wild {
		return dst, ref == r.src
	}
	middle, begins := strings.CutPrefix(ref, prefix)
	middle, ends := strings.CutSuffix(middle, suffix)
	return strings.Replace(dst, "*", middle, 1), begins && ends
}

func (r refspec) reverse() refspec { return refspec{src: cmp.Or(r.dst, r.src), dst: r.src} }

func excluded(specs []refspec, ref string) bool {
	return slices.ContainsFunc(specs, func(r refspec) bool {
		_, covers := r.apply(ref)
		return r.negative && covers
	})
}

// Stores reports whether fetching with the given refspec may set the local ref.
func Stores(spec, ref string) bool {
	r := parseRefspec(spec)
	_, covers := r.reverse().apply(ref)
	return r.dst != "" && (covers || slices.Contains(spellings(r.dst), ref))
}

// spellings returns the refs that a short name may mean, in git's order.
func spellings(name string) []string {
	return []string{name, "refs/" + name, tags + name, heads + name, "refs/remotes/" + name, "refs/remotes/" + name + "/HEAD"}
}
