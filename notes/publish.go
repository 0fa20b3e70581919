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

	"git-receipts/internal/files"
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
	ours, errOurs := s.View()
	theirs, errTheirs := s.viewRef(remote.tracking())
	if err := cmp.Or(errOurs, errTheirs); err != nil {
		return Parcel{}, err
	}
	owed, debts := s.owed(remote)
	records, err := outgoing(ours, theirs, slices.Concat(keys, owed))
	if err != nil || len(records) == 0 {
		return Parcel{}, err
	}
	parcel := Parcel{Records: records, base: theirs.commit, debts: debts}
	root, err := theirs.layout.file(theirs.root, records)
	if err == nil {
		parcel.Commit, err = s.commit(theirs.layout, root, "Publish "+text.Count(len(records), "receipt"), theirs.commit)
	}
	return parcel, err
}

func outgoing(ours, theirs *View, keys []string) ([]*Receipt, error) {
	records := map[string]*Receipt{}
	collect := func(key string, sent, held []filed) error {
		if len(held) == 0 {
			return nil
		}
		note, errNote := ours.read(key, held)
		if errors.Is(errNote, files.ErrTooLarge) { // one such note must not hold back the rest
			return nil
		}
		known, err := theirs.layout.lines(sent, git.NoLimit)
		for _, r := range note.Records {
			if _, found := slices.BinarySearch(known, r.Line()); !found && (r.Outcome.Decisive() || r.Outcome == Revoked) {
				records[r.Line()] = r
			}
		}
		return cmp.Or(errNote, err)
	}
	for _, key := range keys {
		sent, errSent := theirs.layout.find(theirs.root, key)
		held, errHeld := ours.layout.find(ours.root, key)
		if err := cmp.Or(errSent, errHeld, collect(key, sent, held)); err != nil {
			return nil, err
		}
	}
	err := ours.layout.compare(theirs.root, ours.root, "", collect)
	return slices.SortedFunc(maps.Values(records), NewestFirst), err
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
		if err != nil || parcel.Commit == "" {
			return 0, err
		}
		out, err := s.connect(ctx, remote, parcel.Refspec(),
			"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no").Output()
		if err == nil {
			return len(parcel.Records), s.Delivered(remote, parcel)
		}
		// The words of a rejection do not tell a race from a refusal; whether the ref has moved does.
		if answered := len(git.ParsePush(out)) > 0; answered && attempt < maxAttempts {
			time.Sleep(rand.N(time.Duration(min(attempt-1, 10))*40*time.Millisecond + 1)) //nolint:gosec // jitter
			if now, errAsk := s.catchUp(ctx, remote); errAsk == nil && now != parcel.base {
				continue
			} else if stuck++; errAsk == nil && stuck < 4 && mentions(err, "cannot lock ref") {
				continue // the winner had yet to finish
			}
		}
		return 0, errors.Join(parcel.unsent(remote, err), s.owe(remote, parcel))
	}
}

// catchUp returns the commit that the remote's notes are at now.
func (s *Store) catchUp(ctx context.Context, remote Remote) (string, error) {
	theirs, err := s.Fetch(ctx, remote)
	if err != nil {
		return "", err
	} else if remote.Name != "" {
		err = s.Merge(theirs)
	}
	return theirs.commit, err
}

func (p Parcel) unsent(remote Remote, cause error) error {
	ids := make([]string, len(p.Records))
	for i, r := range p.Records {
		ids[i] = r.Short()
	}
	return fmt.Errorf("%s did not take %s (%s): %w", remote, text.Count(len(ids), "receipt"), text.List(ids, 5), cause)
}

// Unsent returns the keys of the notes that a remote lacked, in whole or part,
// when last asked.
func (s *Store) Unsent(remote Remote) (keys []string, err error) {
	ours, errOurs := s.View()
	theirs, errTheirs := s.viewRef(remote.tracking())
	if err := cmp.Or(errOurs, errTheirs); err != nil {
		return nil, err
	}
	err = ours.layout.compare(ours.root, theirs.root, "", func(key string, _, _ []filed) error {
		keys = append(keys, key)
		return nil
	})
	return keys, err
}
