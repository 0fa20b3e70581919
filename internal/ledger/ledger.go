// Package ledger keeps the action ledger: a private, hash-chained file with one
// JSON line for each tool call that an agent makes.
//
// A line begins with the seven fields of gptme-action-receipts, byte for byte.
// Outcomes have a chain of their own in a second file, so that one line of the
// ledger is always one action.
package ledger

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-receipts/internal/files"
)

// Ledger is a ledger file and the files beside it. Any number of processes may
// use one at the same time.
type Ledger struct {
	Path string

	rotateAt int64
	register register
}

// rotateAt is the size at which a file is set aside and a new one begun.
const rotateAt = 32 << 20

// Open returns the ledger at path, which need not exist yet.
func Open(path string) *Ledger {
	return &Ledger{Path: path, rotateAt: rotateAt}
}

// Default returns the user's ledger. Its Path is empty if the environment names
// neither a ledger nor a home.
func Default() *Ledger {
	l := Open(defaultPath())
	l.register = registerFor(l.Path)
	return l
}

func defaultPath() string {
	if path := cmp.Or(os.Getenv("RECEIPTS_LEDGER"), os.Getenv("GPTME_RECEIPTS_LEDGER")); path != "" {
		return path
	}
	if data := files.DataHome(); data != "" {
		return filepath.Join(data, "gptme", "receipts.jsonl")
	}
	return ""
}

// Head returns the head of the user's ledger, for a receipt to carry.
func Head() string { return Default().Head() }

// Head identifies the newest call and the newest outcome, and through them
// every earlier line. It is "" for an empty ledger, reveals nothing that the
// lines say, and takes constant time.
func (l *Ledger) Head() string {
	var heads []string
	for _, c := range []chain{l.calls(), l.outcomes()} {
		if head := c.head(); head.seq > 0 {
			heads = append(heads, head.String())
		}
	}
	return strings.Join(heads, headSeparator)
}

const headSeparator = "+"

// Append records a call, masking and cutting its target and stamping it with
// the time. It writes nothing, and reports false, if the call is a second
// report of one that was recorded a moment ago and has not ended.
func (l *Ledger) Append(call Call) (bool, error) {
	call = call.forStorage()
	return l.calls().append(func(recent []byte, now time.Time) []byte {
		call.Time = now
		earlier, ok := parseCall(lastWithKey(recent, call.Key))
		if ok && earlier.Decision == call.Decision && call.repeats(earlier.Report, now.Sub(earlier.Time)) &&
			!l.outcomes().hasAfter(call.Key, earlier.Time) {
			return nil
		}
		return call.encode()
	})
}

// Finish records how a call ended, unless that was recorded a moment ago and
// the call has not been made again since.
func (l *Ledger) Finish(outcome Outcome) (bool, error) {
	return l.outcomes().append(func(recent []byte, now time.Time) []byte {
		outcome.Time = now
		earlier, ok := parseOutcome(lastWithKey(recent, outcome.Key))
		if ok && earlier.Failed == outcome.Failed && outcome.repeats(earlier.Report, now.Sub(earlier.Time)) &&
			!l.calls().hasAfter(outcome.Key, earlier.Time) {
			return nil
		}
		return outcome.encode()
	})
}

func (l *Ledger) calls() chain { return chain{l.Path, l.rotateAt, l.register} }

func (l *Ledger) outcomes() chain {
	if l.Path == "" || l.Path == os.DevNull {
		return l.calls()
	}
	return chain{path: l.Path + ".outcomes", rotateAt: l.rotateAt}
}
