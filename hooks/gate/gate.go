// Package gate decides whether an agent may run a shell line or edit a file.
// It denies what would publish unverified work or dodge the pre-push hook, and
// starts no git process for anything else.
package gate

import (
	"fmt"
	"strings"

	"git-receipts/internal/diag"
	"git-receipts/internal/hint"
	"git-receipts/internal/shell"
	"git-receipts/internal/text"
)

// A Denial says why something may not be done, and what to do instead.
type Denial struct {
	Reason string
	Next   string
}

// String returns the denial as the agent should read it.
func (d *Denial) String() string { return "git-receipts: " + d.Reason + "\nhint: " + d.Next }

// Shell judges a line that is about to run in dir. It returns the line's
// commands, with git's and gh's aliases expanded, and nil or a denial.
func Shell(line, dir string) ([]shell.Command, *Denial) {
	repos := newRepos(dir)
	defer repos.close()
	s := newSession(repos)
	commands := s.trace(line)
	// Answering $(git ...) and find costs time, so it waits until it may matter.
	if s.asked && (s.vague || repos.opened()) {
		s = newSession(repos)
		s.answering = true
		commands = s.trace(line)
	}
	return commands, s.denial
}

// Edit judges writing or deleting the file at path, which may be relative to dir.
func Edit(path, dir string) *Denial {
	s := newSession(newRepos(dir))
	defer s.repos.close()
	return s.judgeChange(change{path: shell.Join(dir, path)})
}

// A session follows one line, command by command.
type session struct {
	repos     *repos
	history   []shell.Command
	runs      []shell.Git // the git receipts run commands among them
	worktrees []shell.Git // the git worktree add commands among them
	denial    *Denial     // the first
	replayed  int         // commands that forecasts have gone over

	folders map[string]folder

	answering bool // questions get answers
	asked     bool // the line uses the output of a command that we could answer
	vague     bool // the line changes a file whose name is not known
}

func newSession(repos *repos) *session { return &session{repos: repos, folders: map[string]folder{}} }

func (s *session) trace(line string) (commands []shell.Command) {
	defer func() {
		if fault := recover(); fault != nil {
			s.deny(s.unreadable(line, fmt.Errorf("internal error: %v", fault)))
		}
	}()
	commands, err := shell.Trace(line, s.repos.home, s.visit)
	if err != nil {
		s.deny(s.unreadable(line, err))
	}
	return commands
}

func (s *session) visit(c shell.Command) (reply shell.Reply) {
	if g, ok := c.Git(); ok {
		reply = s.visitGit(c, g)
	} else if gh, ok := c.GH(); ok {
		reply = s.visitGH(c, gh)
	} else {
		s.deny(s.judgeManager(c))
	}
	if lister, ok := listerOf(c); ok {
		reply.Output = s.answerListing(lister)
	}
	for _, change := range changes(c) {
		s.vague = s.vague || !shell.Known(change.path)
		if s.denial == nil && (c.Script == "" || shell.Known(change.path)) {
			s.deny(s.judgeChange(change))
		}
	}
	s.history = append(s.history, c)
	return reply
}

func (s *session) deny(d *Denial) {
	if s.denial == nil {
		s.denial = d
	}
}

// unreadable denies a line that could not be followed to its end, if it may publish.
func (s *session) unreadable(line string, err error) *Denial {
	diag.Log().Debug().Err(err).Msg("follow a shell line")
	if !MayPublish(line) || !s.repos.mayGate() {
		return nil
	}
	return &Denial{
		Reason: "cannot tell what this line would publish: " + text.Line(err.Error()),
		Next:   "run the rest by itself, then: " + blessedPush,
	}
}

// MayPublish reports whether line has the words of a push or a new pull
// request. It is the last resort for a line that cannot be judged properly.
func MayPublish(line string) bool {
	has := func(word string) bool {
		for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return r < 'a' || r > 'z' }) {
			if field == word {
				return true
			}
		}
		return false
	}
	return has("git") && has("push") || has("gh") && has("pr") && (has("create") || has("new"))
}

const blessedPush = "git receipts push"

// refusal turns an error met while judging a push into a denial.
func refusal(err error) *Denial {
	if err == nil {
		return nil
	}
	d := &Denial{Reason: text.Block(err.Error()), Next: "git receipts doctor"}
	if steps := hint.Of(err); len(steps) > 0 {
		d.Next = text.Block(strings.Join(steps, "\nhint: "))
	}
	return d
}

// usersOnly denies a command that is the user's to run.
func usersOnly(c shell.Command, effect string) *Denial {
	return &Denial{
		Reason: "this would " + effect + ", which only the user may do",
		Next:   "if it is needed, ask the user to run: " + spell(c.Args...),
	}
}

// spell writes words as a command that can be typed.
func spell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strings.ReplaceAll(text.Quote(text.WithoutPassword(word)), shell.Unknown, "...")
	}
	return text.Clip(text.Line(strings.Join(quoted, " ")), 400)
}
