package session

import (
	"context"
	"unicode/utf8"

	"git-receipts/internal/ledger"
	"git-receipts/internal/transcript"
)

// Source says where a session's calls are recorded.
type Source struct {
	Transcript string   // a file, or ""
	ID         string   // the session's ID in the ledger, or ""
	Dir        string   // the agent's directory
	Paths      []string // the files to watch for, as a message spells them
}

// Load reads a session from its transcript, or from the ledger when that gives
// no calls. The session is usable even with an error, which is the
// transcript's: it then holds only what the ledger knows.
func Load(ctx context.Context, from Source) (*Session, error) {
	s, err := fromTranscript(ctx, from)
	if s.Calls == 0 {
		s.addLedger(from.ID)
	}
	return s, err
}

func fromTranscript(ctx context.Context, from Source) (*Session, error) {
	s := newSession(from.Dir, from.Paths)
	if from.Transcript == "" {
		return s, nil
	}
	summary, err := transcript.Read(from.Transcript, func(call transcript.Call) {
		if ctx.Err() == nil {
			s.add(call)
		}
	})
	if err != nil {
		return newSession(from.Dir, from.Paths), err
	}
	s.Recorded, s.Start, s.Gaps = true, summary.Start, s.Gaps || summary.Gaps || ctx.Err() != nil
	return s, nil
}

// addLedger leaves the session unrecorded if the ledger cannot be read.
func (s *Session) addLedger(id string) {
	calls, _ := ledger.Default().Session(id)
	for _, call := range calls {
		if s.Recorded = true; s.Start.IsZero() {
			s.Start = call.Time
		}
		if call.Decision != ledger.Denied {
			s.Gaps = s.Gaps || utf8.RuneCountInString(call.Target) >= ledgerCut
			s.add(fromLedger(call))
		}
	}
}

// ledgerCut is the length from which a command may have lost its end: the
// ledger cuts at 512 code points and then trims white space.
const ledgerCut = 500

func fromLedger(entry ledger.Call) transcript.Call {
	call := transcript.Call{Dir: entry.Workspace, Start: entry.Time}
	switch entry.Kind {
	case ledger.Shell:
		call.Kind, call.Command = transcript.Shell, entry.Target
	case ledger.Edit:
		call.Kind, call.Paths = transcript.Edit, []string{entry.Target}
	default:
		call.Kind = transcript.KindOf(entry.Type)
	}
	if outcome := entry.Outcome; outcome != nil {
		call.End, call.Exit, call.Failed = outcome.Time, outcome.Exit, outcome.Failed
	}
	return call
}
