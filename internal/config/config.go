// Package config reads and edits .receipts.toml.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// FileName is the committed file, at the top of the repository.
const FileName = ".receipts.toml"

// MaxSize is the largest config or signers file that is read.
const MaxSize = 1 << 20

// Version is the format of the file. A file without a version key has version 1.
const Version = 1

// File is what "verified" means in a repository.
type File struct {
	Checks      []Check // in the file's order
	Signers     string  // the allowed_signers file, relative to the top of the repository
	DeployHosts []string
}

// Check is one command that must pass.
type Check struct {
	Name      string
	Run       string
	Paths     []string
	Rewrites  []string
	Env       []string
	Tools     []string
	Platforms []string
	Setup     string
	Timeout   time.Duration
	MaxAge    time.Duration
	Local     bool // set in this clone only

	source *source
}

// Definition is a digest of everything that decides what a pass of the check
// proves. Stored receipts carry it, so its form can never change.
func (c Check) Definition() string {
	sum := sha256.New()
	for _, part := range []struct {
		key    string
		values []string
	}{
		{"run", []string{c.Run}}, {"setup", []string{c.Setup}},
		{"paths", c.Paths}, {"rewrites", c.Rewrites}, {"env", c.Env}, {"tools", c.Tools},
	} {
		for _, value := range part.values {
			if value != "" {
				fmt.Fprintf(sum, "%s %d\x00%s", part.key, len(value), value)
			}
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Label is the check's name, marked if the check is local.
func (c Check) Label() string {
	if c.Local {
		return c.Name + " (local)"
	}
	return c.Name
}

// Errorf returns an error at the line where a list in the check holds value.
func (c Check) Errorf(key, value, format string, args ...any) error {
	return c.source.errorf([]string{"checks", c.Name, key, value}, format, args...)
}

// ValidName checks that a name can be typed and shown as it is.
func ValidName(name string) error {
	if name == "" || len(name) > 64 || name[0] == '-' || strings.ContainsFunc(name, notInName) {
		return fmt.Errorf("the check name %q must be 1 to 64 letters, digits and marks from -_.:/, and not start with a dash", name)
	}
	return nil
}

// ValidCommand checks a command given on the command line.
func ValidCommand(command string) error {
	switch {
	case strings.TrimSpace(command) == "":
		return errors.New("the command is empty")
	case strings.ContainsAny(command, "\r\n\x00"):
		return errors.New("the command must be one line: join its steps with &&, or put them in a script")
	}
	return nil
}

// Has reports whether the file, which may be nil, has a check of that name.
func (f *File) Has(name string) bool {
	return f != nil && slices.ContainsFunc(f.Checks, func(c Check) bool { return c.Name == name })
}
