package extract

import (
	"slices"
	"strings"
)

// scope is what a heading, a lead-in line or a list item says about the list under it.
type scope struct {
	muted    bool    // a plan, instructions or somebody else's work
	denied   bool    // "Not verified:"; unlike muted, it ends with a full stop
	ticked   bool    // "All of these pass:"
	lists    Kind    // "New files:": each entry opens with the target of such a claim
	narrowed bool    // "`pkg/auth`:": a check under it covers only that part
	folder   string  // "New files in `docs/`:"
	topic    []check // "Tests:"
	inList   bool
	title    bool // the line is a heading
}

// maxDepth is how many levels of a nested list are told apart.
const maxDepth = 16

// outline tracks which lead-ins stand over the current block.
type outline struct {
	levels []level
	listed bool // the last block was part of a list or table
}

type level struct {
	scope
	depth int
}

// depth orders blocks so that each stands over the deeper ones after it.
func depth(b block) int {
	switch {
	case b.kind == heading:
		return 0
	case b.kind == paragraph && b.indent == 0:
		return 1
	}
	return 2 + b.indent
}

// enter closes the lead-ins that b is not under, and returns b's scope.
func (o *outline) enter(b block) scope {
	d := depth(b)
	var lead scope
	if n := len(o.levels); n > 0 && d == 1 && !o.listed {
		// Plain lines may be a list too, when each opens with a path.
		if o.levels[n-1].lists == File {
			lead.lists = File
		}
	}
	if d == 1 && o.listed {
		d = 0 // Prose after a list ends the heading's reach as well.
	}
	for n := len(o.levels); n > 0 && (o.levels[n-1].depth >= d || n > maxDepth); n-- {
		o.levels = o.levels[:n-1]
	}
	o.listed = d > 1
	if n := len(o.levels); n > 0 && o.listed {
		lead = o.levels[n-1].scope
	}
	lead.inList, lead.title = o.listed, b.kind == heading
	return lead
}

// open makes b the lead-in of what follows.
func (o *outline) open(b block, s scope) {
	label := strings.TrimRight(b.text, "*_ ")
	if b.kind == paragraph && strings.HasSuffix(label, ".") {
		s = scope{muted: s.muted && len(label) < wrapWidth}
	}
	s.muted = s.muted || s.denied
	if n := len(o.levels); n > 0 {
		outer := o.levels[n-1].scope
		s.muted = s.muted || outer.muted && b.kind != paragraph
		if s.lists == "" && strings.HasSuffix(label, ":") && !outer.muted {
			s.lists = outer.lists
		}
	}
	o.levels = append(o.levels, level{s, depth(b)})
}

// leadIn returns what a line that ends with clause c says about a list under it.
func (f *finder) leadIn(c *clause) scope {
	if c == nil {
		return scope{}
	}
	s := scope{muted: c.mutes(), denied: c.negated && (c.actor != author || !c.verb.exists()) || c.verb.is(fail, pending) && c.elided}
	if s.muted || s.denied || f.scope.muted {
		return s
	}
	s.ticked = c.passesAll()
	s.narrowed = c.isFragment() && slices.ContainsFunc(c.words, isPart)
	if f.topic.age <= 1 {
		s.topic = f.topic.checks
	}
	switch {
	case !f.scope.inList && f.scope.lists == File && c.isFragment() && c.words.all(filePath):
		s.lists = File // one of several plain lines under "New files:"
	case announcesFiles(c):
		s.lists = File
		if place := c.words.governed(in).last(); strings.HasSuffix(place.text, "/") {
			s.folder = place.text
		}
	case c.isFragment() && c.words.last().is(commit) && c.words[:len(c.words)-1].all(fresh, determiner, number):
		s.lists = Commit
	default:
		s.lists = f.awaited()
	}
	return s
}

// listEntry claims the target that an entry opens with, under a lead-in that lists such targets.
func (f *finder) listEntry(c *clause) {
	if f.scope.lists == "" || c.mark.is(cross) || c.unreal && c.isFragment() {
		return
	}
	if f.scope.lists == File {
		f.listedFiles(c)
		return
	}
	entry := c.words.flat()
	if v := c.value(); v != nil {
		entry = concat(entry, v.words)
	}
	f.addTargeted(f.scope.lists, entry)
}
