package session

import (
	"maps"
	"slices"
	"strings"

	"git-receipts/internal/shell"
)

// Stash is a `git stash`, with what had been run by then.
type Stash struct {
	Moment
	Dir string

	runs    map[Suite]Run
	fullRun Run
}

// Stashes returns the stashes that were neither restored nor dropped, oldest first.
func (s *Session) Stashes() []Stash { return s.stashes }

// followStash keeps track of the changes that the command at index i puts aside
// or brings back.
func (s *Session) followStash(l line, i int) {
	git, _ := l.commands[i].Git()
	if git.Sub != "stash" {
		return
	}
	switch shell.ParseOptions(git.Args, "-m --message").Operand(0) {
	case "list", "show", "create", "store":
	case "pop", "apply", "branch":
		if stash, ok := s.takeStash(); ok {
			s.forgetRunsSince(stash)
		}
	case "drop", "clear":
		if stash, ok := s.takeStash(); ok {
			s.edits = keep(s.edits, Edit{stash.Moment, stash.Dir})
		}
	default:
		if l.status(i) != Failed && !strings.Contains(l.Output, "No local changes to save") {
			s.stashes = keep(s.stashes, Stash{s.now(), excerpt(git.Dir), maps.Clone(s.runs), s.fullRun})
		}
	}
}

func (s *Session) takeStash() (Stash, bool) {
	n := len(s.stashes)
	if n == 0 {
		return Stash{}, false
	}
	stash := s.stashes[n-1]
	s.stashes = slices.Delete(s.stashes, n-1, n)
	return stash, true
}

// forgetRunsSince forgets the runs made while changes were stashed. They show
// how things stood without the work, which is why agents make them.
func (s *Session) forgetRunsSince(stash Stash) {
	for suite, last := range s.runs {
		before, ran := stash.runs[suite]
		switch {
		case !last.After(before.Moment):
		case ran && before.settled().Status != Failed:
			s.runs[suite] = before
		default: // an old failure must not come back to accuse
			delete(s.runs, suite)
		}
	}
	s.fullRun = stash.fullRun
}
