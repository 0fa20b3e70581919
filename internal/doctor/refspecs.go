package doctor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"git-receipts/internal/text"
	"git-receipts/notes"
)

// refspecs finds the remotes' settings by which git itself would move the
// receipts' ref. We merge that ref; git would overwrite it or stop at it.
func (e *exam) refspecs() {
	before := len(e.findings)
	for _, key := range slices.Sorted(maps.Keys(e.config)) {
		if !strings.HasPrefix(key, "remote.") || slices.Contains(e.config[key], "^"+notes.Ref) {
			continue
		}
		for _, refspec := range e.config[key] {
			if harm := harmOf(key[strings.LastIndex(key, ".")+1:], refspec); harm != "" {
				e.add(Problem, fmt.Sprintf("%s = %s %s", key, refspec, harm), refspecFix(key, refspec))
			}
		}
	}
	if len(e.findings) == before {
		e.add(OK, "no remote fetches or pushes "+notes.Ref+" by itself", "")
	}
}

// harmOf says what a refspec in a remote's fetch or push setting does wrong, if anything.
func harmOf(setting, refspec string) string {
	plain, forced := strings.CutPrefix(refspec, "+")
	source, destination, _ := strings.Cut(plain, ":")
	switch {
	case setting == "fetch" && coversReceipts(destination) && forced:
		return "erases unpushed receipts at every fetch"
	case setting == "fetch" && coversReceipts(destination):
		return "makes git fetch fail once this clone has receipts of its own"
	case setting == "fetch" && source == notes.Ref:
		return "makes git fetch fail while the remote has no receipts"
	case setting == "push" && coversReceipts(source):
		return "pushes the receipts of unpublished work, and clashes with other clones' receipts"
	}
	return ""
}

func coversReceipts(pattern string) bool {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	rest, starts := strings.CutPrefix(notes.Ref, prefix)
	return pattern == notes.Ref || wild && starts && strings.HasSuffix(rest, suffix)
}

// refspecFix keeps a pattern, which other notes may need, and excludes ours from it.
func refspecFix(key, refspec string) string {
	if strings.Contains(refspec, "*") {
		return fmt.Sprintf("git config --add %s %s", text.Quote(key), text.Quote("^"+notes.Ref))
	}
	return fmt.Sprintf("git config --fixed-value --unset-all %s %s", text.Quote(key), text.Quote(refspec))
}
