package install

import (
	"fmt"
	"hash/crc32"
	"os"
	"strings"

	"git-receipts/internal/text"
)

const (
	program = "git-receipts"

	// gateCall is what a hook of the user's own would say to run the gate.
	gateCall = program + ` hook pre-push "$@"`

	// configHookRan is a shell test for "the git that is pushing runs our config
	// hook". Inside a hook, that git comes first on PATH.
	configHookRan = `git hook list pre-push 2>/dev/null | grep -qx ` + configHookName

	hookHeader = "#!/bin/sh\n# Written by git-receipts, checksum "
)

// findProgram is shell code that sets $gate, or blocks the push. An editor may
// push with another PATH than the terminal's, so it also knows where we are now.
func findProgram(removal string) string {
	self, _ := os.Executable()
	missing := "error: git-receipts is not installed, so this push cannot be checked"
	return fmt.Sprintf(`gate=%s; command -v "$gate" >/dev/null || gate=%s; `+
		`command -v "$gate" >/dev/null || { printf '%%s\n' %s "hint: install it, or remove the gate: %s" >&2; exit 1; }`,
		program, text.Quote(self), text.Quote(missing), removal)
}

// hookScript describes a pre-push hook of ours. The strings are shell code.
type hookScript struct {
	next       string // the hook that runs after the gate, if it exists
	gitDir     string // git's common folder
	removal    string // how to remove this hook without us; goes in double quotes
	standAside bool   // whether a config hook may have run the gate already
}

// String returns the script. With nothing to run after the gate, it starts no
// other process.
//
// git-lfs does not install its hook over another, and without it a push leaves
// the large files behind, so the script stands in for that hook.
func (h hookScript) String() string {
	aside := ""
	if h.standAside {
		aside = "if " + configHookRan + "; then\n\t[ -n \"$next\" ] || exit 0\n\texec \"$next\" $lfs \"$@\"\nfi\n"
	}
	return sign(`# Undo with: git receipts uninstall git
here=${0%/*}
next=` + h.next + ` lfs=
if [ ! -x "$next" ]; then
	next=
	command -v git-lfs >/dev/null && [ -d ` + h.gitDir + `/lfs/objects ] && next=git-lfs lfs=pre-push
fi
` + aside + findProgram(h.removal) + `
[ -n "$next" ] || exec "$gate" hook pre-push "$@"
refs=$(cat; echo .)
printf %s "${refs%.}" | "$gate" hook pre-push "$@" || exit
printf %s "${refs%.}" | "$next" $lfs "$@"
`)
}

// sign heads a script with its checksum, by which an edit can be told.
func sign(body string) string {
	return fmt.Sprintf("%s%08x\n%s", hookHeader, crc32.ChecksumIEEE([]byte(body)), body)
}

// writtenByUs reports whether script began as a hook of ours, and whether it has
// been edited since.
func writtenByUs(script string) (ours, edited bool) {
	rest, ours := strings.CutPrefix(script, hookHeader)
	_, body, _ := strings.Cut(rest, "\n")
	return ours, ours && sign(body) != script
}

// callsGate reports whether a line of script, other than a comment, runs the gate.
func callsGate(script string) bool {
	for line := range strings.Lines(script) {
		code, _, _ := strings.Cut(" "+strings.TrimSpace(line), " #")
		if strings.Contains(code, "receipts hook pre-push") || strings.Contains(code, `"$gate" hook pre-push`) {
			return true
		}
	}
	return false
}

// callsGateByHand reports whether the user wrote or edited a script that runs
// the gate. Installing as well would run it twice.
func callsGateByHand(path string) bool {
	script := read(path)
	if ours, edited := writtenByUs(script); ours && !edited {
		return false
	}
	return callsGate(withoutBlock(script))
}
