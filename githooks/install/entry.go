package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"git-receipts/internal/files"
	"git-receipts/internal/hint"
	"git-receipts/internal/text"
)

const (
	shebang    = "#!/bin/sh\n"
	commitNote = "commit it, so that every branch and worktree has it"

	// A committed entry does nothing for a teammate who has not installed us.
	entryApplies = "command -v " + program + " >/dev/null && ! " + configHookRan

	// The rest of the script may read git's list of refs too, so it is replayed.
	scriptEntry = "if " + entryApplies + `; then
  receipts_refs=$(cat)
  printf '%s\n' "$receipts_refs" | ` + gateCall + ` || exit
  [ -z "$receipts_refs" ] || exec <<RECEIPTS_REFS
$receipts_refs
RECEIPTS_REFS
fi`
)

// addEntry puts the gate first in a committed hook script.
func (s *site) addEntry(path string) error {
	script, err := readToEdit(path)
	if err != nil {
		return err
	}
	if s.kind == projectHooks && !s.usesHusky() && files.Exists(path) && !executable(path) {
		// Making it executable would start a script that may be off on purpose.
		return problem("chmod +x "+text.Quote(s.show(path))+" && "+reinstall, "%s is not executable, so git would not run it", s.show(path))
	}
	script = withoutBlock(script)
	if callsGate(script) {
		return nil
	}
	if !files.Exists(path) {
		script = shebang
	}
	if !isShellScript(script) {
		return hint.With(fmt.Errorf("%s is not a shell script", s.show(path)),
			"have it run this first, with its own standard input, and stop if that fails: "+gateCall)
	}
	note := commitNote
	if s.usesHusky() {
		note += "; a new worktree runs no husky hook until you run `npx husky` in it"
	}
	lines := splitLines(script)
	s.write(path, withBlock(lines, prologue(lines), "", "\n", scriptEntry), note, 0o755)
	return nil
}

func (s *site) removeEntry(path string) {
	script := read(path)
	switch rest := withoutBlock(script); rest {
	case script:
	case shebang:
		s.remove(path, "")
	default:
		s.write(path, rest, "", 0o755)
	}
}

// prologue counts the lines that must stay first: the interpreter's, and the one
// with which husky 8 starts the script again.
func prologue(lines []string) int {
	if i := slices.IndexFunc(lines, func(line string) bool {
		return !strings.HasPrefix(line, "#") && strings.Contains(line, "_/husky.sh")
	}); i >= 0 {
		return i + 1
	}
	if len(lines) > 0 && strings.HasPrefix(lines[0], "#!") {
		return 1
	}
	return 0
}

// isShellScript is also true of text that names no interpreter: git and husky
// give that to sh.
func isShellScript(script string) bool {
	first, _, _ := strings.Cut(script, "\n")
	interpreter, named := strings.CutPrefix(first, "#!")
	if !named {
		return !strings.Contains(script, "\x00")
	}
	return slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, filepath.Base(word))
	})
}
