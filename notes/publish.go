package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"git-receipts/internal/git"
	"git-receipts/internal/text"
)

// Parcel is one commit that adds records on top of a remote's notes. It has
// none of the local ref's history.
type Parcel struct {
	Commit  string // "" if the remote lacks nothing
	Records []*Receipt
	base    string
	debts   []string // the files of owed keys that it covers
}

// Refspec sends the parcel, without force.
func (p Parcel) Refspec() string { return p.Commit + ":" + Ref }

// Pack makes the parcel for a remote as it was when last asked, offline. It
// holds the passes, failures and revocations that the remote lacks, under the
// given keys, under keys that it has, and under keys that failed to reach it.
func (s *Store) Pack(remote Remote, keys []string) (Parcel, error) {
	owed, debts := s.owed(remote) // first, so that the view has every record that is owed
	ours, errOurs := s.View()
	theirs, errTheirs := s.tracked(remote)
	if err := cmp.Or(errOurs, errTheirs); err != nil {
		return Parcel{}, err
	}
	records, err := outgoing(ours, theirs, slices.Concat(keys, owed))
	if err != nil {
		return Parcel{}, err
	}
	root, err := theirs.layout.file(theirs.root, records)
	if root == theirs.root || (err != nil && !isOversized(err)) {
		return Parcel{debts: debts}, err
	}
	parcel := Parcel{Records: records, base: theirs.commit, debts: debts}
	parcel.Commit, err = s.commit(theirs.layout, root, "Publish "+text.Count(len(records), "receipt"), theirs.commit)
	return parcel, err
}

// outgoing chooses Pack's records. A record gives the remote all its keys, so
// what else is under those goes too: a pass never arrives without the failure
// that overrules it.
func outgoing(ours, theirs *View, keys []string) ([]*Receipt, error) {
	err := ours.layout.compare(theirs.root, ours.root, "", func(key string, _, held []filed) error {
		if len(held) > 0 {
			keys = append(keys, key)
		}
		return nil
	})
	records, seen := map[string]*Receipt{}, map[string]bool{}
	for ; len(keys) > 0 && err == nil; keys = keys[1:] {
		if key := keys[0]; !seen[key] {
			seen[key] = true
			var unsent []*Receipt
			unsent, err = unsentUnder(key, ours, theirs)
			for _, r := range unsent {
				records[r.Line()], keys = r, append(keys, r.Keys...)
			}
		}
	}
	return slices.SortedFunc(maps.Values(records), NewestFirst), err
}

func unsentUnder(key string, ours, theirs *View) ([]*Receipt, error) {
	held, errHeld := ours.lines(key)
	if len(held) == 0 && errHeld == nil {
		return nil, nil
	}
	sent, errSent := theirs.lines(key)
	if err := cmp.Or(errHeld, errSent); isOversized(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(parseNote(key, lacking(held, sent)).Records, func(r *Receipt) bool {
		return !r.Outcome.Decisive() && r.Outcome != Revoked
	}), nil
}

// Delivered records that the remote has accepted the parcel.
func (s *Store) Delivered(remote Remote, parcel Parcel) error {
	settle(parcel.debts)
	return s.track(remote, parcel.Commit)
}

// Publish sends what Pack chooses, and returns how many records that was. It
// opens no connection if there are none, never forces, and after a lost race
// fetches, merges and tries again. What it cannot send goes with the next call.
func (s *Store) Publish(ctx context.Context, remote Remote, keys []string) (int, error) {
	for attempt, stuck := 1, 0; ; attempt++ {
		parcel, err := s.Pack(remote, keys)
		if err != nil {
			return 0, err
		} else if parcel.Commit == "" {
			settle(parcel.debts)
			return 0, nil
		}
		out, err := s.connect(ctx, remote, parcel.Refspec(),
			"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no").Output()
		if err == nil {
			return len(parcel.Records), s.Delivered(remote, parcel)
		}
		// The words of a rejection do not tell a race from a refusal; whether the ref has moved does.
		answers := git.ParsePush(out)
		if len(answers) > 0 && attempt < maxAttempts {
			time.Sleep(jitter(attempt))
			switch now, errAsk := s.catchUp(ctx, remote); {
			case errAsk == nil && now != parcel.base:
				stuck = 0
				continue
			case errAsk == nil && stuck < maxStuck && mentions(err, "cannot lock ref"):
				stuck++
				continue
			}
		}
		return 0, errors.Join(newUnsentError(remote, parcel, answers, err), s.owe(remote, parcel))
	}
}

// maxStuck bounds the retries while the winner of a race still holds the remote's lock.
const maxStuck = 3

// jitter is a random pause, of none at first and then of up to 400 ms.
func jitter(attempt int) time.Duration {
	return rand.N(time.Duration(min(attempt-1, 10))*40*time.Millisecond + 1)
}

// catchUp returns the commit that the remote's notes are at now.
func (s *Store) catchUp(ctx context.Context, remote Remote) (string, error) {
	theirs, err := s.Fetch(ctx, remote)
	if err != nil {
		return "", err
	}
	// A hook is given what the user typed as the name, even an alias of a URL.
	if config, _ := s.repo.Config(); config.Get("remote."+remote.Name+".url") != "" {
		err = s.Merge(theirs)
	}
	return theirs.commit, err
}

// UnsentError reports records that a remote did not take.
type UnsentError struct {
	Answer string // git's summary of the remote's answer, if there was one
	Cause  error  // what git and the remote said; a caller that has shown it may drop it
	remote Remote
	ids    []string
}

func newUnsentError(remote Remote, parcel Parcel, answers []git.PushStatus, cause error) error {
	e := &UnsentError{Cause: cause, remote: remote}
	if len(answers) > 0 { // with --porcelain, git's error leaves the reason out
		e.Answer = answers[0].Summary
	}
	for _, r := range parcel.Records {
		e.ids = append(e.ids, r.Short())
	}
	return e
}

func (e *UnsentError) Error() string {
	message := fmt.Sprintf("%s did not take %s (%s)", e.remote, text.Count(len(e.ids), "receipt"), text.List(e.ids, 5))
	if e.Answer != "" {
		message += ": " + text.Line(e.Answer)
	}
	if e.Cause != nil {
		message += ": " + e.Cause.Error()
	}
	return message
}

func (e *UnsentError) Unwrap() error { return e.Cause }

// Unsent returns the keys of the notes that a remote lacked, in whole or part,
// when last asked.
func (s *Store) Unsent(remote Remote) (keys []string, err error) {
	ours, errOurs := s.View()
	theirs, errTheirs := s.tracked(remote)
	if err := cmp.Or(errOurs, errTheirs); err != nil {
		return nil, err
	}
	err = ours.layout.compare(ours.root, theirs.root, "", func(key string, _, _ []filed) error {
		keys = append(keys, key)
		return nil
	})
	return keys, err
}
