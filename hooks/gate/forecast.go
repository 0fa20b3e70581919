package gate

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

// movers are the commands that forecast.apply knows.
const movers = "commit merge pull cherry-pick revert am subtree rebase reset checkout switch branch tag fetch " +
	"update-ref symbolic-ref worktree stash bisect filter-branch filter-repo config version-bump"

// A forecast applies commands to a snapshot of refs and config.
type forecast struct {
	*pushplan.Local
	repo     *git.Repo
	certain  bool   // the command at hand is sure to have run
	previous string // where HEAD was, once the line has moved it
}

func (f *forecast) apply(g shell.Git) {
	opts := shell.ParseOptions(g.Args, valued(g.Sub))
	if opts.Has("-h", "--help", "--dry-run") {
		return
	}
	switch g.Sub {
	case "commit", "cherry-pick", "revert", "am", "subtree":
		f.set(f.Head, shell.Unknown)
	case "merge":
		f.merge(opts)
	case "pull":
		f.fetch(opts)
		f.set(f.Head, shell.Unknown)
	case "fetch":
		f.fetch(opts)
	case "rebase":
		f.rebase(opts)
	case "reset":
		if len(opts.Operands) != 1 || namesPaths(g.Args) {
			break
		}
		if id, ok := f.commit(opts.Operand(0)); ok {
			f.set(f.Head, id)
		}
	case "checkout", "switch":
		f.checkout(opts, g.Sub == "checkout" && namesPaths(g.Args))
	case "branch":
		f.branch(opts)
	case "tag":
		f.tag(opts)
	case "config":
		if edit, ok := parseConfig(g.Args); ok && edit.removes {
			delete(f.Config, edit.Key)
		} else if ok {
			f.Set(edit.Setting)
		}
	default:
		f.applyRare(g.Sub, opts)
	}
}

func (f *forecast) applyRare(sub string, opts shell.Options) {
	switch first := opts.Operand(0); {
	case sub == "update-ref" && opts.Has("-d"):
		f.remove(first)
	case sub == "update-ref" && first == "HEAD":
		f.set(f.Head, f.object(opts.Operand(1)))
	case sub == "update-ref" && first != "":
		f.set(first, f.object(opts.Operand(1)))
	case sub == "update-ref", sub == "filter-branch", sub == "filter-repo":
		f.set(shell.Unknown, shell.Unknown)
	case sub == "symbolic-ref" && len(opts.Operands) == 2 && first == "HEAD":
		f.switchTo(opts.Operand(1))
	case sub == "symbolic-ref" && len(opts.Operands) == 2:
		f.set(first, shell.Unknown)
	case sub == "worktree" && opts.Has("-b", "-B"):
		f.set(heads+opts.Value("-b", "-B"), f.object(opts.Operand(2)))
	case sub == "bisect", sub == "stash" && first == "branch":
		f.switchTo(shell.Unknown)
	case sub == "version-bump":
		f.set(f.Head, shell.Unknown)
		f.create(tags+shell.Unknown, shell.Unknown, false)
	}
}

// valued lists a subcommand's options that take a value.
func valued(sub string) string {
	switch sub {
	case "checkout", "worktree":
		return "-b -B --orphan"
	case "switch":
		return "-c -C --create --force-create --orphan"
	case "branch":
		return "-u --set-upstream-to --sort --format"
	}
	return "-m --message -F --file -u --local-user --onto -s --strategy -X -x --exec --depth"
}

// namesPaths reports whether a command has file names after "--".
func namesPaths(args []string) bool {
	i := slices.Index(args, "--")
	return i >= 0 && i < len(args)-1
}

// object returns the ID of rev, or of HEAD if rev is "".
func (f *forecast) object(rev string) string {
	id, err := f.Resolve(cmp.Or(rev, "HEAD"))
	if err != nil {
		return shell.Unknown
	}
	return id
}

// commit returns the commit that word names, and false if it must be a file.
func (f *forecast) commit(word string) (string, bool) {
	id, err := f.Resolve(word + "^0")
	return cmp.Or(id, shell.Unknown), !errors.Is(err, git.ErrUnknownRevision)
}

// set moves a ref. Moving one whose name is unknown may move any.
func (f *forecast) set(ref, id string) {
	if prefix, _, unknown := strings.Cut(ref, shell.Unknown); unknown {
		for name := range f.Refs {
			if strings.HasPrefix(name, cmp.Or(prefix, heads)) {
				f.Refs[name] = shell.Unknown
			}
		}
		return
	}
	if old := f.Refs[ref]; !f.certain && old != "" && old != id {
		id = shell.Unknown
	}
	f.Refs[ref] = id
}

// create adds a ref. Without force, git leaves an existing one alone.
func (f *forecast) create(ref, id string, force bool) {
	if force {
		f.set(ref, id)
	}
	if old := f.Refs[ref]; old == "" {
		f.Refs[ref] = id
	} else if old != id && !shell.Known(ref) {
		f.Refs[ref] = shell.Unknown
	}
}

func (f *forecast) remove(ref string) {
	if f.certain {
		delete(f.Refs, ref)
	}
}

func (f *forecast) switchTo(ref string) {
	if f.previous = f.Head; f.certain && shell.Known(ref) || ref == f.Head {
		f.Head = ref
	} else {
		f.Head = shell.Unknown
	}
}

// previousBranch returns the branch that "git checkout -" means, or Unknown.
func (f *forecast) previousBranch() string {
	ref := f.previous
	if ref == "" {
		ref, _ = f.repo.Run("rev-parse", "--symbolic-full-name", "@{-1}")
	}
	if name, ok := strings.CutPrefix(ref, heads); ok {
		return name
	}
	return shell.Unknown
}

func (f *forecast) checkout(opts shell.Options, namesPaths bool) {
	target := opts.Operand(0)
	if target == "-" || target == "@{-1}" {
		target = f.previousBranch()
	}
	tracking := "refs/remotes/" + f.Remote("") + "/" + target
	switch name := opts.Value("-b", "-B", "-c", "-C", "--create", "--force-create"); {
	case opts.Has("--orphan"):
		f.switchTo(shell.Unknown)
	case name != "":
		f.create(heads+name, f.object(target), opts.Has("-B", "-C", "--force-create"))
		f.switchTo(heads + name)
	case namesPaths || len(opts.Operands) > 1 || opts.Has("-p", "--patch", "--ours", "--theirs"), target == "HEAD" && !opts.Has("--detach"):
	case f.Refs[heads+target] != "" && !opts.Has("-d", "--detach"):
		f.switchTo(heads + target)
	case f.Refs[tracking] != "" && f.FullName(target) == "":
		f.create(heads+target, f.Refs[tracking], false)
		f.switchTo(heads + target)
	case opts.Has("-t", "--track"):
		_, name, _ = strings.Cut(target, "/")
		f.create(heads+name, f.object(target), false)
		f.switchTo(heads + name)
	default: // a commit, or else a file
		if id, ok := f.commit(cmp.Or(target, "HEAD")); ok {
			f.set("HEAD", id)
			f.switchTo("HEAD")
		}
	}
}

func (f *forecast) branch(opts shell.Options) {
	force := opts.Has("-f", "--force", "-M", "-C")
	switch n := len(opts.Operands); {
	case n == 0:
	case opts.Has("-d", "-D", "--delete"):
		for _, name := range opts.Operands {
			f.remove(heads + name)
		}
	case opts.Has("-m", "-M", "--move", "-c", "-C", "--copy"):
		from, to := f.Head, heads+opts.Operand(n-1)
		if n > 1 {
			from = heads + opts.Operand(0)
		}
		f.create(to, f.object(from), force)
		if opts.Has("-m", "-M", "--move") && from != to {
			if f.remove(from); from == f.Head {
				f.switchTo(to)
			}
		}
	case !lists(opts) && !opts.Has("-a", "-r", "-u", "--set-upstream-to", "--unset-upstream"):
		f.create(heads+opts.Operand(0), f.object(opts.Operand(1)), force)
	}
}

func (f *forecast) tag(opts shell.Options) {
	switch {
	case opts.Has("-d", "--delete"):
		for _, name := range opts.Operands {
			f.remove(tags + name)
		}
	case len(opts.Operands) > 0 && !lists(opts) && !opts.Has("-n", "-v", "--verify"):
		f.create(tags+opts.Operand(0), f.object(opts.Operand(1)), opts.Has("-f", "--force"))
	}
}

func lists(opts shell.Options) bool {
	return opts.Has("-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at")
}

// merge knows the outcome only of a merge that does nothing.
func (f *forecast) merge(opts shell.Options) {
	if !opts.Has("--abort", "--squash") && (len(opts.Operands) != 1 || f.object(opts.Operand(0)) != f.object("")) {
		f.set(f.Head, shell.Unknown)
	}
}

func (f *forecast) rebase(opts shell.Options) {
	if branch := opts.Operand(1); branch != "" {
		f.switchTo(heads + branch)
	}
	if f.set(f.Head, shell.Unknown); opts.Has("--update-refs") || f.Bool("rebase.updateRefs") {
		f.set(shell.Unknown, shell.Unknown)
	}
}

// fetch follows the refspecs that name a local ref to store in.
func (f *forecast) fetch(opts shell.Options) {
	for _, spec := range opts.Operands[min(1, len(opts.Operands)):] {
		if _, ref, stores := strings.Cut(spec, ":"); stores {
			if !strings.HasPrefix(ref, "refs/") {
				ref = heads + ref
			}
			f.set(strings.Replace(ref, "*", shell.Unknown, 1), shell.Unknown)
		}
	}
}
