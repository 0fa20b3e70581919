// Package setup puts our hooks into coding agents' settings and takes them out
// again. It changes only the bytes that it must, and backs up what it changes.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"git-receipts/internal/hint"
	"git-receipts/internal/userfile"
)

// maxSettings is the largest settings file that is read.
const maxSettings = 4 << 20

// Options says where to install.
type Options struct {
	Root   string // the work tree; not needed with User
	User   bool   // for all the user's projects
	DryRun bool   // work out the changes, and make none
}

// Result is what was done. No Changes means that it was already so.
type Result struct {
	Changes []Change
	Notes   []string // what is left for the user to do or know
}

// Change is one file's change. A nil content means that there is no file.
type Change struct {
	Path          string
	Before, After []byte
	Backup        string // where Before is kept, if it held anything of the user's
}

// Verb names the change: create, update or remove.
func (c Change) Verb() string {
	switch {
	case c.Before == nil:
		return "create"
	case c.After == nil:
		return "remove"
	}
	return "update"
}

// Diff returns the change as a unified diff.
func (c Change) Diff() string {
	return strings.TrimPrefix(string(diff.Diff(c.Path, c.Before, c.Path, c.After)), "diff "+c.Path+" "+c.Path+"\n")
}

// part is our share of one file. Its functions take and return the file's
// content, nil for no file, and return it unchanged if there is nothing to do.
type part struct {
	path        string
	add, remove func([]byte) ([]byte, error)
	whole       bool // the file is all ours
}

// Install adds our hooks to an agent's settings. If any file cannot be read or
// parsed, none is changed.
func Install(name string, opts Options) (Result, error) {
	a, at, err := plan(name, opts)
	if err != nil {
		return Result{}, err
	}
	changes, err := at.apply(a.parts(at), opts.DryRun, func(p part, content []byte) ([]byte, error) { return p.add(content) })
	if err != nil {
		return Result{}, err
	}
	result := Result{Changes: changes}
	if a.userOnly && !opts.User {
		result.Notes = append(result.Notes, a.title+" has no project settings, so this holds for all your projects")
	}
	if len(changes) > 0 {
		result.Notes = append(result.Notes, a.activate)
	}
	if problem, missing := programMissing(); missing {
		result.Notes = append(result.Notes, problem.What+": "+problem.Fix)
	}
	return result, nil
}

// Uninstall takes our hooks out. A file that has not been edited since Install
// gets back its exact bytes, or is removed if Install made it.
func Uninstall(name string, opts Options) (Result, error) {
	a, at, err := plan(name, opts)
	if err != nil {
		return Result{}, err
	}
	parts := a.parts(at)
	slices.Reverse(parts) // the settings that name a plugin go before the plugin
	changes, err := at.apply(parts, opts.DryRun, part.undo)
	return Result{Changes: changes}, err
}

func plan(name string, opts Options) (agent, place, error) {
	a, err := lookUp(name)
	if err != nil {
		return a, place{}, err
	}
	if !opts.User && !a.userOnly {
		if opts.Root == "" {
			return a, place{}, hint.With(errors.New("a project's hooks need a work tree"), "git receipts install --user "+name)
		}
		return a, place{dir: opts.Root}, nil
	}
	if a.userDir() == "" {
		return a, place{}, hint.With(errors.New("there is no home folder for the user's settings"), "set HOME")
	}
	return a, place{dir: a.userDir(), user: true}, nil
}

// undo prefers the very content that add was given to what remove can work out.
func (p part) undo(content []byte) ([]byte, error) {
	removed, err := p.remove(content)
	if err != nil || same(removed, content) {
		return removed, err
	}
	candidates := backups(p.path)
	if !userfile.IsLink(p.path) { // removing a link would leave our hooks in its target
		candidates = append(candidates, nil)
	}
	for _, earlier := range candidates {
		if added, err := p.add(earlier); err == nil && same(added, content) && !p.in(earlier) {
			return earlier, nil
		}
	}
	return removed, nil
}

// in reports whether content holds any of the part.
func (p part) in(content []byte) bool {
	removed, err := p.remove(content)
	return err == nil && !same(removed, content)
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

const mendAndRetry = "mend that file, then run the command again"

// apply works out every change before it makes the first.
func (at place) apply(parts []part, dryRun bool, edit func(part, []byte) ([]byte, error)) ([]Change, error) {
	var changes []Change
	for _, p := range parts {
		before, err := read(p.path)
		if err != nil {
			return nil, hint.With(err, mendAndRetry)
		}
		after, err := edit(p, before)
		if err != nil {
			return nil, hint.With(fmt.Errorf("%s is left as it is: %w", p.path, err), mendAndRetry)
		}
		change := Change{Path: p.path, Before: before, After: after}
		if before != nil && !p.whole {
			change.Backup = backupPath(p.path, before)
		}
		if !same(before, after) {
			changes = append(changes, change)
		}
	}
	if dryRun {
		return changes, nil
	}
	for _, change := range changes {
		if err := change.write(filepath.Clean(at.dir)); err != nil {
			return nil, fmt.Errorf("%s %s: %w", change.Verb(), change.Path, err)
		}
	}
	return changes, nil
}

// read returns nil only if there is no file.
func read(path string) ([]byte, error) { return userfile.Read(path, maxSettings) }

// write makes the change. A removal takes the folders below top that it empties.
func (c Change) write(top string) error {
	if c.Backup != "" {
		if err := userfile.Write(c.Backup, c.Before, 0o600); err != nil { // settings can hold keys
			return fmt.Errorf("back up: %w", err)
		}
	}
	if c.After != nil {
		return userfile.Write(c.Path, c.After, 0o644)
	}
	if filepath.Ext(c.Path) == ".py" {
		_ = os.RemoveAll(filepath.Join(filepath.Dir(c.Path), "__pycache__")) // at worst the folder stays
	}
	return userfile.Remove(c.Path, top)
}
