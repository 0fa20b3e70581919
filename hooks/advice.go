package hooks

import (
	"errors"
	"fmt"

	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/git"
	"git-receipts/internal/ledger"
	"git-receipts/internal/text"
)

// briefing tells a new session which checks are required and how to run them.
func (h handler) briefing() answer {
	required, err := checksIn(h.dir())
	if err != nil {
		return answer{notice: prefix + text.Line(err.Error())}
	}
	if len(required) == 0 {
		return answer{}
	}
	var names []string
	for _, check := range required {
		names = append(names, fmt.Sprintf("%s (`%s`)", check.Name, text.Clip(ledger.Mask(check.Run), 120)))
	}
	line := prefix + "a push or pull request from this repository needs a pass, on exactly the content being pushed, of " +
		text.List(names, 10) + ". Run `git receipts run` to earn it and `git receipts status` to see what is missing."
	if h.hookless {
		line += " Push with `git receipts push`, which takes git's arguments and sends the receipts too."
	}
	return answer{context: line}
}

// checksIn returns the checks of the repository that dir is in, if any.
func checksIn(dir string) ([]config.Check, error) {
	return guarded(patience, func() ([]config.Check, error) {
		project, err := checks.Open(dir)
		if errors.Is(err, git.ErrNoRepo) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		defer project.Close()
		file, err := project.Config()
		if err != nil {
			return nil, err
		}
		return file.Checks, nil
	})
}
