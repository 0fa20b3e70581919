package checks

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
)

// Which rules apply to which content, and where they are read from.

// UsePolicy takes the checks and signers for every verdict from one trusted
// commit, and from nowhere else.
func (p *Project) UsePolicy(commit git.Commit) error {
	policy, err := p.rulesIn(commit, true)
	if err == nil && policy == nil {
		policy = &rules{strict: true}
	}
	p.policy = policy
	return err
}

// Off reports whether the gates are turned off in this clone.
func (p *Project) Off() (bool, error) {
	local, err := p.local()
	return err == nil && local.Off, err
}

// Config returns what the gates hold the working content to. It has no checks
// while they are off.
func (p *Project) Config() (*config.File, error) {
	r, err := p.workingRules()
	if err != nil {
		return nil, err
	}
	file := r.file
	if off, _ := p.Off(); off { // workingRules has read the settings
		file.Checks = nil
	}
	return &file, nil
}

// Checks returns the checks of the working content, even while the gates are off.
func (p *Project) Checks() ([]config.Check, error) {
	r, err := p.workingRules()
	if err != nil {
		return nil, err
	}
	return r.file.Checks, nil
}

// workingRules prefers the file on disk. Without one, HEAD's rules still hold.
func (p *Project) workingRules() (*rules, error) {
	if p.policy != nil {
		return p.policy, nil
	}
	if r, err := p.rulesOnDisk(); r != nil || err != nil {
		return r, err
	}
	if p.Repo.Head().ID == "" {
		return p.newRules(nil, nil, false)
	}
	return p.commitRules(p.Repo.Head())
}

// commitRules gives a commit its own file. Without one, HEAD has the file not
// yet committed, and a branch that deletes the file has the one it deleted.
func (p *Project) commitRules(commit git.Commit) (*rules, error) {
	if p.policy != nil {
		return p.policy, nil
	}
	r, err := p.rulesIn(commit, false)
	if r == nil && err == nil && commit.ID == p.Repo.Head().ID {
		r, err = p.rulesOnDisk()
	}
	if r == nil && err == nil {
		r, err = p.deletedRules(commit)
	}
	if r == nil && err == nil {
		return p.newRules(nil, nil, false)
	}
	return r, err
}

// rulesOnDisk returns nil if there is no file.
func (p *Project) rulesOnDisk() (*rules, error) {
	if p.Repo.Root == "" {
		return nil, nil
	}
	file, err := config.Read(filepath.Join(p.Repo.Root, config.FileName), config.FileName)
	if file == nil {
		return nil, err
	}
	var signers []byte
	if file.Signers != "" {
		if signers, err = readSigners(filepath.Join(p.Repo.Root, file.Signers)); err != nil {
			return nil, err
		}
	}
	return p.newRules(file, signers, false)
}

// deletedRules looks only at commits that no remote's main branch has: once a
// deletion is there, the team has chosen it.
// It returns nil if there is no file.
func (p *Project) deletedRules(commit git.Commit) (*rules, error) {
	line, err := p.Repo.Run("rev-list", "--max-count=1", "--full-history", "--topo-order", commit.ID,
		"--not", "--remotes=*/HEAD", "--remotes=*/main", "--remotes=*/master", "--", config.FileName)
	if line == "" || err != nil {
		return nil, err
	}
	parents, err := p.Repo.Log("--no-walk", line+"^@")
	for _, parent := range parents {
		if r, err := p.rulesIn(parent, false); r != nil || err != nil {
			return r, err
		}
	}
	return nil, err
}

// rulesIn reads a commit's own files, and returns nil if it has none. Commits
// that share them share the result.
func (p *Project) rulesIn(commit git.Commit, strict bool) (*rules, error) {
	entry, err := p.trees.Find(commit.Tree, config.FileName)
	if entry.Mode == 0 {
		return nil, err
	}
	file, err := p.configIn(commit, entry)
	if err != nil {
		return nil, err
	}
	var signersEntry git.Entry
	if file.Signers != "" {
		if signersEntry, err = p.trees.Find(commit.Tree, file.Signers); err != nil {
			return nil, err
		} else if signersEntry.Mode == 0 && strict {
			return nil, hint.With(fmt.Errorf("the policy at %s names the signers file %q, but lacks it", git.Short(commit.ID), file.Signers), "commit that file")
		}
	}
	id := fmt.Sprint(entry.Raw, signersEntry.Raw, strict)
	if r, known := p.byFiles.Load(id); known {
		return r.(*rules), nil
	}
	signers, err := p.readFile(commit, signersEntry, file.Signers)
	if err != nil {
		return nil, err
	}
	r, err := p.newRules(file, signers, strict)
	if err == nil {
		p.byFiles.Store(id, r)
	}
	return r, err
}

// configIn parses each distinct config once.
func (p *Project) configIn(commit git.Commit, entry git.Entry) (*config.File, error) {
	if file, known := p.byBlob.Load(entry.Raw); known {
		return file.(*config.File), nil
	}
	data, err := p.readFile(commit, entry, config.FileName)
	if err != nil {
		return nil, err
	}
	file, err := config.Parse(git.Short(commit.ID)+":"+config.FileName, data)
	if err == nil {
		p.byBlob.Store(entry.Raw, file)
	}
	return file, err
}

// readSigners returns nothing for a file that is missing, which lists nobody.
func readSigners(path string) ([]byte, error) {
	data, err := files.Read(path, config.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// readFile returns nothing for the zero Entry.
func (p *Project) readFile(commit git.Commit, entry git.Entry, name string) ([]byte, error) {
	if entry.Mode == 0 {
		return nil, nil
	} else if entry.Mode != git.ModeFile && entry.Mode != git.ModeExecutable {
		return nil, fmt.Errorf("%s:%s must be a plain file, not a link or a folder", git.Short(commit.ID), name)
	}
	blob, err := p.trees.Object(entry.ID(), git.KindBlob, config.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("read %s:%s: %w", git.Short(commit.ID), name, err)
	}
	return blob.Data, nil
}
