package ledger

import (
	"cmp"
	"strings"
	"time"
)

// Stats sums up calls.
type Stats struct {
	Calls    int            `json:"calls"`
	Sessions int            `json:"sessions"`
	Denied   int            `json:"denied"`
	Warned   int            `json:"warned"`
	Failed   int            `json:"failed"`
	First    time.Time      `json:"first,omitzero"`
	Last     time.Time      `json:"last,omitzero"`
	ByType   map[string]int `json:"by_type"`
	ByAgent  map[string]int `json:"by_agent"`
	ByModel  map[string]int `json:"by_model"`
}

// Stats sums up the calls that match the filter.
func (l *Ledger) Stats(f Filter) (Stats, error) {
	s := Stats{ByType: map[string]int{}, ByAgent: map[string]int{}, ByModel: map[string]int{}}
	sessions := map[string]bool{}
	for call, err := range l.Calls(f) {
		if err != nil {
			return Stats{}, err
		}
		if !sessions[call.Session] {
			sessions[strings.Clone(call.Session)] = true // the original would keep its whole line alive
		}
		s.add(call)
	}
	s.Sessions = len(sessions)
	return s, nil
}

func (s *Stats) add(call Call) {
	s.Calls++
	s.ByType[call.Type]++
	s.ByModel[call.Model]++
	s.ByAgent[cmp.Or(call.Agent, "gptme")]++ // only gptme's own lines name no agent
	switch call.Decision {
	case Denied:
		s.Denied++
	case Warned:
		s.Warned++
	}
	if call.Outcome != nil && call.Outcome.Failed {
		s.Failed++
	}
	if s.First.IsZero() || call.Time.Before(s.First) {
		s.First = call.Time
	}
	if call.Time.After(s.Last) {
		s.Last = call.Time
	}
}
