package session

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-receipts/internal/shell"
)

// The verbs of the operations that a session keeps.
const (
	Commit   = "commit"
	Push     = "push"
	Merge    = "merge"
	Tag      = "tag"
	CreatePR = "pr create"
	MergePR  = "pr merge"
	Deploy   = "deploy"
)

// Op is a command that would have done what some claim says.
type Op struct {
	Moment
	Dir    string   // may be unknown, as [shell.Known] tells
	Args   []string // those after git's subcommand
	Status Status

	// The rest describes the whole call, which may have run other commands too.
	Line, Output string
	Start, End   time.Time
	// Alone is set when no other command in the call commits or pushes.
	Alone bool
}

// Ops returns the latest operations with a verb, oldest first.
func (s *Session) Ops(verb string) []Op { return s.ops[verb] }

func (s *Session) addOp(l line, i int, alone bool) {
	c := l.commands[i]
	verb, args := operation(c)
	if verb == "" {
		return
	}
	op := Op{
		Moment: s.now(), Dir: excerpt(dirOf(c)), Status: l.status(i),
		Line: excerpt(l.Command), Output: excerpt(l.Output), Start: l.Start, End: l.End, Alone: alone,
	}
	room := maxText
	for _, arg := range args {
		if room -= len(arg) + 1; room < 0 {
			break
		}
		op.Args = append(op.Args, strings.Clone(arg))
	}
	s.ops[verb] = keep(s.ops[verb], op)
}

func (l line) gitWrites() (n int) {
	for _, c := range l.commands {
		if verb, _ := operation(c); verb == Commit || verb == Push {
			n++
		}
	}
	return n
}

// operation returns a command's verb, or "" if it has none of interest.
func operation(c shell.Command) (verb string, args []string) {
	if git, ok := c.Git(); ok {
		return gitOperation(git)
	}
	if gh, ok := c.GH(); ok {
		switch gh.Sub {
		case "pr create":
			return CreatePR, nil
		case "pr merge":
			return MergePR, gh.Operands
		case "release create":
			return Tag, gh.Operands
		case "workflow run":
			return Deploy, nil
		}
	}
	if c.Script == "" && deploys(c) {
		return Deploy, nil
	}
	return "", nil
}

func gitOperation(git shell.Git) (verb string, args []string) {
	if git.Sub == "receipts" && len(git.Args) > 0 && git.Args[0] == Push {
		git.Sub, git.Args = Push, git.Args[1:]
	}
	switch git.Sub {
	case Push:
		if push, _ := shell.ParsePush(git.Args); !push.DryRun && !push.Help {
			return Push, git.Args
		}
	case Commit:
		if !slices.Contains(git.Args, "--dry-run") {
			return Commit, nil
		}
	case Merge:
		if opts := shell.ParseOptions(git.Args, "-m --message -F --file -s --strategy -X --strategy-option"); len(opts.Operands) > 0 {
			return Merge, opts.Operands
		}
	case Tag:
		opts := shell.ParseOptions(git.Args, "-m --message -F --file -u --local-user")
		if len(opts.Operands) > 0 && !opts.Has("-l", "--list", "-d", "--delete", "-v", "-n", "--contains", "--points-at", "--sort") {
			return Tag, opts.Operands
		}
	}
	return "", nil
}

// deploys says whether a command looks like one that ships code.
func deploys(c shell.Command) bool {
	if shell.Listed("vercel netlify wrangler kubectl docker rsync scp pm2 systemctl eas", c.Name()) {
		return true
	}
	named := func(word string) bool { return strings.HasPrefix(filepath.Base(word), "deploy") }
	return named(c.Name()) || slices.ContainsFunc(tasks(c), named) ||
		shell.Listed("fly flyctl firebase serverless sls cdk", c.Name()) && slices.Contains(c.Args, "deploy")
}
