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

	"git-receipts/internal/files"
	"git-receipts/internal/git"
)

const (
	probeRef = "refs/tags/receipts-doctor-probe"

	// The project's other hooks may be a whole test suite. Once the gate has
	// fired they get only long enough to show whether they fire it again.
	probePatience = 60 * time.Second
	probeGrace    = 2 * time.Second
)

// trial is what a trial push showed of the gate.
type trial struct {
	called  bool  // a hook ran it
	fired   int   // the times that it was told which refs were being pushed
	ignored bool  // the push went ahead although it refused
	err     error // why the push failed before it reached the gate
}

// probe makes a real push, as a dry run into the repository itself, during
// which the gate only records its input and refuses.
func probe(ctx context.Context, repo *git.Repo) (trial, error) {
	scratch, err := os.MkdirTemp("", "receipts-probe-")
	if err != nil {
		return trial{}, err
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
	proof := trial{called: files.Exists(record), fired: strings.Count(read(record), " "+probeRef+" "), ignored: err == nil}
	if !proof.called && !errors.Is(err, context.Canceled) {
		proof.err = err
	}
	return proof, ctx.Err()
}

func stopAfterFiring(ctx context.Context, stop func(), record string) {
	for ctx.Err() == nil && !files.Exists(record) {
		time.Sleep(50 * time.Millisecond)
	}
	time.AfterFunc(probeGrace, stop)
}
