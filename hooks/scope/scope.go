// Package scope limits an agent's merges, force pushes and deletions to the
// repositories that the user lists in gptme's scope.yaml.
package scope

import (
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/shell"
	"git-receipts/internal/text"
)

// A Violation is an action on a repository that the manifest does not list for it.
type Violation struct {
	// Action is what the command does, as in "force push".
	Action string
	// Repo is the repository as owner/name.
	Repo string
	// List names the manifest's list for the action.
	List string
	// Block is whether the command must not run. Otherwise the violation is a warning.
	Block bool

	broken error // why the manifest could not be read
}

// String returns the violation as the agent and the user should read it.
func (v *Violation) String() string {
	path := text.Line(Path())
	message := fmt.Sprintf("git-receipts: %s on %s is out of scope: %s does not list it", v.Action, text.Line(v.Repo), v.List)
	if v.broken != nil {
		return fmt.Sprintf("%s\nhint: ask the user to mend %s, which counts as empty: %s", message, path, text.Line(v.broken.Error()))
	}
	return fmt.Sprintf("%s\nhint: if it should, ask the user to add it under scopes.%s in %s", message, v.List, path)
}

// Check returns the first violation among a line's commands, or nil. It reads
// the manifest anew each time, and only for a command that needs a scope. A
// command whose repository cannot be told is let through.
func Check(commands []shell.Command) *Violation {
	for i, c := range commands {
		act, ok := actionOf(c, commands[:i])
		if !ok {
			continue
		}
		m, err := load()
		for _, repo := range act.repos {
			if !m.permits(act.list, repo) {
				return &Violation{Action: act.name, Repo: repo, List: act.list, Block: m.block, broken: err}
			}
		}
	}
	return nil
}

// permits reports whether a glob in the list matches repo. GitHub's names ignore case.
func (m manifest) permits(list, repo string) bool {
	return slices.ContainsFunc(m.scopes[list], func(glob string) bool {
		return shell.Match(strings.ToLower(glob), strings.ToLower(repo))
	})
}
