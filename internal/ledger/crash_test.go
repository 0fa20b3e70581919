package ledger

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"git-receipts/internal/gittest"
)

// TestMain turns the test binary into a writer when a test starts it as one.
func TestMain(m *testing.M) {
	var name string
	var calls int
	var room uint64
	if _, err := fmt.Sscan(os.Getenv("LEDGER_TEST_WRITER"), &name, &calls, &room); err != nil {
		gittest.Main(m)
	}
	l := Default()
	if room == 0 {
		l.rotateAt = 64 << 10
	} else {
		signal.Ignore(syscall.SIGXFSZ)
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room}) // the test notices if this fails
	}
	for i := range calls {
		target := fmt.Sprint(name, "-", i)
		if _, err := l.Append(Call{Type: "shell", Target: target}); err == nil {
			fmt.Println(target)
		}
	}
}

// writerProcess appends calls, to a file of at most room bytes unless that is
// 0, and prints the target of each call that the ledger acknowledged.
func writerProcess(l *Ledger, name, calls, room int) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "RECEIPTS_LEDGER="+l.Path, fmt.Sprint("LEDGER_TEST_WRITER=", name, " ", calls, " ", room))
	return cmd
}

func TestSixteenWritersLoseNothing(t *testing.T) {
	t.Parallel()
	l := scratch(t)
	var writers []*exec.Cmd
	for name := range 16 {
		cmd := writerProcess(l, name, 50, 0)
		check(t, cmd.Start())
		writers = append(writers, cmd)
	}
	for _, cmd := range writers {
		sound(t, l) // while the others still write and rotate
		check(t, cmd.Wait())
	}
	if audit := sound(t, l); audit.Lines != 16*50 {
		t.Errorf("%+v", audit)
	}
}

func TestKilledWritersLoseNothingAcknowledged(t *testing.T) {
	t.Parallel()
	l, random := scratch(t), rand.New(rand.NewPCG(1, 2))
	var acknowledged []string
	for name := range 250 {
		cmd := writerProcess(l, name, 1000, 0)
		pipe, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		out := bufio.NewReader(pipe)
		_, err = out.Peek(1) // it is writing
		check(t, err)
		time.Sleep(time.Duration(random.IntN(500)) * time.Microsecond)
		check(t, cmd.Process.Kill())
		printed, err := io.ReadAll(out)
		check(t, err)
		_ = cmd.Wait() // killed
		acknowledged = append(acknowledged, strings.Fields(string(printed))...)
	}
	sound(t, fill(t, l, 1))
	listed := slices.Sorted(slices.Values(targets(t, l, Filter{})))
	for _, target := range acknowledged {
		if _, found := slices.BinarySearch(listed, target); !found {
			t.Errorf("%s is gone", target)
		}
	}
}

func TestAFullDiskLeavesWholeLines(t *testing.T) {
	t.Parallel()
	l := scratch(t)
	printed, err := writerProcess(l, 0, 20, 3000).Output()
	check(t, err)
	written := len(strings.Fields(string(printed)))
	if audit := sound(t, l); written == 0 || written == 20 || audit.Lines != written || len(audit.Notes) > 0 {
		t.Errorf("%d acknowledged; %+v", written, audit)
	}
	sound(t, fill(t, l, 1))
}

func TestTheNextCallMendsALineTornAnywhere(t *testing.T) {
	t.Parallel()
	l := fill(t, scratch(t), 2)
	headBefore := readLines(t, l.calls().headPath())
	lines := readLines(t, fill(t, l, 1).Path)
	headAfter := readLines(t, l.calls().headPath())
	for n := 1; n <= len(lines[2]); n++ {
		// A kill leaves the old head. A power cut may keep the new one.
		for _, head := range [][]string{headBefore, headAfter} {
			writeLines(t, l.Path, lines[0], lines[1], lines[2][:n])
			writeLines(t, l.calls().headPath(), head...)
			sound(t, fill(t, l, 1))
			for _, line := range readLines(t, l.Path) {
				if !json.Valid([]byte(line)) {
					t.Fatalf("torn at %d: %s", n, line)
				}
			}
		}
	}
}
