package notes

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"git-receipts/internal/files"
	"git-receipts/internal/git"
	"git-receipts/internal/gittest"
	"git-receipts/internal/hint"
)

func TestAppendFilesARecordOnceUnderEachKey(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		c.holds()
		first, second := c.add(Passed, c.key("tree"), c.key("paths")), c.add(Failed, c.key("tree"))
		before := c.view()
		gittest.Must(t, c.Append(first, second))
		if c.view().commit != before.commit {
			t.Error("filing the same records again made a commit")
		}
		third := c.add(Changed, c.key("other"))
		c.holds(first, second, third)
		if found, err := before.Find(third.Short()); len(found) > 0 || err != nil {
			t.Errorf("an earlier view changed: %v", err)
		}
		if found, err := c.view().Find(first.Short()); len(found) != 1 || found[0].Line() != first.Line() {
			t.Errorf("Find gives %v, %v", found, err)
		}
		c.Git("fsck", "--strict")
	})
}

func TestAppendRefusesWhatCouldNotBeReadBack(t *testing.T) {
	t.Parallel()
	c := newClone(t, byDefault)
	unsealed := &Receipt{Outcome: Unknown, Tree: c.key(1), Keys: []string{c.key(1)}}
	for _, r := range []*Receipt{unsealed, record(Revoked, c.key(1)), record(Passed, c.key(1), "abcd"), record(Passed, keyIn(git.SHA256, 1))} {
		if err := c.Append(r); !errors.Is(err, ErrForeign) {
			t.Errorf("%+v: %v", r, err)
		}
	}
}

func TestLinesThatDoNotCountAreReportedAndKept(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		key, good := c.key(1), record(Passed, c.key(1))
		strange := map[error]string{
			ErrForeign:  "Reviewed-by: someone",
			ErrNewer:    `{"v":2,"id":7}`,
			ErrEdited:   strings.Replace(good.Line(), `"test"`, `"lint"`, 1),
			ErrMisfiled: record(Passed, c.key(2)).Line(),
		}
		content := "\r\n" + good.Line() + "\r\n"
		for _, line := range strange {
			content += "\n" + line
		}
		c.lay(Ref, map[string]string{key: content})
		kept := c.add(Failed, key)
		removed, err := c.Keep(func(records []*Receipt) []*Receipt {
			return slices.DeleteFunc(slices.Clone(records), func(r *Receipt) bool { return r.Outcome == Passed })
		})
		if c.holds(kept); removed != 1 || err != nil {
			t.Errorf("removed %d: %v", removed, err)
		}
		for reason := range strange {
			if unread := c.note(key).Unread; len(unread) != len(strange) || !errors.Is(errors.Join(unread...), reason) {
				t.Errorf("no line %v among %v", reason, unread)
			}
		}
	})
}

const writerVariable = "NOTES_TEST_WRITER"

// writeAsProcess appends 20 records, half of them to one note, and prints their lines.
func writeAsProcess(name string) int {
	store, err := backend(name).open(".")
	for i := 0; i < 20 && err == nil; i++ {
		r := record(Passed, keyIn(store.repo.Format, i%2*(i+100*os.Getpid())))
		err = store.Append(r)
		fmt.Println(r.Line())
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

// writeAtOnce starts processes that write as writeAsProcess does, and returns their records.
func (c *clone) writeAtOnce(processes int) (records []*Receipt) {
	outputs := make(chan []byte)
	for range processes {
		go func() {
			cmd := exec.Command(os.Args[0])
			cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), writerVariable+"="+string(c.backend))
			out, _ := cmd.CombinedOutput() // a failure prints a line that is no record
			outputs <- out
		}()
	}
	for range processes {
		for line := range strings.Lines(string(<-outputs)) {
			r, err := Parse(strings.TrimSpace(line))
			if err != nil {
				c.t.Fatalf("a writer said: %s", line)
			}
			records = append(records, r)
		}
	}
	if len(records) != 20*processes {
		c.t.Fatalf("%d records were written", len(records))
	}
	return records
}

func TestSixteenProcessesLoseNoReceipt(t *testing.T) {
	eachStore(t, func(_ *testing.T, c *clone) {
		c.holds(c.writeAtOnce(16)...)
		c.Git("fsck", "--strict")
	})
}

func TestTheSwapAloneKeepsEveryReceipt(t *testing.T) {
	eachStore(t, func(_ *testing.T, c *clone) {
		c.Write(".git/receipts", "a file, so that the writers' queue cannot be made in it")
		c.holds(c.writeAtOnce(3)...)
	})
}

func TestPrunedNotesStillCount(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		c.Git("config", "core.logAllRefUpdates", "false")
		first := c.add(Failed, c.key(1))
		c.Git("notes", "--ref", "receipts", "prune")
		c.holds(first)
		second := c.add(Passed, c.key(2))
		if listed := c.Git("notes", "--ref", "receipts", "list"); !strings.Contains(listed, first.Tree) {
			t.Errorf("the next write did not put the note back:\n%s", listed)
		}

		// Prune moves the ref without looking, over a write that it has not seen.
		c.Git("notes", "--ref", "receipts", "prune")
		pruned := c.Git("rev-parse", Ref)
		third := c.add(Passed, c.key(3))
		c.Git("update-ref", Ref, pruned)
		c.holds(first, second, third)
		fourth := c.add(Passed, c.key(4))
		c.Git("reflog", "expire", "--expire=now", "--all")
		c.holds(first, second, third, fourth)
	})
}

func TestACommitThatOnlyClaimsToPruneHidesNothing(t *testing.T) {
	t.Parallel()
	c := newClone(t, byDefault)
	pass, failure := c.add(Passed, c.key(1)), c.add(Failed, c.key(1))
	c.Git("update-ref", Ref, c.Git("commit-tree", "-m", "Notes removed by 'git notes prune'", "-p", Ref+"~", "-p", Ref, Ref+"^{tree}"))
	c.holds(pass, failure)
}

func TestALockIsAwaitedAndAStaleOneRemoved(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		const lock = ".git/" + Ref + ".lock"
		var records []*Receipt
		for range 2 { // before the ref exists, and after
			c.Write(lock, "")
			gittest.Must(t, os.Chtimes(c.Path(lock), time.Time{}, time.Now().Add(-time.Minute)))
			records = append(records, c.add(Passed, c.key(1)))
		}
		c.Write(lock, "")
		released := make(chan error)
		time.AfterFunc(300*time.Millisecond, func() { released <- os.Remove(c.Path(lock)) })
		c.holds(append(records, c.add(Passed, c.key(1)))...)
		if err := <-released; err != nil {
			t.Errorf("a live lock was taken away: %v", err)
		}
	})
}

func TestADamagedRefIsAnErrorAndIsLeftAlone(t *testing.T) {
	eachBackend(t, func(t *testing.T, c *clone) {
		c.Write("file", "not a commit")
		blob := c.Git("hash-object", "-w", "file")
		c.Git("update-ref", Ref, blob)
		if err := c.Append(record(Passed, c.key(1))); err == nil || !strings.Contains(err.Error(), "damaged") || c.Git("rev-parse", Ref) != blob {
			t.Error(err)
		}
	})
}

// unreading is a store that fails if it is made to read an oversized note.
type unreading struct{ git.Objects }

func (u unreading) Read(id string, limit int64) (git.Object, error) {
	object, err := u.Objects.Read(id, limit)
	if len(object.Data) > MaxNoteSize {
		return git.Object{}, errors.New("an oversized note was read whole")
	}
	return object, err
}

func TestAnOversizedNoteIsRefusedUnreadAndHoldsBackNoOther(t *testing.T) {
	eachStore(t, func(t *testing.T, c *clone) {
		objects := unreading{c.objects()}
		c.objects = func() git.Objects { return objects }
		server, remote := c.origin()
		key, other := c.key("large"), c.key("other")
		ours := c.add(Passed, key)
		before := c.view().commit
		server.lay(Ref, map[string]string{key: strings.Repeat("x", MaxNoteSize+1)})
		theirs := server.add(Passed, other)

		fetched, err := c.Fetch(t.Context(), remote)
		gittest.Must(t, err)
		if _, err := fetched.Note(key); !errors.Is(err, files.ErrTooLarge) || !strings.Contains(fmt.Sprint(hint.Of(err)), key) {
			t.Errorf("reading it: %v", err)
		}
		if err := server.Append(record(Passed, key)); !errors.Is(err, files.ErrTooLarge) {
			t.Errorf("adding to it: %v", err)
		}
		if dropped, err := c.Dropped(before, fetched.commit); !slices.Equal(dropped, []string{key}) {
			t.Errorf("burying records in it drops %q: %v", dropped, err)
		}
		gittest.Must(t, c.Merge(fetched))
		later := c.add(Failed, other)
		c.holds(ours, theirs, later)
		c.publish(remote, 1, key)
		server.holds(theirs, later)
		if removed, err := server.Keep(func([]*Receipt) []*Receipt { return nil }); removed != 2 {
			t.Errorf("clearing around it removed %d: %v", removed, err)
		}
	})
}

func TestANoteNeverGrowsPastWhatCanBeRead(t *testing.T) {
	t.Parallel()
	c := newClone(t, byDefault)
	first := record(Passed, c.key(1))
	c.lay(Ref, map[string]string{first.Tree: first.Line() + "\n" + strings.Repeat("x", MaxNoteSize-len(first.Line())-100)})
	if err := c.Append(record(Failed, first.Tree)); !errors.Is(err, files.ErrTooLarge) {
		t.Error(err)
	}
	c.holds(first)
}
