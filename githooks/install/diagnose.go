package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

const reinstall = "git receipts install git"

// Diagnose probes the gate and returns what is wrong with it, here or in the
// clone's other work trees. Each problem has its fix as a hint.
func Diagnose(ctx context.Context, repo *git.Repo) (problems []error, err error) {
	s, err := survey(repo)
	if err != nil {
		return nil, err
	}
	proof, err := probe(ctx, repo)
	if err != nil {
		return nil, err
	}
	if problem := s.explain(proof); problem != nil {
		return []error{problem}, nil
	}
	if s.forwarding != "" {
		problems = s.unforwardedHooks()
	}
	others, err := s.ungatedWorktrees()
	return append(problems, others...), err
}

// Gap returns the way, if any, in which a gate that works here could be missed.
func Gap(repo *git.Repo) error {
	s, err := survey(repo)
	if err != nil {
		return err
	}
	switch asConfig := s.runsConfigHook(); {
	case asConfig && !s.filesRunGate():
		return problem(reinstall, "only the config hook runs the gate, so an older git, such as an editor's, skips it")
	case !asConfig && s.usesHusky():
		return problem("run `npx husky` in each new worktree, or move to git 2.54 or later and run: "+reinstall,
			"a new worktree has no husky hooks, so its pushes skip the gate")
	}
	return nil
}

func problem(fix, format string, args ...any) error {
	return hint.With(fmt.Errorf(format, args...), fix)
}

func (s *site) explain(proof trial) error {
	entry, config := s.lefthookEntry()
	switch {
	case entry != nil && entry["use_stdin"] != true && proof.fired == 0:
		return problem("set `use_stdin: true` on "+lefthookScriptName+" in "+s.show(config.path), "lefthook does not tell the gate what is being pushed")
	case !proof.called:
		return s.whyNotCalled(proof)
	case proof.fired == 0:
		return problem("give it the hook's standard input before anything else reads that (in lefthook: `use_stdin: true`)",
			"the gate runs, but is not told what is being pushed")
	case proof.ignored:
		return problem("make "+s.show(s.entryPoint())+" exit with an error when the gate does", "the gate runs, but a push goes ahead when it refuses")
	case proof.fired > 1:
		return problem("delete the call that you added to a hook yourself, and run: "+reinstall, "the gate runs %d times for each push", proof.fired)
	}
	return nil
}

// whyNotCalled gives the likeliest reason that a push did not run the gate.
func (s *site) whyNotCalled(proof trial) error {
	const skipped = "a push does not run the gate"
	hook := filepath.Join(s.dir, hookName)
	if err := s.install(); err != nil {
		return fmt.Errorf("%s: %w", skipped, err)
	}
	switch lefthook := isLefthookHook(read(slot(s.dir))); {
	case s.usesHusky() && !files.Exists(hook):
		return problem("npx husky && "+reinstall, "%s: husky is not set up in this work tree", skipped)
	case len(s.changes) > 0:
		return problem(reinstall, "%s", skipped)
	case s.forwarding == "" && files.Exists(hook) && !executable(hook):
		return problem("chmod +x "+text.Quote(s.show(hook)), "%s: the hook is not executable", skipped)
	case s.usesHusky() && os.Getenv("HUSKY") == "0":
		return problem("unset HUSKY", "%s: HUSKY=0 turns husky off", skipped)
	case lefthook && os.Getenv("LEFTHOOK") != "":
		return problem("unset LEFTHOOK", "%s: LEFTHOOK turns lefthook off", skipped)
	case !onPath():
		return problem("add the folder that holds "+program+" to PATH", "%s: %s is not on PATH", skipped, program)
	case proof.err != nil:
		return problem("mend what runs before the gate, then run: git receipts doctor", "a trial push did not reach the gate: %w", proof.err)
	case lefthook:
		return problem("run `lefthook install`, and remove any skip or only rule from pre-push", "%s: lefthook passes it over", skipped)
	}
	return problem("see that nothing in "+s.show(s.entryPoint())+" exits before it calls the gate", "%s", skipped)
}

// unforwardedHooks finds shared hooks that this clone has stopped running.
func (s *site) unforwardedHooks() (problems []error) {
	for _, name := range hooksIn(s.dir) {
		if shared := filepath.Join(s.dir, name); !strings.Contains(read(filepath.Join(s.forwarding, name)), text.Quote(shared)) {
			problems = append(problems, problem(reinstall, "this clone does not run the shared hook %s", shared))
		}
	}
	return problems
}

func (s *site) ungatedWorktrees() (problems []error, err error) {
	list, err := s.repo.Run("worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(list, "\n") {
		dir, ok := strings.CutPrefix(line, "worktree ")
		if !ok || !files.Exists(filepath.Join(dir, ".git")) {
			continue
		}
		other, err := git.Open(dir)
		if err != nil || other.Root == s.repo.Root || Live(other) {
			continue
		}
		fix := reinstall
		if s.usesHusky() {
			fix = "npx husky && " + fix
		}
		problems = append(problems, problem("cd "+text.Quote(dir)+" && "+fix, "a push from the worktree %s does not run the gate", dir))
	}
	return problems, err
}
