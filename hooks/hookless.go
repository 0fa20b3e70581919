package hooks

import (
	"os"
	"slices"
	"strconv"

	"git-receipts/hooks/gate"
	"git-receipts/internal/shell"
)

// judgeLine puts a shell line before the gate. The gate lets a push of unknown
// content through if the pre-push hook is waiting for it, so a hookless agent's
// push is judged again, with git's hooks as its shell will have them.
func (h handler) judgeLine() ([]shell.Command, *gate.Denial) {
	commands, denial := gate.Shell(h.tool.command, h.dir())
	if denial == nil && h.hookless && slices.ContainsFunc(commands, isPush) {
		defer turnGitHooksOff()()
		_, denial = gate.Shell(h.tool.command, h.dir())
	}
	return commands, denial
}

func isPush(command shell.Command) bool {
	g, ok := command.Git()
	return ok && g.Sub == "push"
}

// turnGitHooksOff holds for the git processes that are started until restore.
func turnGitHooksOff() (restore func()) {
	const count = "GIT_CONFIG_COUNT"
	before := os.Getenv(count)
	n, _ := strconv.Atoi(before)                                   // unset is 0
	set := func(name, value string) { _ = os.Setenv(name, value) } // fails only for a malformed name
	set("GIT_CONFIG_KEY_"+strconv.Itoa(n), "core.hooksPath")
	set("GIT_CONFIG_VALUE_"+strconv.Itoa(n), os.DevNull)
	set(count, strconv.Itoa(n+1))
	return func() { set(count, before) }
}

// unsentReminder follows a push that no pre-push hook accompanied. We do not
// send the receipts ourselves: that would get around the agent's own limits.
func (h handler) unsentReminder() answer {
	if !h.hookless || h.result.exit == nil || h.result.failed || !gate.MayPublish(h.tool.command) {
		return answer{}
	}
	commands, _ := shell.Parse(h.tool.command, h.dir()) // what could be read is enough
	at := slices.IndexFunc(commands, isPush)
	if at < 0 {
		return answer{}
	}
	push, _ := commands[at].Git()
	if required, _ := checksIn(push.Dir); len(required) == 0 {
		return answer{}
	}
	return answer{context: prefix + "git's hooks are off in this shell, so that push sent no receipts. Send them with `git receipts sync`."}
}
