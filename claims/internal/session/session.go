// Package session boils an agent's tool calls down to what bears on its claims:
// where it worked, which git commands and tests it ran, and what it wrote. The
// result has a bounded size however long the session was.
package session

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/shell"
	"git-receipts/internal/transcript"
)

// How many of the latest things of each sort a session keeps, and how much of
// a text. Nothing kept may share memory with a transcript's record.
const (
	maxEvents = 128
	maxDirs   = 32
	maxText   = 8 << 10
)

// Session is what is known of an agent's work. With no record of it, every
// field is zero.
type Session struct {
	// Recorded is set when a transcript or the ledger lists the calls.
	Recorded bool
	// Gaps is set when some calls are missing or could not be followed.
	Gaps bool
	// Opaque is set when a tool with unknown effects was used.
	Opaque bool
	Start  time.Time
	Calls  int

	acted    bool
	dirs     []string // latest first
	ops      map[string][]Op
	runs     map[Suite]Run
	stashes  []Stash // oldest first
	fullRun  Run
	edits    []Edit
	mentions map[string]*Mention

	base  string // what relative directories are relative to
	clock Moment
}

// Moment orders the events of a session, even those with no time or the same.
type Moment struct {
	time time.Time
	seq  int
}

// After says whether m came later than other.
func (m Moment) After(other Moment) bool {
	return cmp.Or(m.time.Compare(other.time), cmp.Compare(m.seq, other.seq)) > 0
}

func (m Moment) moment() Moment { return m }

// Edit is a change to a file, or to unknown files under a directory.
type Edit struct {
	Moment
	Path string
}

// Mention is what a session did about one path of interest.
type Mention struct {
	// Written lists the files ending in that path that an edit tool wrote.
	Written []string
	// Named is set when a shell command holds the file's name.
	Named bool
}

func newSession(base string, paths []string) *Session {
	s := &Session{base: base, ops: map[string][]Op{}, runs: map[Suite]Run{}, mentions: map[string]*Mention{}}
	for _, path := range paths {
		s.mentions[path] = &Mention{}
	}
	return s
}

// ReadOnly says whether the session used tools, and only to look.
func (s *Session) ReadOnly() bool { return s.Calls > 0 && !s.acted && !s.Opaque && !s.Gaps }

// Dirs returns the directories that the session worked in, latest first.
func (s *Session) Dirs() []string { return s.dirs }

// Edits returns the latest edits, oldest first.
func (s *Session) Edits() []Edit { return s.edits }

// Mention returns what the session did about a path in [Source.Paths].
func (s *Session) Mention(path string) Mention { return *s.mentions[path] }

func (s *Session) add(call transcript.Call) {
	s.Calls++
	if !call.Start.IsZero() {
		s.clock.time = call.Start
	}
	call.Dir = strings.Clone(shell.Join(s.base, call.Dir))
	switch call.Kind {
	case transcript.Shell:
		s.addLine(call)
	case transcript.Edit:
		if !call.Failed {
			s.addWrites(call)
		}
	case transcript.Other:
		s.Opaque = true
	}
}

func (s *Session) addWrites(call transcript.Call) {
	for _, path := range call.Paths {
		path = s.edited(shell.Join(call.Dir, path))
		s.visited(filepath.Dir(path))
		for wanted, m := range s.mentions {
			if strings.HasSuffix(path, filepath.Join("/", wanted)) && !slices.Contains(m.Written, path) && len(m.Written) < maxDirs {
				m.Written = append(m.Written, path)
			}
		}
	}
}

// edited records a change, and returns the path as it was kept.
func (s *Session) edited(path string) string {
	s.acted, path = true, excerpt(path)
	s.edits = keep(s.edits, Edit{s.now(), path})
	return path
}

func (s *Session) visited(dir string) {
	if !shell.Known(dir) || len(s.dirs) > 0 && s.dirs[0] == dir {
		return
	}
	s.dirs = slices.DeleteFunc(s.dirs, func(seen string) bool { return seen == dir })
	s.dirs = slices.Insert(s.dirs[:min(len(s.dirs), maxDirs-1)], 0, excerpt(dir))
}

func (s *Session) now() Moment {
	s.clock.seq++
	return s.clock
}

// keep files an event in order, dropping the oldest when the list is full. A
// subagent's events arrive after later ones of the main session.
func keep[E interface{ moment() Moment }](events []E, event E) []E {
	i := len(events)
	for i > 0 && events[i-1].moment().After(event.moment()) {
		i--
	}
	events = slices.Insert(events, i, event)
	return events[max(0, len(events)-maxEvents):]
}

// excerpt copies a text, without its middle if it is long.
func excerpt(s string) string {
	if len(s) <= maxText {
		return strings.Clone(s)
	}
	return s[:maxText/2] + "\n" + s[len(s)-maxText/2:]
}
