package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"git-receipts/internal/gittest"
	"git-receipts/notes"
)

const namespaceVariable = "FAULT_TEST_IN_NAMESPACE"

// mayMount reports whether this process has a mount namespace of its own. If
// not, it runs the test again in one, or skips it where there are none.
func mayMount(t *testing.T) bool {
	t.Helper()
	if os.Getenv(namespaceVariable) != "" {
		return true
	}
	unshare := []string{"--map-root-user", "--mount"}
	if out, err := exec.Command("unshare", append(unshare, "mount", "-t", "tmpfs", "tmpfs", t.TempDir())...).CombinedOutput(); err != nil {
		t.Skipf("no private mount namespace: %v: %s", err, out)
	}
	cmd := exec.Command("unshare", append(unshare, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), namespaceVariable+"=1")
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fail()
	}
	return false
}

func (s *subject) system(program string, args ...string) {
	s.t.Helper()
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s %q: %v: %s", program, args, err, out)
	}
}

// strain runs a command that may lack room, and reports whether it worked.
func (s *subject) strain(cmd *exec.Cmd, causes ...string) bool {
	s.t.Helper()
	code, report, stderr := attempt(cmd)
	if code == exitYes {
		s.acknowledged = append(s.acknowledged, receiptIn(report).ID)
	} else if s.oneError(stderr, causes...); code != exitUnsure || report != "" {
		s.t.Errorf("exit code %d, with the report %s", code, report)
	}
	return code == exitYes
}

func TestAFullDiskLosesNoReceipt(t *testing.T) {
	t.Parallel()
	if !mayMount(t) {
		return
	}
	onEachStore(t, func(t *testing.T, s *subject) {
		disk := gittest.TempDir(t)
		s.system("mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk)
		defer s.system("umount", "--lazy", disk)
		s.system("cp", "-R", s.Dir+"/.", disk)
		s.Dir = disk
		// With one more free page each time, the disk fills at each write in turn.
		pages := 0
		for worked := false; !worked && pages < 30; pages++ {
			filler := s.Path(".git/filler")
			_ = os.WriteFile(filler, make([]byte, 3<<20), 0o600) // until there is no room
			info, err := os.Stat(filler)
			gittest.Must(t, err)
			gittest.Must(t, os.Truncate(filler, info.Size()-int64(pages*os.Getpagesize())))
			worked = s.strain(s.command("run", "--force", "--json"), "no space left", "the disk has room")
			gittest.Must(t, os.Remove(filler))
			s.survived()
		}
		if t.Logf("the disk filled at %d points", pages-1); pages < 5 || pages == 30 {
			t.Error("that cannot be one for each write")
		}
	})
}

func TestAFileSizeLimitLosesNoReceipt(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, s *subject) {
		refused := 0
		for range 8 { // the note and the ref's log grow past the limit
			cmd := exec.Command("sh", "-c", "trap '' XFSZ; ulimit -f 1; exec git-receipts run --force --json")
			if cmd.Dir = s.Dir; !s.strain(cmd, "file too large", "could not be stored") {
				refused++
			}
			backdate(s.Path(".git/" + notes.Ref + ".lock")) // the limit kills git
		}
		if s.survived(); refused == 0 {
			t.Error("the limit was never reached")
		}
	})
}

func TestAReadOnlyGitFolder(t *testing.T) {
	t.Parallel()
	if os.Getuid() == 0 && !mayMount(t) { // permissions do not bind root
		return
	}
	s := newSubject(t)
	s.env = []string{"TMPDIR=" + gittest.TempDir(t)}
	earlier, gitDir := s.pass(), s.Path(".git")
	release := func() { s.system("chmod", "-R", "u+w", gitDir) }
	if s.system("chmod", "-R", "a-w", gitDir); os.Getuid() == 0 {
		s.system("mount", "--bind", "-o", "ro", gitDir, gitDir)
		release = func() { s.system("umount", "--lazy", gitDir) }
	}

	s.expect(exitYes, "verify")
	s.Write("file", "an edit")
	for _, args := range [][]string{{"run"}, {"revoke", earlier.ID}, {"clear"}} {
		_, stderr := s.expect(exitUnsure, args...)
		s.oneError(stderr, "read-only file system", "permission")
	}
	s.env = append(s.env, "CODEX_SESSION_ID=a-session")
	waiting := s.pass()
	if report, _ := s.expect(exitYes, "run", "--json"); receiptIn(report).ID != waiting.ID {
		t.Errorf("the waiting receipt was not reused: %s", report)
	}
	origin := gittest.New(t, "--bare")
	s.expect(exitYes, "push", origin.Dir, "main")
	origin.Git("notes", "--ref", "receipts", "show", earlier.Tree)

	release()
	s.env = s.env[:1]
	s.expect(exitYes, "status")
	s.intact(s.Repo)
	if note := s.Git("notes", "--ref", "receipts", "show", waiting.Tree); !strings.Contains(note, `"session":"a-session"`) {
		t.Errorf("filed as %s", note)
	}
}
