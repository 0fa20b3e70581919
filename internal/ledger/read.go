package ledger

import (
	"bytes"
	"errors"
	"iter"
	"os"
	"slices"
	"strings"
	"time"
)

// Filter selects calls. A zero field selects everything.
type Filter struct {
	Session      string
	Agent        string
	Type         string // a tool's name or a Kind, in any case
	Decision     Decision
	Since, Until time.Time
	// Within limits the search to this many of the ledger's newest bytes.
	Within int64
}

// Recent is a Filter.Within that covers about the last 100,000 calls.
const Recent = 2 * rotateAt

func (f Filter) matches(c Call) bool {
	return (f.Session == "" || f.Session == c.Session) &&
		(f.Agent == "" || f.Agent == c.Agent) &&
		(f.Type == "" || strings.EqualFold(f.Type, c.Type) || strings.EqualFold(f.Type, string(c.Kind))) &&
		(f.Decision == "" || f.Decision == c.Decision) &&
		!c.Time.Before(f.Since) && (f.Until.IsZero() || !c.Time.After(f.Until))
}

// passed reports whether a search from the end has gone beyond Since. Lines are
// in the order of time, but for a clock that was set back.
func (f Filter) passed(c Call) bool {
	const setBack = 24 * time.Hour
	return !f.Since.IsZero() && !c.Time.IsZero() && c.Time.Before(f.Since.Add(-setBack))
}

// Session returns a session's recent calls, oldest first, with their outcomes.
func (l *Ledger) Session(id string) ([]Call, error) {
	if id == "" {
		return nil, nil
	}
	var calls []Call
	for call, err := range l.Calls(Filter{Session: id, Within: Recent}) {
		if err != nil {
			return nil, err
		}
		calls = append(calls, call)
	}
	slices.Reverse(calls)
	return calls, nil
}

// Calls yields the matching calls, newest first, with their outcomes. It reads
// from the end and only as far as it is asked to. Lines that it cannot read are
// left for Verify to report.
func (l *Ledger) Calls(f Filter) iter.Seq2[Call, error] {
	return func(yield func(Call, error) bool) {
		next, stop := iter.Pull2(l.outcomes().backward(f.Within, f.Session))
		defer stop()
		outcomes := outcomeJoin{next: next, pending: map[string]Outcome{}}
		for line, err := range l.calls().backward(f.Within, f.Session, f.Agent, string(f.Decision)) {
			call, ok := parseCall(line)
			if ok && f.passed(call) {
				return
			}
			if err == nil && ok && call.Key != "" && call.Decision != Denied {
				call.Outcome, err = outcomes.take(call)
			}
			if err != nil {
				yield(Call{}, err)
				return
			}
			if ok && f.matches(call) && !yield(call, nil) {
				return
			}
		}
	}
}

// outcomeJoin pairs calls, newest first, with outcomes, newest first. A call
// takes the earliest outcome with its key that is not older than itself.
type outcomeJoin struct {
	next    func() ([]byte, error, bool)
	ahead   *Outcome // read, but older than the last call
	pending map[string]Outcome
}

func (j *outcomeJoin) take(call Call) (*Outcome, error) {
	for j.ahead == nil || !j.ahead.Time.Before(call.Time) {
		if j.ahead != nil {
			j.pending[j.ahead.Key], j.ahead = *j.ahead, nil
		}
		line, err, more := j.next()
		if err != nil {
			return nil, err
		}
		if !more {
			break
		}
		if outcome, ok := parseOutcome(line); ok {
			j.ahead = &outcome
		}
	}
	outcome, ok := j.pending[call.Key]
	if !ok {
		return nil, nil //nolint:nilnil // a call need not have an outcome
	}
	delete(j.pending, call.Key)
	return &outcome, nil
}

// errEnough ends a read early.
var errEnough = errors.New("read enough")

// backward yields the lines that hold all the given strings, newest first, out
// of the newest within bytes (0 for all). A line is valid until the next one.
func (c chain) backward(within int64, values ...string) iter.Seq2[[]byte, error] {
	var needles [][]byte
	for _, value := range values {
		if value != "" {
			needles = append(needles, []byte(quote(value)))
		}
	}
	return func(yield func([]byte, error) bool) {
		s, err := c.snapshot()
		if err != nil {
			yield(nil, err)
			return
		}
		defer s.close()
		var seen int64
		visit := func(line []byte) bool {
			if seen += int64(len(line)); within > 0 && seen > within {
				return false
			}
			lacks := func(needle []byte) bool { return !bytes.Contains(line, needle) }
			return slices.ContainsFunc(needles, lacks) || yield(trimLine(line), nil)
		}
		for i := s.files() - 1; i >= 0 && err == nil; i-- {
			err = s.read(i, func(f *os.File, size int64) error { return linesBackward(f, size, visit) })
		}
		if err != nil && !errors.Is(err, errEnough) {
			yield(nil, err)
		}
	}
}

// maxLine is far above any line that is ever written. Longer ones are read in
// pieces, none of which parses.
const maxLine = 256 << 10

// linesBackward visits the lines in the first size bytes of f, last first.
func linesBackward(f *os.File, size int64, visit func([]byte) bool) error {
	buf := make([]byte, min(size, maxLine))
	for end := size; end > 0; {
		start := max(0, end-maxLine)
		block := buf[:end-start]
		if _, err := f.ReadAt(block, start); err != nil {
			return err
		}
		// The block's first line may begin earlier: leave it to the next block.
		if at := bytes.IndexByte(block, '\n'); start > 0 && at >= 0 {
			block, start = block[at+1:], start+int64(at)
		}
		for _, line := range slices.Backward(bytes.Split(block, []byte("\n"))) {
			if !visit(line) {
				return errEnough
			}
		}
		end = start
	}
	return nil
}

// trimLine drops what an editor may add around a line without changing it.
func trimLine(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}
