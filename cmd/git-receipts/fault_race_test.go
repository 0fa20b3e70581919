package main

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func (s *subject) commitAndPass(content string) {
	s.t.Helper()
	s.Write("file", content)
	s.Commit(content)
	s.pass()
}

func TestHousekeepingBesideWritersLosesNoReceipt(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, s *subject) {
		s.Write("file", "never committed, so that git notes prune deletes its note")
		s.pass()
		var writers, chores sync.WaitGroup
		var done atomic.Bool
		for _, chore := range []string{"gc -q", "pack-refs --all", "notes --ref receipts prune"} {
			chores.Go(func() {
				worked := 0
				for !done.Load() {
					if _, err := s.Try(strings.Fields(chore)...); err == nil { // they may lose to each other's locks
						worked++
					}
				}
				if t.Logf("git %s ran %d times", chore, worked); worked == 0 {
					t.Fail()
				}
			})
		}
		var mu sync.Mutex
		for range 4 {
			writers.Go(func() {
				for range 10 {
					code, report, stderr := attempt(s.command("run", "--force", "--json"))
					if code != exitYes {
						t.Errorf("exit code %d: %s", code, stderr)
						continue
					}
					mu.Lock()
					s.acknowledged = append(s.acknowledged, receiptIn(report).ID)
					mu.Unlock()
				}
			})
		}
		writers.Wait()
		done.Store(true)
		chores.Wait()
		s.survived()
	})
}

func TestEightClonesPushAtOnce(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	origin := s.Bare()
	s.Git("push", "origin", "main")
	var pushes sync.WaitGroup
	var peers []*subject
	for i := range 8 {
		peer := &subject{Repo: origin.Clone(), t: t}
		peer.expect(exitYes, "install", "git")
		peer.commitAndPass(fmt.Sprint("clone ", i))
		peers, s.acknowledged = append(peers, peer), append(s.acknowledged, peer.acknowledged...)
	}
	for i, peer := range peers {
		pushes.Go(func() { // half by git push, half by git receipts push
			if said, err := peer.Try([]string{"receipts", "push", "origin", fmt.Sprint("main:branch", i)}[i%2:]...); err != nil {
				t.Errorf("clone %d: %s", i, said)
			}
		})
	}
	pushes.Wait()
	s.intact(origin)
}

func TestAPushThatIsCutLosesNoReceipt(t *testing.T) {
	t.Parallel()
	for direction, transport := range map[string]struct {
		command string
		step    int // bytes: eight steps span most of the exchange
	}{
		"request": {`dd bs=1 count=%d 2>/dev/null | git receive-pack`, 100},
		"reply":   {`cut() { exec 3<&0; git receive-pack "$1" <&3 | dd bs=1 count=%d 2>/dev/null & }; cut`, 40},
	} {
		t.Run(direction, func(t *testing.T) {
			t.Parallel()
			s := newSubject(t)
			origin, cut := s.gated(), 0
			s.pass()
			s.Git("push", "origin", "main")
			for i := range 8 {
				s.commitAndPass(fmt.Sprint("cut ", i))
				s.Git("config", "remote.origin.receivepack", fmt.Sprintf(transport.command, i*transport.step))
				if said, err := s.Try([]string{"receipts", "push", "origin", "main"}[i%2:]...); err != nil || strings.Contains(said, "did not take") {
					cut++
				}
				s.Git("config", "--unset", "remote.origin.receivepack")
				s.commitAndPass(fmt.Sprint("whole ", i))
				s.Git("push", "origin", "main")
				s.intact(origin)
			}
			if t.Logf("%d pushes were cut", cut); cut < 4 {
				t.Fail()
			}
			s.survived()
		})
	}
}
