package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
	"git-receipts/internal/transcript"
)

// A change is a file that a command writes, replaces or removes.
type change struct {
	path  string
	tree  bool // so is everything below it
	entry bool // the name itself changes, not what it may link to
}

// changes returns what a command would change, as far as its arguments say.
func changes(c shell.Command) []change {
	all := written(c, c.Writes...)
	if len(c.Args) == 0 {
		return all
	}
	if g, ok := c.Git(); ok {
		return append(all, gitChanges(c, g)...)
	}
	paths, trees := c.Program().Written()
	return slices.Concat(all, fileChanges(c), written(c, edited(c)...), each(c, change{tree: trees}, paths))
}

func written(c shell.Command, words ...string) []change { return each(c, change{}, words) }

func each(c shell.Command, like change, words []string) (all []change) {
	for _, word := range words {
		if word != "" && word != os.DevNull {
			like.path = c.Path(word)
			all = append(all, like)
		}
	}
	return all
}

// fileChanges knows the programs that remove, move, copy and restrict files.
func fileChanges(c shell.Command) []change {
	parse := func(valued string) shell.Options { return shell.ParseOptions(c.Args[1:], valued) }
	switch name := c.Name(); name {
	case "rm":
		opts := parse("")
		if !opts.Has("-r", "-R", "--recursive") {
			opts.Operands = slices.DeleteFunc(opts.Operands, func(word string) bool { return files.IsDir(c.Path(word)) })
		}
		return each(c, change{tree: true, entry: true}, opts.Operands)
	case "unlink", "trash", "trash-put", "rimraf", "gzip", "xz", "bzip2", "rename":
		return each(c, change{tree: true, entry: true}, parse("").Operands)
	case "mv", "cp", "ln", "install", "rsync":
		return copies(c, parse("-t --target-directory -S --suffix -m --mode --exclude"), name == "mv")
	case "chmod", "chown", "chattr", "setfacl":
		args := slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool { return shell.Listed("-R -f -v -c -- --recursive", arg) })
		if len(args) > 1 && (name != "chmod" || disables(args[0])) {
			return each(c, change{tree: true}, args[1:])
		}
	case "touch":
		return written(c, slices.DeleteFunc(parse("-d -t -r").Operands, func(word string) bool { return files.Exists(c.Path(word)) })...)
	case "tar":
		if opts := parse("-f -C --directory"); opts.Has("-x", "--extract") || strings.HasPrefix(opts.Operand(0), "x") {
			return each(c, change{tree: true}, opts.Values("-C", "--directory"))
		}
	case "unzip":
		return each(c, change{tree: true}, parse("-d").Values("-d"))
	}
	return nil
}

// copies returns what cp, mv and their like change.
func copies(c shell.Command, opts shell.Options, moves bool) (all []change) {
	sources, target := opts.Operands, opts.Value("-t", "--target-directory")
	if c.Name() == "rsync" {
		target = ""
	}
	if target == "" && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if target == "" {
		return nil
	}
	if moves {
		all = each(c, change{tree: true, entry: true}, sources)
	}
	into := files.IsDir(c.Path(target)) && !opts.Has("-T", "--no-target-directory") || strings.HasSuffix(target, "/")
	for _, source := range sources {
		path := target
		if into && (c.Name() != "rsync" || !strings.HasSuffix(source, "/")) {
			path += "/" + filepath.Base(source)
		}
		all = append(all, change{path: c.Path(path), tree: true, entry: moves || c.Name() == "ln"})
	}
	return all
}

// disables reports whether a chmod mode may stop a file's owner from reading or running it.
func disables(mode string) bool {
	if bits, err := strconv.ParseUint(mode, 8, 32); err == nil {
		return bits&0o500 != 0o500
	}
	return slices.ContainsFunc(strings.Split(mode, ","), func(clause string) bool {
		i := strings.IndexAny(clause, "-=")
		if i < 0 {
			return !shell.Known(clause)
		}
		who, rights := clause[:i], clause[i+1:]
		owner := who == "" || strings.ContainsAny(who, "ua")
		if clause[i] == '=' {
			return owner && (!strings.Contains(rights, "r") || !strings.Contains(rights, "x"))
		}
		return owner && strings.ContainsAny(rights, "rxX")
	})
}

// edited returns the files that an editor, a filter or a download writes.
func edited(c shell.Command) []string {
	parse := func(valued string) shell.Options { return shell.ParseOptions(c.Args[1:], valued) }
	switch c.Name() {
	case "tee", "sponge", "truncate", "shred", "ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "dos2unix", "unix2dos":
		if opts := parse("-c -r --reference"); !opts.Has("-R") {
			return opts.Operands
		}
	case "sed", "gsed", "perl", "ruby", "yq", "tomlq":
		opts := parse("-e --expression -f --file -M -I")
		if !opts.Has("-i", "--in-place", "--inplace") {
			return nil
		}
		return opts.Operands // the script may be among them, and names no guarded file
	case "awk", "gawk":
		if opts := parse("-i -f -v -F"); opts.Value("-i") == "inplace" {
			return opts.Operands
		}
	case "sd":
		return c.Args[min(3, len(c.Args)):]
	case "dd":
		for _, arg := range c.Args {
			if path, ok := strings.CutPrefix(arg, "of="); ok {
				return []string{path}
			}
		}
	case "curl", "sort":
		return parse("-o --output").Values("-o", "--output")
	case "wget":
		return parse("-O --output-document").Values("-O", "--output-document")
	case "patch", "apply_patch":
		opts := parse("-p -i --input -d -o")
		if !opts.Has("--dry-run") {
			return slices.Concat(opts.Operands[:min(1, len(opts.Operands))], patched(opts.Operand(0), c.Input(), c.Read(opts.Value("-i", "--input"))))
		}
	}
	return nil
}

// patched returns the files named in unified diffs or in apply_patch's format.
func patched(patches ...string) (paths []string) {
	for _, patch := range patches {
		paths = append(paths, transcript.PatchPaths(patch)...)
		for line := range strings.Lines(patch) {
			if strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") {
				path, _, _ := strings.Cut(strings.TrimSpace(line[4:]), "\t")
				paths = append(paths, strings.TrimPrefix(strings.TrimPrefix(path, "a/"), "b/"))
			}
		}
	}
	return paths
}

// gitChanges knows the git commands that change files which they name.
// Restoring a file to what is committed is no edit.
func gitChanges(c shell.Command, g shell.Git) []change {
	if !shell.Listed("rm mv checkout restore apply lfs update-index", g.Sub) {
		return nil
	}
	c.Dir = g.Dir
	opts := shell.ParseOptions(g.Args, "-s --source -b -B")
	switch source := opts.Value("-s", "--source"); {
	case opts.Has("-n", "--dry-run", "--check", "--stat", "--numstat", "-h", "--help"):
	case g.Sub == "rm", g.Sub == "update-index" && opts.Has("--force-remove", "--chmod"):
		return each(c, change{tree: true, entry: true}, opts.Operands)
	case g.Sub == "mv":
		return copies(c, opts, true)
	case g.Sub == "checkout" && len(opts.Operands) > 1 && opts.Operand(0) != "HEAD" && !slices.Contains(g.Args[:1], "--"):
		return written(c, opts.Operands[1:]...)
	case g.Sub == "restore" && source != "" && source != "HEAD":
		return written(c, opts.Operands...)
	case g.Sub == "apply":
		patches := []string{c.Input()}
		for _, name := range opts.Operands {
			patches = append(patches, c.Read(name))
		}
		return written(c, patched(patches...)...)
	case g.Sub == "lfs" && shell.Listed("install update", opts.Operand(0)) && opts.Has("-f", "--force") && !opts.Has("--skip-repo"):
		return written(c, filepath.Join(git.GuessCommonDir(workTree(g.Dir)), "hooks/pre-push"))
	}
	return nil
}
