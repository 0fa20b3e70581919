package githooks

import (
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/git"
	"git-receipts/notes"
)

// combinable reports whether the notes can be one more refspec of a push. With
// these options git would refuse that, force the notes too, or hand the refspec
// on to submodules.
func combinable(plan *pushplan.Plan, config git.Config) bool {
	ownHandling := func(flag string) bool { // git takes any start of --porcelain and --recurse-submodules
		return strings.HasPrefix(flag, "--por") || strings.HasPrefix(flag, "--recu")
	}
	switch {
	case plan.All, plan.Mirror, plan.Delete, plan.Force, plan.Prune:
		return false
	case config.Bool("push.recurseSubmodules"), config.Bool("submodule.recurse"), slices.ContainsFunc(plan.Flags, ownHandling):
		return false
	}
	return !slices.ContainsFunc(plan.Updates, func(u pushplan.Update) bool { return u.Ref == notes.Ref })
}

// mirrorArgs spells out --mirror, less the refs that hold this clone's own runs.
func mirrorArgs(plan *pushplan.Plan) []string {
	flags := slices.DeleteFunc(slices.Clone(plan.Flags), func(flag string) bool { return strings.HasPrefix(flag, "--m") })
	return slices.Concat([]string{"-c", "remote." + plan.Remote + ".mirror=false", "push", "--prune"}, flags,
		[]string{"--", plan.Remote, "+refs/*:refs/*", "^" + notes.Ref, "^refs/receipts/*"})
}

// explicitArgs spells out a plan, since a refspec for the notes would keep git
// from applying its defaults.
func explicitArgs(plan *pushplan.Plan, config git.Config) []string {
	args := slices.Concat(plan.Flags, []string{"--", plan.Remote}, plan.Refspecs)
	if len(plan.Refspecs) > 0 || plan.Tags {
		return args
	}
	for _, update := range plan.Updates {
		branch, isBranch := strings.CutPrefix(update.Source, "refs/heads/")
		if isBranch && config.Bool("push.autoSetupRemote") && config.Get("branch."+branch+".merge") == "" &&
			config.Get("push.default") != "matching" && config.Get("remote."+plan.Remote+".push") == "" {
			args = slices.Insert(args, 0, "--set-upstream")
		}
		if refspec := update.Source + ":" + update.Ref; update.Force {
			args = append(args, "+"+refspec)
		} else if !strings.HasPrefix(update.Ref, "refs/tags/") || !update.Unchanged {
			args = append(args, refspec)
		}
	}
	return args
}

// Quiet reports whether the arguments of a push ask for errors only.
func Quiet(args []string) bool {
	return slices.Contains(args, "-q") || slices.Contains(args, "--quiet")
}
