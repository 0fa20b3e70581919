package session

import (
	"maps"

	"git-receipts/internal/shell"
)

// stash is what had been run when the agent put its changes aside.
type stash struct {
	runs    map[Suite]Run
	fullRun Run
}

// followStash forgets the runs made between `git stash` and `git stash pop`.
// They show how things stood without the work, which is why agents make them.
func (s *Session) followStash(c shell.Command) {
	git, _ := c.Git()
	if git.Sub != "stash" {
		return
	}
	switch shell.ParseOptions(git.Args, "-m --message").Operand(0) {
	case "", "push", "save":
		s.stashed = &stash{maps.Clone(s.runs), s.fullRun}
	case "pop", "apply":
		if s.stashed == nil {
			return
		}
		for suite, last := range s.runs {
			before, ran := s.stashed.runs[suite]
			switch {
			case !last.After(before.Moment):
			case ran && before.settled().Status != Failed:
				s.runs[suite] = before
			default: // an old failure must not come back to accuse
				delete(s.runs, suite)
			}
		}
		s.fullRun, s.stashed = s.stashed.fullRun, nil
	}
}
