package notes

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"git-receipts/internal/gittest"
)

// publish checks that so many records go.
func (c *clone) publish(remote Remote, want int, keys ...string) {
	c.t.Helper()
	if sent, err := c.Publish(context.Background(), remote, keys); sent != want || err != nil {
		c.t.Fatalf("sent %d records, want %d: %v", sent, want, err)
	}
}

// onPush runs shell commands as each push to origin connects, before the remote
// answers. It returns a count of those connections.
func (c *clone) onPush(commands string) func() int {
	log := c.Path(".git/connections")
	c.Git("config", "remote.origin.receivepack", c.script(".git/transport", "echo >>"+log+"\n"+commands+"\nexec git receive-pack \"$@\""))
	return func() int {
		lines, _ := os.ReadFile(log) // absent before the first
		return len(lines)
	}
}

func TestOnlyTheResultsOfPushedContentLeave(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		server, remote := c.origin()
		connections := c.onPush("")
		pushed := c.key("pushed")
		c.lay(Ref, map[string]string{pushed: "a private remark", "README": "a private file"})
		pass, failure := c.add(Passed, pushed), c.add(Failed, pushed)
		c.add(Changed, pushed)
		c.add(Unknown, pushed)
		c.add(Passed, c.key("not pushed"))
		c.publish(remote, 2, pushed)
		server.holds(pass, failure)
		if objects := server.Git("cat-file", "--batch-all-objects", "--batch"); strings.Contains(objects, "private") || strings.Contains(objects, "parent ") {
			t.Errorf("the remote received:\n%q", objects)
		}

		withdrawn := revocation(pass)
		gittest.Must(t, c.Append(withdrawn))
		c.publish(remote, 1) // the remote has its key
		server.holds(pass, failure, withdrawn)
		if c.publish(remote, 0, pushed); connections() != 2 {
			t.Errorf("%d connections for two parcels", connections())
		}
	})
}

func TestAPassNeverArrivesWithoutTheFailureThatOverrulesIt(t *testing.T) {
	t.Parallel()
	c := newClone(t, byDefault)
	server, remote := c.origin()
	pass, failure := c.add(Passed, c.key("pushed"), c.key("paths")), c.add(Failed, c.key("later"), c.key("paths"))
	c.publish(remote, 2, pass.Tree)
	server.holds(pass, failure)
	c.publish(remote, 0, pass.Tree)
}

func TestEightClonesPublishAtOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, c *clone) {
		server, remote := c.origin()
		var records []*Receipt
		var pushes sync.WaitGroup
		start := make(chan struct{})
		for i := range 8 {
			peer := c.peer(remote)
			records = append(records, peer.add(Passed, c.key("shared")), peer.add(Failed, c.key(i)))
			pushes.Go(func() {
				<-start
				if sent, err := peer.Publish(t.Context(), remote, []string{c.key("shared"), c.key(i)}); sent != 2 {
					t.Errorf("clone %d sent %d: %v", i, sent, err)
				}
			})
		}
		close(start)
		pushes.Wait()
		server.holds(records...)
		server.Git("fsck", "--strict")
	})
}

func TestTheRemoteMovesBetweenEachFetchAndPush(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		server, remote := c.origin()
		var records []*Receipt
		for i := range 5 {
			records = append(records, server.add(Passed, c.key(i%2)))
			server.Git("update-ref", "refs/waiting/"+string(rune('1'+i)), Ref)
		}
		server.Git("update-ref", "-d", Ref)
		connections := c.onPush(`git -C "$1" update-ref ` + Ref + ` refs/waiting/$(($(wc -l <` + c.Path(".git/connections") + `))) 2>/dev/null`)
		records = append(records, c.add(Failed, c.key(0)))
		c.publish(remote, 1, c.key(0))
		server.holds(records...)
		if c.holds(records...); connections() != 6 {
			t.Errorf("%d pushes, want five lost races and a win", connections())
		}
	})
}

func TestWhatARemoteDoesNotTakeIsNotRetriedAndGoesNextTime(t *testing.T) {
	t.Parallel()
	for reason, fault := range map[string]string{
		"Permission denied": `echo "Permission denied (publickey)." >&2; exit 255`,
		"declined":          `exec git -c core.hooksPath="$1/refusing" receive-pack "$@"`,
		"hidden ref":        `exec git -c receive.hideRefs=refs/notes receive-pack "$@"`,
	} {
		c := newClone(t, byDefault)
		server, remote := c.origin()
		server.script("refusing/pre-receive", "exit 1")
		connections, records := c.onPush(fault), []*Receipt{c.add(Passed, c.key(1)), c.add(Passed, c.key(2))}
		for i, r := range records {
			_, err := c.Publish(t.Context(), remote, r.Keys)
			if err == nil || !strings.Contains(err.Error(), reason) || !strings.Contains(err.Error(), r.Short()) || connections() != i+1 {
				t.Errorf("%s: after %d connections: %v", reason, connections(), err)
			}
		}
		c.onPush("")
		c.publish(remote, 2)
		server.holds(records...)
		if keys, debts := c.owed(remote); len(debts) > 0 {
			t.Errorf("%s: still owes %q", reason, keys)
		}
	}
}

func TestAServerThatDemandsAnAddressAndASubjectTakesOurCommits(t *testing.T) {
	t.Parallel()
	c := newClone(t, byDefault)
	server, remote := c.origin()
	server.script("hooks/pre-receive", `read old new ref
git log --format='%ae %ce %s' "$new" --not --all | grep -Ev '^([a-z]+@corp\.example\.com ){2}[A-Z].{9}' && exit 1
exit 0`)
	pass := c.add(Passed, c.key(1)) // under a private address
	if _, err := c.Publish(t.Context(), remote, pass.Keys); err == nil {
		t.Fatal("the hook took a private address")
	}
	c.Git("config", "user.email", "dev@corp.example.com")
	attach(t, byDefault, c.Repo).publish(remote, 1)
	server.holds(pass)
}

func TestPullMergesAndFetchDoesNot(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		server, remote := c.origin()
		c.Git("config", "--add", "remote.origin.fetch", "+refs/notes/*:refs/notes/*") // would overwrite ours
		ours := c.add(Passed, c.key(1))
		if grown, err := c.Pull(t.Context(), remote); grown != 0 || err != nil {
			t.Errorf("from a remote with no notes: %d, %v", grown, err)
		}
		theirs := []*Receipt{server.add(Failed, c.key(1)), server.add(Passed, c.key(2))}
		view, err := c.Fetch(t.Context(), remote)
		gittest.Must(t, err)
		if found, err := view.Find(""); len(found) != 2 {
			t.Errorf("fetched %d: %v", len(found), err)
		}
		c.holds(ours)
		for _, want := range []int{2, 0} {
			if grown, err := c.Pull(t.Context(), remote); grown != want || err != nil {
				t.Errorf("%d notes grew, want %d: %v", grown, want, err)
			}
		}
		c.holds(append(theirs, ours)...)
	})
}

func TestARemoteThatLostItsNotesGetsThemAgain(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		server, remote := c.origin()
		pass := c.add(Passed, c.key(1))
		c.Write(".git/packed-refs.lock", "")
		for range 2 {
			c.publish(remote, 1, pass.Tree)
			server.holds(pass)
			server.Git("update-ref", "-d", Ref)
			for range 2 {
				if view, err := c.Fetch(t.Context(), remote); err != nil || !view.Empty() {
					t.Fatal(err)
				}
			}
		}
		c.Git("fsck", "--strict")
		theirs := server.add(Failed, c.key(2))
		_, err := c.Pull(t.Context(), remote)
		gittest.Must(t, err)
		c.holds(pass, theirs)
	})
}

func TestReceiptsAtABareAddressAreNeverMerged(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"", "alias:fork"} {
		c := newClone(t, byDefault)
		fork, remote := c.origin()
		theirs, ours := fork.add(Passed, c.key(1)), c.add(Passed, c.key(2))
		c.publish(Remote{name, remote.URL}, 1, ours.Tree)
		fork.holds(theirs, ours)
		c.holds(ours)
	}
}

func TestAnAddressIsRewrittenOnlyOnce(t *testing.T) {
	t.Parallel()
	c, base := newClone(t, byDefault), gittest.TempDir(t)
	c.Git("init", "-q", "--bare", base+"/mirror/a=b.git")
	c.Git("remote", "add", "origin", base+"/a=b.git")
	c.Git("config", "url."+base+"/mirror/.insteadOf", base+"/")
	c.Git("config", "url."+base+"/elsewhere/.pushInsteadOf", base+"/mirror/")
	remotes, err := c.Remotes("origin", true)
	gittest.Must(t, err)
	c.publish(remotes[0], 1, c.add(Passed, c.key(1)).Tree)
	if view, err := c.Fetch(t.Context(), remotes[0]); err != nil || view.Empty() {
		t.Error(err)
	}
}

func TestShallowAndPartialClonesReadNotesOffline(t *testing.T) {
	t.Parallel()
	server := newClone(t, byDefault)
	server.Git("config", "uploadpack.allowFilter", "true")
	server.Commit("first")
	theirs := []*Receipt{server.add(Passed, server.key(1)), server.add(Passed, server.key(2))}
	for _, option := range []string{"--depth=1", "--filter=blob:none", "--filter=tree:0"} {
		c := attach(t, byDefault, server.Clone(option))
		remotes, err := c.Remotes("origin", false)
		gittest.Must(t, err)
		_, err = c.Pull(t.Context(), remotes[0])
		gittest.Must(t, err)
		c.Git("config", "protocol.file.allow", "never")
		c = attach(t, byDefault, c.Repo)
		c.holds(append(theirs, c.add(Failed, c.key(1)))...)
	}
}
