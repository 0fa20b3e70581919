package checks

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/config"
	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/notes"
	"git-receipts/tree"
)

// ErrNoChecks reports that nothing defines "verified".
var ErrNoChecks = hint.With(errors.New("no checks are configured"), "git receipts init")

// rules is the checks that apply to some content, and whose word counts.
type rules struct {
	file    config.File // with the local checks added
	checks  []*rule
	signers *notes.Signers // nil: everyone's
	strict  bool           // a policy: this clone's own records get no credit
}

// rule is a check, ready to be judged.
type rule struct {
	config.Check
	definition      string
	paths, rewrites *tree.Paths
}

// newRules takes a nil file for none. A signers file that is missing lists nobody.
func (p *Project) newRules(file *config.File, signers []byte, strict bool) (*rules, error) {
	r := &rules{strict: strict}
	if file != nil {
		r.file = *file
	}
	if !strict {
		local, err := p.local()
		if err != nil {
			return nil, err
		}
		r.file.Checks = slices.Concat(r.file.Checks, local.checks())
	}
	for _, check := range r.file.Checks {
		c := &rule{Check: check, definition: check.Definition()}
		var err error
		if c.paths, err = tree.ParsePaths(check.Paths); err != nil {
			return nil, c.locate("paths", err)
		}
		if c.rewrites, err = tree.ParsePaths(check.Rewrites); err != nil {
			return nil, c.locate("rewrites", err)
		}
		r.checks = append(r.checks, c)
	}
	var err error
	if r.file.Signers != "" {
		r.signers, err = notes.ParseSigners(r.file.Signers, signers)
	}
	return r, err
}

// locate gives a pathspec's error the line that it stands on.
func (c *rule) locate(key string, err error) error {
	if bad, ok := errors.AsType[*tree.PathspecError](err); ok {
		return c.Errorf(key, bad.Pathspec, "%v", bad)
	}
	return err
}

// key returns what the check's receipts for a tree are looked up by.
func (c *rule) key(trees *git.Trees, root string) (string, error) {
	if c.paths == nil {
		return root, nil
	}
	key, err := c.paths.Key(trees, root)
	return key, c.locate("paths", err)
}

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
		if signers, err = files.Read(filepath.Join(p.Repo.Root, file.Signers), config.MaxSize); err != nil && !errors.Is(err, fs.ErrNotExist) {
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

// rulesIn reads a commit's own files. Commits that share them share the result.
// It returns nil if there is no file.
func (p *Project) rulesIn(commit git.Commit, strict bool) (*rules, error) {
	entry, err := p.trees.Find(commit.Tree, config.FileName)
	if entry.Mode == 0 {
		return nil, err
	}
	file, known := p.byBlob.Load(entry.Raw)
	if !known {
		data, err := p.readFile(commit, entry, config.FileName)
		if err != nil {
			return nil, err
		}
		if file, err = config.Parse(git.Short(commit.ID)+":"+config.FileName, data); err != nil {
			return nil, err
		}
		p.byBlob.Store(entry.Raw, file)
	}
	var signersEntry git.Entry
	name := file.(*config.File).Signers
	if name != "" {
		if signersEntry, err = p.trees.Find(commit.Tree, name); err != nil {
			return nil, err
		} else if signersEntry.Mode == 0 && strict {
			return nil, hint.With(fmt.Errorf("the policy at %s names the signers file %q, but lacks it", git.Short(commit.ID), name), "commit that file")
		}
	}
	id := fmt.Sprint(entry.Raw, signersEntry.Raw, strict)
	if r, known := p.byFiles.Load(id); known {
		return r.(*rules), nil
	}
	signers, err := p.readFile(commit, signersEntry, name)
	if err != nil {
		return nil, err
	}
	r, err := p.newRules(file.(*config.File), signers, strict)
	if err == nil {
		p.byFiles.Store(id, r)
	}
	return r, err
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

// pick returns the named checks, or all if no name is given.
func (r *rules) pick(names []string) ([]*rule, error) {
	if len(r.checks) == 0 {
		return nil, ErrNoChecks
	}
	var known []string
	for _, c := range r.checks {
		known = append(known, c.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, hint.With(fmt.Errorf("there is no check named %q", name), "the checks are "+strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(r.checks), func(c *rule) bool { return len(names) > 0 && !slices.Contains(names, c.Name) }), nil
}
