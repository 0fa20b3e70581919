package githooks

import (
	"io"

	"git-receipts/internal/checks"
	"git-receipts/internal/config"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// PreReceive is a server's pre-receive hook, for a project on git.OpenReceiving.
// It holds each pushed tip to the checks and signers of the default branch as it
// stands, counts receipts that arrive in the same push, and writes nothing.
func PreReceive(p *checks.Project, input io.Reader) error {
	updates, err := readUpdates(input, p.Repo.Format, func(f []string) Update { return Update{Old: f[0], Object: f[1], Ref: f[2]} })
	if err != nil {
		return err
	}
	for _, update := range updates {
		if update.Ref == notes.Ref {
			if err := keepsNotes(p, update, "git receipts sync"); err != nil {
				return err
			} else if err := p.Receive(update.Object); err != nil {
				return err
			}
		}
	}
	policy := p.Repo.Head()
	if policy.ID == "" {
		return nil // the first push brings the policy
	}
	if off, err := p.Off(); off || err != nil {
		return err
	}
	if err := p.UsePolicy(policy); err != nil {
		return err
	}
	found, err := gate(p, updates, "--branches")
	if len(found) == 0 {
		return err
	}
	return refusal(p, found, serverRemedy(p.Repo, found[0].Commit))
}

// serverRemedy names the policy where a commit's own checks are not the server's.
func serverRemedy(repo *git.Repo, commit git.Commit) string {
	trees := repo.Trees()
	ours, _ := trees.Find(repo.Head().Tree, config.FileName) // the verdict has read both trees
	theirs, _ := trees.Find(commit.Tree, config.FileName)
	branch, err := repo.Run("symbolic-ref", "--short", "HEAD")
	if ours == theirs || err != nil {
		return "git receipts push"
	}
	return "git fetch origin && git receipts run --policy " + text.Quote("origin/"+branch) + " --rev " + git.Short(commit.ID)
}
