package ledger

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

// progress is how far the verifier has followed one chain.
type progress struct {
	pruned  int64 // the entries in archives that were deleted
	last    link  // the highest entry so far
	lastAt  place // where it is
	gaps    []gap // entries passed over, which may still turn up
	end     place // the line after the chain's files; zero until they are read
	damaged int64 // bad lines at their end
}

// gap is the entries from..to, which belong just before the line at.
type gap struct {
	from, to int64
	at       place
}

// position is an entry of a chain.
type position struct {
	chain string
	seq   int64
}

// witness is a record, kept elsewhere, of what one entry's hash was.
type witness struct {
	link
	keeper  string
	counted bool // towards Audit.Anchors or Audit.Foreign
}

func (v *verifier) expect(w witness) {
	if w.seq > 0 {
		at := position{w.chain, w.seq}
		v.anchors[at] = append(v.anchors[at], w)
	}
}

// entry places an intact line in its chain.
func (v *verifier) entry(s sealed) {
	p := v.chains[s.chain]
	if p == nil {
		p = &progress{}
		v.chains[s.chain] = p
		if s.seq > 1 && v.at.line == 1 && gjson.GetBytes(s.covered, "follows").Exists() {
			v.note("the chain starts at entry %d; older archives are not here", s.seq)
			p.pruned, p.last = s.seq-1, link{s.chain, s.seq - 1, s.prev}
		}
	}
	if bytes.Contains(s.covered, []byte(`, "torn": "`)) {
		v.note("this line replaces one that a crash left unfinished, and quotes it")
	}
	switch skipped := s.seq - p.last.seq - 1; {
	case skipped < 0:
		v.late(p, s.seq)
	case skipped == 0 && s.prev != p.last.hash:
		v.problem(cmp.Or(p.lastAt, v.at), Edited, "the line and its hash were replaced: the next entry follows a different one")
	case skipped > int64(v.damaged):
		p.gaps = append(p.gaps, gap{p.last.seq + 1 + int64(v.damaged), s.seq - 1, v.at})
	}
	if s.seq > p.last.seq {
		p.last, p.lastAt = s.link, v.at
	}
	v.damaged = 0
	v.compare(s.link)
}

// late reports an entry that comes after a later one.
func (v *verifier) late(p *progress, seq int64) {
	i, found := slices.BinarySearchFunc(p.gaps, seq, func(g gap, seq int64) int {
		return cmp.Compare(min(max(seq, g.from), g.to), seq)
	})
	if !found {
		v.problem(v.at, Repeated, "entry %d appears again", seq)
		return
	}
	g := p.gaps[i]
	v.problem(v.at, Reordered, "entry %d belongs before line %d", seq, g.at.line)
	rest := slices.DeleteFunc([]gap{{g.from, seq - 1, g.at}, {seq + 1, g.to, g.at}}, func(g gap) bool { return g.from > g.to })
	p.gaps = slices.Replace(p.gaps, i, i+1, rest...)
}

// compare holds an entry against its witnesses.
func (v *verifier) compare(k link) {
	at := position{k.chain, k.seq}
	for _, w := range v.anchors[at] {
		if w.hash != k.hash {
			v.problem(v.at, Rewritten, "this line or an earlier one differs from what %s recorded", w.keeper)
			break
		}
		if w.counted {
			v.Anchors++
		}
	}
	delete(v.anchors, at)
}

// endOfChain marks where the chains just read have ended.
func (v *verifier) endOfChain(head link) {
	if head.seq > 0 && v.chains[head.chain] == nil {
		v.chains[head.chain] = &progress{}
	}
	for _, p := range v.chains {
		if p.end == (place{}) {
			p.end, p.damaged = place{v.at.file, v.at.line + 1}, int64(v.damaged)
		}
	}
}

// replaced reports each chain that was begun at the ledger's path, is named by
// an anchor, and is gone.
func (v *verifier) replaced(l *Ledger) {
	for _, id := range l.register.chains() {
		var newest witness
		for at, witnesses := range v.anchors {
			if at.chain == id && v.chains[id] == nil {
				delete(v.anchors, at)
				if at.seq > newest.seq {
					newest = witnesses[0]
				}
			}
		}
		if newest.seq > 0 {
			v.problem(place{l.Path, 1}, Replaced, "%s missing, as %s shows; if you began afresh on purpose, delete %s",
				entries(1, newest.seq), newest.keeper, l.register)
		}
	}
}

// finish reports the entries that never turned up.
func (v *verifier) finish() {
	furthest := map[string]witness{}
	for at, witnesses := range v.anchors {
		p := v.chains[at.chain]
		for _, w := range witnesses {
			switch {
			case p == nil || at.seq <= p.pruned:
				if w.counted {
					v.Foreign++
				}
			case at.seq <= p.last.seq+p.damaged: // already reported as dropped or damaged
			case at.seq > furthest[at.chain].seq:
				furthest[at.chain] = w
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(v.chains)) {
		p := v.chains[id]
		for _, g := range p.gaps {
			v.problem(g.at, Dropped, "%s missing before this line", entries(g.from, g.to))
		}
		if w, ok := furthest[id]; ok {
			v.problem(p.end, CutOff, "%s missing from the end, as %s shows", entries(p.last.seq+p.damaged+1, w.seq), w.keeper)
		}
	}
}

func entries(from, to int64) string {
	if from == to {
		return fmt.Sprintf("entry %d is", from)
	}
	return fmt.Sprintf("entries %d to %d are", from, to)
}
