package ledger

import (
	"bytes"
	"os"
	"time"

	"github.com/tidwall/gjson"
)

// Report identifies one hook's report of an event. It ties an outcome to its
// call, and tells a repeated call from a call that is reported twice.
type Report struct {
	// Key is the same for a call and its outcome. Without one, a report is
	// never taken for a repeat.
	Key string
	// Stamp tells apart calls that share a Key, for agents that give their
	// calls a time but no ID.
	Stamp string
	// Via names the hook entry, where an agent runs several for one event.
	Via string
}

// repeatWindow bounds the time between two entries' reports of one event.
const repeatWindow = 10 * time.Second

func (r Report) repeats(earlier Report, age time.Duration) bool {
	return age < repeatWindow && (r.Stamp == earlier.Stamp || r.Via != earlier.Via)
}

// recentSize is how much of a file's end is searched for an earlier report.
const recentSize = 48 << 10

func readRecent(f *os.File, size int64) ([]byte, error) {
	recent := make([]byte, min(size, recentSize))
	_, err := f.ReadAt(recent, size-int64(len(recent)))
	return recent, err
}

// hasAfter reports whether a recent line with the key was written after t. It
// takes no lock, since its caller holds the other chain's.
func (c chain) hasAfter(key string, t time.Time) bool {
	f, size, err := openSized(c.path)
	if err != nil {
		return false
	}
	defer f.Close()
	recent, err := readRecent(f, size)
	return err == nil && gjson.GetBytes(lastWithKey(recent, key), "ms").Int() > t.UnixMilli()
}

// lastWithKey returns the last of the lines that carries the key, or nil.
func lastWithKey(lines []byte, key string) []byte {
	if key == "" {
		return nil
	}
	at := bytes.LastIndex(lines, object{}.text("call", key))
	if at < 0 {
		return nil
	}
	line, _, _ := bytes.Cut(lines[bytes.LastIndexByte(lines[:at], '\n')+1:], []byte("\n"))
	return line
}
