package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
	"git-receipts/notes"
)

// killer ends the program at seeded random points of a window, which it keeps a
// little longer than the work, however fast the machine is.
type killer struct {
	*subject
	random *rand.Rand
	window time.Duration
	kills  int
}

func newKiller(s *subject) *killer {
	return &killer{subject: s, random: rand.New(rand.NewPCG(1, 2)), window: 10 * time.Millisecond}
}

// strike runs the program and, at some time after begun, kills it or its whole
// process group. It reports whether the program had given its answer by then.
func (k *killer) strike(begun func() bool, args ...string) (answered bool) {
	k.t.Helper()
	var stdout, stderr strings.Builder
	cmd := k.command(args...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &stdout, &stderr, &syscall.SysProcAttr{Setpgid: true}
	gittest.Must(k.t, cmd.Start())
	for deadline := time.Now().Add(time.Minute); !begun() && time.Now().Before(deadline); {
		time.Sleep(50 * time.Microsecond)
	}
	time.Sleep(time.Duration(k.random.Float64() * float64(k.window)))
	gittest.Must(k.t, syscall.Kill(cmd.Process.Pid*(1-2*k.random.IntN(2)), syscall.SIGKILL)) // its ID is ours until Wait
	switch _ = cmd.Wait(); {
	case !cmd.ProcessState.Exited():
		k.kills, k.window = k.kills+1, k.window*102/100
	case cmd.ProcessState.Success():
		k.window = k.window * 85 / 100
	default:
		k.t.Fatalf("%q failed after %d kills:\n%s", args, k.kills, &stderr)
	}
	return stdout.Len() > 0
}

// likePasses stores n passes like model, each on a tree of its own, and returns
// their IDs. Revoking one receipt again and again would write nothing.
func (s *subject) likePasses(model *notes.Receipt, n int) (ids []string) {
	repo, err := git.Open(s.Dir)
	gittest.Must(s.t, err)
	defer repo.Close()
	var passes []*notes.Receipt
	for i := range n {
		pass := *model
		pass.Tree = repo.Format.Hash(git.Object{Kind: git.KindBlob, Data: fmt.Append(nil, i)})
		pass.Keys = []string{pass.Tree}
		gittest.Must(s.t, pass.Seal())
		passes, ids = append(passes, &pass), append(ids, pass.ID)
	}
	gittest.Must(s.t, notes.Open(repo).Append(passes...))
	return ids
}

func TestKillsWhileWritingLoseNoReceipt(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, s *subject) {
		k, first, staleLocks := newKiller(s), s.pass(), 0
		targets := s.likePasses(first, 600)                                  // about one round in nine ends without a kill
		inProcess := git.Libgit2Version() != "" && git.SHA1.IsID(first.Tree) // otherwise git holds the lock, and outlives us
		// A record's ID goes into the journal just before the record goes into the notes.
		journal := func() []string {
			data, err := os.ReadFile(s.Path(".git/receipts/journal.v1"))
			gittest.Must(t, err)
			return strings.Fields(string(data))
		}
		for round := 0; k.kills < 250; round++ {
			args, before := []string{"revoke", targets[round]}, len(journal())
			if round%3 == 0 {
				s.Write("file", fmt.Sprint(round%30))
				args = []string{"run", "--force", "--json"}
			}
			if k.strike(func() bool { return len(journal()) > before }, args...) {
				s.acknowledged = append(s.acknowledged, journal()[before])
			}
			if inProcess && backdate(s.Path(".git/"+notes.Ref+".lock")) {
				staleLocks++
			}
		}
		s.survived()
		s.Git("gc", "-q")
		s.intact(s.Repo)
		t.Logf("%d kills, %d of which left a lock; %d records begun, %d stored, %d acknowledged",
			k.kills, staleLocks, len(journal()), len(recordsIn(t, s.Repo))-len(targets), len(s.acknowledged))
	})
}

func TestKillsWhileMergingLoseNoReceipt(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	origin := &subject{Repo: s.Clone(), t: t}
	s.Git("remote", "add", "origin", origin.Dir)
	s.Write("file", "never pushed, so that sync only receives")
	s.pass()
	for k := newKiller(s); k.kills < 20; k.window += 3 * time.Millisecond {
		s.acknowledged = append(s.acknowledged, origin.pass().ID)
		k.strike(func() bool { return true }, "sync")
	}
	s.expect(exitYes, "sync")
	s.survived()
}

func TestStaleLocksNeedNoRepair(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, s *subject) {
		origin := s.gated()
		s.pass()
		s.Git("push", "origin", "main")
		peer := &subject{Repo: origin.Clone(), t: t}
		s.Git("pack-refs", "--all")
		s.Write(".git/packed-refs.lock", "")
		leaveLocks := func() {
			for _, ref := range strings.Fields(s.Git("for-each-ref", "--format=%(refname)", "refs/notes", "refs/receipts")) {
				s.Write(".git/"+ref+".lock", "half an ID")
				backdate(s.Path(".git/" + ref + ".lock"))
			}
		}
		for _, step := range [][]string{{"receipts", "sync"}, {"push", "origin", "main:other"}, {"receipts", "push", "origin", "main:third"}} {
			s.acknowledged = append(s.acknowledged, peer.pass().ID)
			peer.expect(exitYes, "sync")
			leaveLocks()
			s.pass()
			leaveLocks()
			s.Git(step...)
			s.intact(origin)
		}
		s.Write(".git/"+notes.Ref+".lock", "") // a new one, which is waited out
		s.survived()
	})
}

func TestALockOnTheRemoteDelaysOnlyTheReceipts(t *testing.T) {
	t.Parallel()
	for _, push := range [][]string{{"push", "origin", "main"}, {"receipts", "push", "origin", "main"}} {
		s := newSubject(t)
		origin := s.gated()
		origin.Write(notes.Ref+".lock", "")
		s.pass()
		if said := s.Git(push...); !strings.Contains(said, filepath.Base(notes.Ref)+".lock") || origin.Git("rev-parse", "main") != s.Git("rev-parse", "main") {
			t.Errorf("%q said:\n%s", push, said)
		}
		gittest.Must(t, os.Remove(origin.Path(notes.Ref+".lock")))
		s.commitAndPass("second")
		s.Git(push...)
		s.intact(origin)
	}
}
