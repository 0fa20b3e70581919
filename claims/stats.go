package claims

import (
	"cmp"
	"slices"
	"time"
)

// Stats sums up the log over the last few days.
type Stats struct {
	Days int `json:"days"`
	Count
	ByKind  []Group `json:"by_kind"`  // most checked first
	ByAgent []Group `json:"by_agent"` // most checked first
	ByDay   []Group `json:"by_day"`   // oldest first; days with no claim are left out
	// LastFalse holds the five latest false claims, latest first.
	LastFalse []Entry `json:"last_false"`
	// Unreadable counts the lines that are damaged or of a later version.
	Unreadable int `json:"unreadable"`
}

// Count is a number of claims, and how many of them had each verdict.
type Count struct {
	Checked    int `json:"checked"`
	Verified   int `json:"verified"`
	Unverified int `json:"unverified"`
	False      int `json:"false"`
}

// Group is the count for one kind, agent or day.
type Group struct {
	Name string `json:"name"`
	Count
}

// Stats counts each result once, over calendar days in now's time zone, of
// which today is the last.
func (l Log) Stats(now time.Time, days int) (Stats, error) {
	const lastFalse = 5
	since := time.Date(now.Year(), now.Month(), now.Day()-days+1, 0, 0, 0, 0, now.Location())
	stats := Stats{Days: days, ByKind: []Group{}, ByAgent: []Group{}, ByDay: []Group{}, LastFalse: []Entry{}}
	seen := map[string]bool{}
	unreadable, err := l.read(func(e Entry) {
		if e.Time.Before(since) || seen[e.ID] {
			return
		}
		seen[e.ID] = true
		stats.add(e.Verdict)
		stats.ByKind = addTo(stats.ByKind, string(e.Kind), e.Verdict)
		stats.ByAgent = addTo(stats.ByAgent, cmp.Or(e.Agent, "unknown"), e.Verdict)
		stats.ByDay = addTo(stats.ByDay, e.Time.In(now.Location()).Format(time.DateOnly), e.Verdict)
		if e.Verdict == False {
			stats.LastFalse = slices.Insert(stats.LastFalse[:min(len(stats.LastFalse), lastFalse-1)], 0, e)
		}
	})
	stats.Unreadable = unreadable
	byName := func(a, b Group) int { return cmp.Compare(a.Name, b.Name) }
	byCount := func(a, b Group) int { return cmp.Or(cmp.Compare(b.Checked, a.Checked), byName(a, b)) }
	slices.SortFunc(stats.ByKind, byCount)
	slices.SortFunc(stats.ByAgent, byCount)
	slices.SortFunc(stats.ByDay, byName)
	return stats, err
}

func (c *Count) add(verdict Verdict) {
	c.Checked++
	switch verdict {
	case Verified:
		c.Verified++
	case False:
		c.False++
	default:
		c.Unverified++
	}
}

func addTo(groups []Group, name string, verdict Verdict) []Group {
	i := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name })
	if i < 0 {
		i, groups = len(groups), append(groups, Group{Name: name})
	}
	groups[i].add(verdict)
	return groups
}
