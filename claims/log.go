package claims

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-receipts/internal/files"
	"git-receipts/internal/text"
)

const (
	logVersion = 1
	// rotateAt is the size at which the log replaces its one predecessor.
	rotateAt = 16 << 20
	// repeatWindow is how much of the log's end is searched for a repeat.
	repeatWindow = 1 << 20
)

// Log is the local record of the stop hook's results, one JSON line each. Only
// its owner can read it.
type Log struct {
	Path string
}

// DefaultLog returns the user's log, which may not exist yet.
func DefaultLog() Log { return Log{filepath.Join(files.DataDir(), "claims.jsonl")} }

// Entry is one line of the log.
type Entry struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Session string    `json:"session"`
	Dir     string    `json:"cwd"`
	Claim
	Verdict  Verdict `json:"verdict"`
	Evidence string  `json:"evidence"`
	Sentence string  `json:"claim"`
}

// newEntry gives the same ID to the same result in the same session, however
// the agent words it the second time and whichever hook reports it.
func newEntry(stop Stop, r Result, now time.Time) Entry {
	const maxField = 1024
	scope := stop.Session
	if scope == "" {
		scope = stop.Dir + now.Format(time.DateOnly)
	}
	id := sha256.Sum256(fmt.Appendf(nil, "%q", []string{scope, string(r.Kind), r.Target, string(r.Verdict), r.Evidence}))
	return Entry{
		Version: logVersion, ID: hex.EncodeToString(id[:12]), Time: now.UTC().Truncate(time.Second),
		Agent: stop.Agent, Session: text.Clip(stop.Session, maxField), Dir: text.Clip(stop.Dir, maxField),
		Claim: Claim{r.Kind, text.Clip(r.Target, maxField)}, Verdict: r.Verdict, Evidence: r.Evidence, Sentence: r.Sentence,
	}
}

func (l Log) previous() string { return l.Path + ".1" }

// add appends the results that are not there yet.
func (l Log) add(stop Stop, results []Result, now time.Time) error {
	unlock, err := files.Lock(l.Path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	f, err := os.OpenFile(l.Path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	recent := make([]byte, min(size, repeatWindow))
	if _, err := f.ReadAt(recent, size-int64(len(recent))); err != nil {
		return err
	}

	var added bytes.Buffer
	if whole := bytes.LastIndexByte(recent, '\n') + 1; whole < len(recent) {
		recent = recent[:whole] // a crash tore the last line
		added.WriteByte('\n')
	}
	for _, r := range results {
		entry := newEntry(stop, r, now)
		if id := []byte(entry.ID); !bytes.Contains(recent, id) && !bytes.Contains(added.Bytes(), id) {
			if err := json.NewEncoder(&added).Encode(entry); err != nil {
				return err
			}
		}
	}
	if _, err := f.Write(added.Bytes()); err != nil || size < rotateAt {
		return err
	}
	return os.Rename(l.Path, l.previous())
}

// read passes each entry to visit, oldest first, and counts the lines that are
// damaged or of a later version.
func (l Log) read(visit func(Entry)) (unreadable int, err error) {
	for _, path := range []string{l.previous(), l.Path} {
		n, err := readEntries(path, visit)
		if unreadable += n; err != nil && !errors.Is(err, fs.ErrNotExist) {
			return unreadable, fmt.Errorf("read the claims log: %w", err)
		}
	}
	return unreadable, nil
}

func readEntries(path string, visit func(Entry)) (unreadable int, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	scanner := bufio.NewScanner(f)
	scanner.Buffer(nil, rotateAt)
	for scanner.Scan() {
		var entry Entry
		switch line := bytes.TrimSpace(text.TrimBOM(scanner.Bytes())); {
		case len(line) == 0:
		case json.Unmarshal(line, &entry) != nil || entry.Version != logVersion:
			unreadable++
		default:
			visit(entry)
		}
	}
	return unreadable, scanner.Err()
}
