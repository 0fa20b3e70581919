package git

import "strings"

// PushStatus is what git push --porcelain says of one ref.
type PushStatus struct {
	Flag     string // "!" for a rejection, "=" for up to date
	From, To string
	Summary  string
}

// Rejected reports whether the ref did not reach the remote.
func (s PushStatus) Rejected() bool { return s.Flag == "!" }

// ParsePush reads the output of git push --porcelain.
func ParsePush(out []byte) (statuses []PushStatus) {
	for line := range strings.SplitSeq(string(out), "\n") {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 && len(fields[0]) == 1 {
			if at := strings.LastIndex(fields[1], ":"); at >= 0 {
				statuses = append(statuses, PushStatus{fields[0], fields[1][:at], fields[1][at+1:], fields[2]})
			}
		}
	}
	return statuses
}
