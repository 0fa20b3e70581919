package install

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/text"
	"git-receipts/internal/userfile"
)

// A shared hooks folder is not ours to edit. This clone is pointed at a folder
// of ours instead, whose hooks hand over to the shared ones. That folder is
// outside the clone, so the setting survives a move and serves linked worktrees.
const forwardingPrefix = "receipts-forward-"

func isForwarding(dir string) bool { return strings.HasPrefix(filepath.Base(dir), forwardingPrefix) }

func (s *site) addForwarding() {
	digest := sha256.Sum256([]byte(s.dir))
	dir := filepath.Join(files.DataDir(), fmt.Sprintf("%s%x", forwardingPrefix, digest[:6]))
	hooks := forwardingHooks(s.dir)
	for name, script := range hooks {
		if read(filepath.Join(dir, name)) == script {
			delete(hooks, name)
		}
	}
	if len(hooks) > 0 {
		s.plan("create", dir, "the gate, and hooks that hand over to those in "+s.dir, func() error {
			for name, script := range hooks {
				if err := userfile.Write(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if s.forwarding != dir {
		s.removeForwarding()
		// --add keeps a value that the clone had, for uninstall to uncover.
		s.configure("set", hooksPathKey, "in this clone only", []string{"--add", hooksPathKey, dir})
	}
}

func (s *site) removeForwarding() {
	for _, dir := range s.config.All(hooksPathKey) {
		if isForwarding(dir) {
			s.configure("unset", hooksPathKey, "", []string{"--fixed-value", "--unset", hooksPathKey, dir})
		}
	}
}

// forwardingHooks returns the scripts, by name, that stand in for the hooks in
// shared. The everyday ones are there from the start, so that a hook added to
// shared later runs too; the rest are costly or change git by merely existing.
func forwardingHooks(shared string) map[string]string {
	names := strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit
		prepare-commit-msg commit-msg post-commit pre-rebase post-checkout post-merge post-rewrite
		pre-auto-gc sendemail-validate`)
	hooks := map[string]string{}
	for _, name := range slices.Concat(names, hooksIn(shared)) {
		hooks[name] = sign("hook=" + text.Quote(filepath.Join(shared, name)) + "\n[ ! -x \"$hook\" ] || exec \"$hook\" \"$@\"\n")
	}
	hooks[hookName] = hookScript{
		next:       text.Quote(filepath.Join(shared, hookName)),
		gitDir:     `"$(git rev-parse --git-common-dir)"`,
		removal:    "git config --unset " + hooksPathKey + " " + forwardingPrefix,
		standAside: true,
	}.String()
	return hooks
}

func hooksIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); !strings.Contains(name, ".") && executable(filepath.Join(dir, name)) {
			names = append(names, name)
		}
	}
	return names
}
