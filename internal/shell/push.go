package shell

import (
	"fmt"
	"strings"
)

// A Push is the arguments of git push.
type Push struct {
	// Remote is the remote's name or URL as given, or "".
	Remote   string
	Refspecs []string
	// Flags are the options as they were typed, values included.
	Flags []string

	All, Mirror, Tags, Delete, Prune bool
	DryRun, NoVerify, Help           bool
	// Force is set by --force and by a --force-with-lease on every ref.
	Force bool
	// Leases are the refs named by --force-with-lease=REF.
	Leases []string
	// FollowTags is nil when the push leaves it to push.followTags.
	FollowTags *bool

	lease bool
}

const (
	pushValued = "-o --repo --receive-pack --exec --push-option --recurse-submodules"
	pushLong   = "all branches mirror tags delete prune dry-run verify help force force-with-lease force-if-includes " +
		"follow-tags repo receive-pack exec push-option recurse-submodules porcelain thin set-upstream progress " +
		"signed atomic ipv4 ipv6 verbose quiet"
)

// ParsePush parses the arguments that follow "git push", by git's rules: long
// options may be shortened or negated, and the last one given wins. With an
// error, which is about an option, the rest is still parsed.
func ParsePush(args []string) (p Push, err error) {
	var operands []string
	for len(args) > 0 {
		arg := args[0]
		if arg == "--" || arg == "--end-of-options" {
			operands = append(operands, args[1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			operands, args = append(operands, arg), args[1:]
			continue
		}
		full, ok := expandPushOption(arg)
		if !ok && err == nil {
			err = fmt.Errorf("git push has no option %s, or several that begin so", arg)
		}
		var opts Options
		rest := opts.take(full, args[1:], pushValued)
		for _, flag := range opts.Flags {
			p.apply(flag)
		}
		p.Flags, args = append(p.Flags, args[:len(args)-len(rest)]...), rest
	}
	if p.Force = p.Force || p.lease; len(operands) > 0 {
		p.Remote, p.Refspecs = operands[0], operands[1:]
	}
	return p, err
}

// expandPushOption spells a long option in full.
func expandPushOption(arg string) (string, bool) {
	name, value, valued := strings.Cut(arg, "=")
	if !strings.HasPrefix(name, "--") {
		return arg, true
	}
	var matches []string
	for long := range strings.FieldsSeq(pushLong) {
		for _, full := range []string{"--" + long, "--no-" + long} {
			if full == name {
				return arg, true
			} else if strings.HasPrefix(full, name) {
				matches = append(matches, full)
			}
		}
	}
	if len(matches) != 1 {
		return arg, false
	}
	if valued {
		return matches[0] + "=" + value, true
	}
	return matches[0], true
}

func (p *Push) apply(flag Flag) {
	name, negated := strings.CutPrefix(strings.TrimLeft(flag.Name, "-"), "no-")
	on := !negated
	switch name {
	case "all", "branches":
		p.All = on
	case "mirror":
		p.Mirror = on
	case "tags":
		p.Tags = on
	case "d", "delete":
		p.Delete = on
	case "prune":
		p.Prune = on
	case "n", "dry-run":
		p.DryRun = on
	case "verify":
		p.NoVerify = !on
	case "h", "help":
		p.Help = true
	case "f", "force":
		p.Force = on
	case "force-with-lease":
		if ref, _, _ := strings.Cut(flag.Value, ":"); ref != "" {
			p.Leases = append(p.Leases, ref)
		} else {
			p.lease = on
		}
	case "follow-tags":
		p.FollowTags = &on
	case "repo":
		p.Remote = flag.Value
	}
}
