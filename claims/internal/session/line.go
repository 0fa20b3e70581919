package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/shell"
	"git-receipts/internal/transcript"
)

// Status is how a command ended.
type Status int

// A command's status is unknown unless the evidence is its own.
const (
	Unknown Status = iota
	Passed
	Failed
)

// maxLine is the longest shell line that is followed. Its syntax tree can take
// over a hundred times its size.
const maxLine = 128 << 10

// line is a shell call, with the commands that it may have run.
type line struct {
	transcript.Call
	commands []shell.Command
}

func (s *Session) addLine(call transcript.Call) {
	for path, m := range s.mentions {
		m.Named = m.Named || strings.Contains(call.Command, filepath.Base(path))
	}
	if len(call.Command) > maxLine {
		s.Gaps = true
		return
	}
	commands, err := shell.Trace(call.Command, call.Dir, answerTopLevel)
	s.Gaps = s.Gaps || err != nil
	l := line{call, commands}
	s.visited(call.Dir)
	writes := l.gitWrites()
	for i, c := range commands {
		s.addOp(l, i, writes == 1)
		if c.Script != "" {
			continue // what a script does in passing is not the agent's work
		}
		s.visited(dirOf(c))
		s.followStash(l, i)
		s.acted = s.acted || !onlyLooks(c)
		if suites := l.suites(i); len(suites) > 0 {
			s.addRun(l, i, suites)
			continue // its redirections write logs
		}
		for _, path := range changes(c) {
			s.edited(path)
		}
	}
}

// answerTopLevel lets `cd "$(git rev-parse --show-toplevel)"` be followed.
func answerTopLevel(c shell.Command) shell.Reply {
	git, _ := c.Git()
	if git.Sub != "rev-parse" || !slices.Equal(git.Args, []string{"--show-toplevel"}) {
		return shell.Reply{}
	}
	for dir := git.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return shell.Reply{Output: dir + "\n"}
		}
	}
	return shell.Reply{}
}

// dirOf returns the directory that a command works in.
func dirOf(c shell.Command) string {
	if git, ok := c.Git(); ok {
		return git.Dir
	}
	return c.Dir
}

// status returns how the command at index i ended, as far as the line's exit
// code proves. Another command's code in a chain is no evidence.
func (l line) status(i int) Status {
	c := l.commands[i]
	if l.Exit == nil || c.Piped || c.Background || c.Script != "" {
		return Unknown
	}
	typed := func(other shell.Command) bool { return other.Script == "" }
	if *l.Exit == 0 {
		masks := func(later shell.Command) bool { return typed(later) && (!later.Conditional || !later.After(c)) }
		if slices.ContainsFunc(l.commands[i+1:], masks) {
			return Unknown
		}
		return Passed
	}
	mayFailFirst := func(earlier shell.Command) bool { return c.Conditional && typed(earlier) && !prepares(earlier) }
	couldNotRun := *l.Exit < 0 || *l.Exit == 124 || *l.Exit >= 126 && *l.Exit < 255 // not found, timed out or killed
	if couldNotRun || slices.ContainsFunc(l.commands[i+1:], typed) || slices.ContainsFunc(l.commands[:i], mayFailFirst) {
		return Unknown
	}
	return Failed
}

// prepares says whether a command only sets the scene for the next one.
func prepares(c shell.Command) bool {
	return shell.Listed("cd pushd export set source . echo sh bash zsh", c.Name()) && len(Suites(c)) == 0
}

// onlyLooks says whether a command is sure to change nothing.
func onlyLooks(c shell.Command) bool {
	if len(changes(c)) > 0 {
		return false
	}
	if git, ok := c.Git(); ok {
		listing := shell.Listed("branch tag remote", git.Sub) && len(shell.ParseOptions(git.Args, "").Operands) == 0
		reporting := git.Sub == "receipts" && (len(git.Args) == 0 || shell.Listed("status log show verify tree", git.Args[0]))
		return listing || reporting ||
			shell.Listed("status log diff show blame grep shortlog describe rev-parse rev-list ls-files ls-tree ls-remote cat-file", git.Sub)
	}
	if gh, ok := c.GH(); ok {
		_, verb, _ := strings.Cut(gh.Sub, " ")
		return shell.Listed("view list status diff checks", verb)
	}
	if c.Name() == "find" {
		return !slices.Contains(c.Args, "-delete")
	}
	return shell.Listed("cd pwd ls tree cat head tail less nl wc grep egrep rg ag fd sed awk cut tr sort uniq diff jq "+
		"stat file du which echo printf date true test [ basename dirname realpath", c.Name())
}

// changes returns the files that a command writes, and the directories in which
// it changes files that it does not name.
func changes(c shell.Command) []string {
	paths := slices.DeleteFunc(slices.Clone(c.Writes), func(path string) bool { return strings.HasPrefix(path, "/dev/") })
	if git, ok := c.Git(); ok {
		if shell.Listed("apply am merge pull rebase revert cherry-pick restore rm mv", git.Sub) ||
			git.Sub == "reset" && slices.Contains(git.Args, "--hard") || git.Sub == "checkout" && slices.Contains(git.Args, "--") {
			paths = append(paths, git.Dir)
		}
		return paths
	}
	if len(c.Args) == 0 {
		return paths
	}
	opts := shell.ParseOptions(c.Args[1:], "")
	var named []string
	switch c.Name() {
	case "rm", "mv", "truncate":
		named = opts.Operands
	case "tee":
		if !c.Piped || shell.Known(c.Stdin) { // else it keeps a log of another command
			named = opts.Operands
		}
	case "cp":
		named = opts.Operands[max(0, len(opts.Operands)-1):]
	case "sed", "perl":
		if opts.Has("-i", "--in-place") {
			named = opts.Operands[max(0, len(opts.Operands)-1):]
		}
	case "patch", "apply_patch":
		named = []string{"."}
	}
	for _, name := range named {
		paths = append(paths, c.Path(name))
	}
	return paths
}
