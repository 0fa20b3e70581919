package checks

import (
	"testing"
	"time"

	"git-receipts/notes"
)

// stallingReader is a pager that the user leaves open for a while.
type stallingReader struct{ size int }

func (s *stallingReader) Write(data []byte) (int, error) {
	if s.size == 0 {
		time.Sleep(grace + time.Second)
	}
	s.size += len(data)
	return len(data), nil
}

func TestSlowReaderLosesNoOutput(t *testing.T) {
	t.Parallel()
	var reader stallingReader
	end := execute(t.Context(), "head -c 50000 /dev/zero", t.TempDir(), 0, &reader)
	if end.outcome() != notes.Passed || reader.size != 50000 {
		t.Errorf("%s, with %d bytes", end, reader.size)
	}
}

func TestBackgroundChildDoesNotTimeOutAFinishedCheck(t *testing.T) {
	t.Parallel()
	if end := execute(t.Context(), "sleep 5 &", t.TempDir(), grace, &stallingReader{size: 1}); end.outcome() != notes.Passed {
		t.Error(end)
	}
}
