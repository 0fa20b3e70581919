package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"git-receipts/internal/git"
)

const (
	probeRef = "refs/tags/receipts-doctor-probe"

	// The project's other hooks may be a whole test suite. Once the gate has
	// fired they get only long enough to show whether they fire it again.
	probePatience = 60 * time.Second
	probeGrace    = 2 * time.Second
)

// Proof is what a trial push showed of the gate.
type Proof struct {
	Called  bool  // a hook ran it
	Fired   int   // the times that it was told which refs were being pushed
	Ignored bool  // the push went ahead although it refused
	Err     error // why the push failed before it reached the gate
}

// Probe makes a real push, as a dry run into the repository itself, during
// which the gate only records its input and refuses.
func Probe(ctx context.Context, repo *git.Repo) (Proof, error) {
	scratch, err := os.MkdirTemp("", "receipts-probe-")
	if err != nil {
		return Proof{}, err
	}
	defer os.RemoveAll(scratch)
	record := filepath.Join(scratch, "record")
	// Before the first commit there is the empty tree, which git knows without storing it.
	object := cmp.Or(repo.Head().ID, repo.Format.Hash(git.Object{Kind: git.KindTree}))

	pushing, stop := context.WithTimeout(ctx, probePatience)
	defer stop()
	go stopAfterFiring(pushing, stop, record)
	push := repo.Command(pushing, "push", "--dry-run", "--quiet", "--no-follow-tags", "--no-signed",
		"--recurse-submodules=no", ".", object+":"+probeRef).With("RECEIPTS_PROBE=" + record)
	push.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	push.Cancel = func() error { return syscall.Kill(-push.Process.Pid, syscall.SIGTERM) }
	_, err = push.Output()
	proof := Proof{Called: exists(record), Fired: strings.Count(read(record), " "+probeRef+" "), Ignored: err == nil}
	if !proof.Called && !errors.Is(err, context.Canceled) {
		proof.Err = err
	}
	return proof, ctx.Err()
}

func stopAfterFiring(ctx context.Context, stop func(), record string) {
	for ctx.Err() == nil && !exists(record) {
		time.Sleep(50 * time.Millisecond)
	}
	time.AfterFunc(probeGrace, stop)
}
