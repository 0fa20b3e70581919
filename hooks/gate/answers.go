package gate

import (
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/shell"
)

// answerGit returns what a git command prints, where the line uses that and it
// can be had without running anything of the repository's. Otherwise it returns "".
func (s *session) answerGit(c shell.Command, g shell.Git) string {
	if !c.Captured || !shell.Listed("rev-parse branch symbolic-ref describe tag remote for-each-ref config", g.Sub) {
		return ""
	}
	if s.asked = true; !s.answering || !shell.Known(strings.Join(g.Args, "")) {
		return ""
	}
	project, local := s.look(c, g)
	if local == nil {
		return ""
	}
	opts := shell.ParseOptions(g.Args, "--git-path --format --sort")
	if answer, ok := answerFromRefs(local, g.Sub, opts); ok {
		return answer + "\n"
	}
	if !harmless(g.Sub, opts) || g.Sub != "rev-parse" && slices.ContainsFunc(s.history, movesRefs) {
		return ""
	}
	out, err := project.Repo.Run(slices.Concat([]string{"-C", g.Dir, g.Sub}, g.Args)...)
	if err != nil {
		return ""
	}
	return out + "\n"
}

// answerFromRefs answers the questions that earlier commands may change the answer to.
func answerFromRefs(local *pushplan.Local, sub string, opts shell.Options) (string, bool) {
	aboutHead := len(opts.Operands) == 1 && opts.Operand(0) == "HEAD"
	switch {
	case sub == "branch" && opts.Has("--show-current"):
		return local.Branch(), true
	case aboutHead && (opts.Has("--abbrev-ref") || sub == "symbolic-ref" && opts.Has("--short")):
		return strings.TrimPrefix(local.Head, heads), true
	case aboutHead && (sub == "symbolic-ref" || opts.Has("--symbolic-full-name")):
		return local.Head, true
	case sub == "rev-parse" && len(opts.Operands) == 1 && only(opts, "--short --verify -q --quiet"):
		id, err := local.Resolve(opts.Operand(0))
		return id, err == nil
	}
	return "", false
}

// harmless reports whether a git command only lists names, paths or settings.
func harmless(sub string, opts shell.Options) bool {
	const listing = "-l --list --format --sort --count"
	plainFormat := shell.Listed("%(refname) %(refname:short)", opts.Value("--format")) && len(opts.Values("--format")) == 1
	if strings.Contains(strings.Join(opts.Values("--sort"), ""), "signature") { // would run gpg
		return false
	}
	switch sub {
	case "rev-parse":
		return len(opts.Operands) == 0 && only(opts, "--show-toplevel --show-cdup --git-dir --git-common-dir --absolute-git-dir --git-path --path-format")
	case "describe":
		return only(opts, "--tags --abbrev --exact-match --always")
	case "for-each-ref":
		return plainFormat && only(opts, listing)
	case "branch", "tag":
		return (plainFormat || sub == "tag" && !opts.Has("--format")) && only(opts, listing) && (len(opts.Operands) == 0 || lists(opts))
	case "remote":
		return len(opts.Flags) == 0 && (len(opts.Operands) == 0 || opts.Operand(0) == "get-url")
	case "config":
		return only(opts, "--get") && len(opts.Operands) == 1 && strings.Contains(opts.Operand(0), ".")
	}
	return false
}

// only reports whether every option given is in the list.
func only(opts shell.Options, list string) bool {
	return !slices.ContainsFunc(opts.Flags, func(f shell.Flag) bool { return !shell.Listed(list, f.Name) })
}

func movesRefs(c shell.Command) bool {
	g, _ := asGit(c)
	opts := shell.ParseOptions(g.Args, "--format --sort")
	return shell.Listed(movers, g.Sub) && !harmless(g.Sub, opts) && !opts.Has("--show-current")
}
