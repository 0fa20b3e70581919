package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-receipts/internal/config"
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

// newRules takes a nil file for none.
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
