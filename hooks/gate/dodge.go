package gate

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"git-receipts/githooks/pushplan"
	"git-receipts/internal/shell"
	"git-receipts/notes"
)

// judgeSkipping denies a push that would not run the pre-push hook.
func (s *session) judgeSkipping(c shell.Command, g shell.Git, push shell.Push) *Denial {
	how := ""
	if push.NoVerify {
		how = "--no-verify"
	}
	if g.Sub == "send-pack" || g.Sub == "http-push" {
		how, push.Flags = "git "+g.Sub, nil
	}
	for _, setting := range g.Config {
		if choosesHooks(setting.Key) {
			how = "setting " + spell(setting.Key)
		}
	}
	for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"} {
		if value := c.Env[name]; value != "" && value != os.DevNull {
			how = "setting " + name
		}
	}
	if how = cmp.Or(how, managerSwitch(c, workTree(g.Dir))); how == "" || !s.gated(c, g) {
		return nil
	}
	return &Denial{
		Reason: how + " gets around the pre-push hook, which checks a push and sends its receipts",
		Next:   s.retryPush(g, push),
	}
}

// choosesHooks reports whether a config key, or a whole section, can change which hooks run.
func choosesHooks(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return key == "core.hookspath" || key == "core" || shell.Listed("hook include includeif", section)
}

// judgeReceipts denies the commands of ours that weaken the gate or erase receipts.
func (s *session) judgeReceipts(c shell.Command, g shell.Git) *Denial {
	opts := shell.ParseOptions(g.Args, "")
	if len(g.Args) == 2 && opts.Has("-h", "--help") || opts.Operand(0) == "uninstall" && opts.Has("-n", "--dry-run") {
		return nil
	}
	var effect string
	switch opts.Operand(0) {
	case "push":
		if push, _ := shell.ParsePush(g.Args[slices.Index(g.Args, "push")+1:]); !push.DryRun && !push.Help {
			return s.judgeSkipping(c, g, push)
		}
	case "run":
		s.runs = append(s.runs, g)
	case "check":
		if len(opts.Operands) > 1 || !only(opts, "--on") {
			effect = "change the checks"
		}
	case "clear", "revoke":
		effect = "erase receipts"
	case "uninstall":
		effect = "remove the gate"
	case "trust":
		effect = "change whose receipts count"
	case "hook":
		if !shell.Listed("pre-push pre-receive", opts.Operand(1)) {
			effect = "report a made-up event to the agent hook"
		}
	}
	if effect == "" || !s.gated(c, g) && (!opts.Has("--user") || !s.repos.gates(s.repos.home)) {
		return nil
	}
	return usersOnly(c, effect)
}

// judgeConfig denies a git config command that changes the hooks, or lets a
// fetch overwrite receipts.
func (s *session) judgeConfig(c shell.Command, g shell.Git) *Denial {
	edit, ok := parseConfig(g.Args)
	effect := "change which git hooks run"
	switch {
	case !ok:
		return nil
	case strings.HasPrefix(edit.Key, "remote.") && strings.HasSuffix(edit.Key, ".fetch") && !edit.removes && pushplan.Stores(edit.Value, notes.Ref):
		effect = "let a fetch overwrite this clone's receipts"
	case !edit.anything && !choosesHooks(edit.Key):
		return nil
	}
	if edit.file != "" {
		return s.judgeChange(change{path: shell.Join(g.Dir, edit.file)})
	}
	if s.gated(c, g) || edit.shared && s.repos.gates(s.repos.home) {
		return usersOnly(c, effect)
	}
	return nil
}

// judgeNotes denies writing the notes ref by hand.
func (s *session) judgeNotes(c shell.Command, g shell.Git) *Denial {
	opts := shell.ParseOptions(g.Args, "--ref -m -F -C -c -s --depth --refmap")
	if opts.Has("-h", "--help", "--dry-run") {
		return nil
	}
	var writes bool
	next := "run"
	switch g.Sub {
	case "notes":
		writes = shell.Listed("add append copy edit merge remove prune", opts.Operand(0)) && !opts.Has("-n") &&
			isNotesRef(s.notesRef(c, g, opts))
	case "update-ref":
		writes = isNotesRef(opts.Operand(0)) || opts.Has("--stdin") && (strings.Contains(c.Stdin, notes.Ref) || !shell.Known(c.Stdin))
	case "symbolic-ref":
		writes = len(opts.Operands) > 1 && slices.Contains(opts.Operands, notes.Ref)
	case "fast-import":
		writes = strings.Contains(c.Stdin, notes.Ref)
	default:
		next = "sync"
		writes = slices.ContainsFunc(opts.Operands, func(spec string) bool { return pushplan.Stores(spec, notes.Ref) })
	}
	if !writes || !s.gated(c, g) {
		return nil
	}
	return &Denial{Reason: "only git-receipts may write " + notes.Ref, Next: s.retry(g, next)}
}

// notesRef returns the ref that a git notes command works on, or "" for git's default.
func (s *session) notesRef(c shell.Command, g shell.Git, opts shell.Options) string {
	if ref := opts.Value("--ref"); ref != "" {
		return "refs/notes/" + strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "notes/")
	}
	if ref := c.Env["GIT_NOTES_REF"]; ref != "" {
		return ref
	}
	if _, local := s.look(c, g); local != nil {
		return local.Get("core.notesRef")
	}
	return ""
}

// isNotesRef reports whether name, which may be partly unknown, can be our notes ref.
func isNotesRef(name string) bool {
	return shell.Match(strings.ReplaceAll(name, shell.Unknown, "*"), notes.Ref)
}

// replacesNotes reports whether a push would put anything but this clone's
// additions in the remote's notes.
func replacesNotes(u pushplan.Update) bool {
	return u.Ref == notes.Ref && (u.Delete || u.Force || u.Source != notes.Ref)
}
