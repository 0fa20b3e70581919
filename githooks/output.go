package githooks

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// showStatuses words git's machine-readable report as its usual one, less the notes.
func showStatuses(out []byte) {
	short := strings.NewReplacer("refs/heads/", "", "refs/tags/", "").Replace
	for line := range strings.SplitSeq(strings.TrimSpace(string(out)), "\n") {
		parsed := git.ParsePush([]byte(line))
		if len(parsed) == 1 && parsed[0].To != notes.Ref {
			summary, reason, _ := strings.Cut(strings.Replace(parsed[0].Summary, " (", "\t (", 1), "\t")
			refs := strings.TrimPrefix(short(parsed[0].From)+" -> "+short(parsed[0].To), " -> ")
			line = fmt.Sprintf(" %s %-17s %s%s", parsed[0].Flag, summary, refs, reason)
		} else if len(parsed) == 1 || line == "Done" || line == "" {
			continue
		}
		fmt.Fprintln(os.Stderr, text.Line(line))
	}
}

// verdictHolder passes git's messages on as they come, but holds back its
// closing error and advice, which are wrong if only the notes lost a race.
type verdictHolder struct{ held []byte }

func (h *verdictHolder) Write(data []byte) (int, error) {
	at := 0
	if h.held == nil {
		if at = bytes.Index(data, []byte("error: failed to push some refs")); at < 0 {
			return os.Stderr.Write(data)
		}
	}
	h.held = append(h.held, data[at:]...)
	_, err := os.Stderr.Write(data[:at])
	return len(data), err
}
