package ledger

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// append adds the line that compose returns, if it returns one. compose runs
// under the lock and is shown the most recent lines. The cost does not depend
// on the size of the chain.
//
// The line is written first and the head second, so a writer killed between the
// two leaves the head one line behind, which the next writer makes up.
func (c chain) append(compose func(recent []byte, now time.Time) []byte) (bool, error) {
	if c.path == os.DevNull {
		return true, nil
	}
	if err := c.prepare(); err != nil {
		return false, err
	}
	headFile, err := c.lock(os.O_RDWR|os.O_CREATE, syscall.LOCK_EX)
	if err != nil {
		return false, err
	}
	defer headFile.Close()
	w := writer{chain: c}
	defer w.close()
	if err := w.open(); err != nil {
		return false, err
	}
	line := compose(w.recent, time.Now())
	if line == nil {
		return false, nil
	}
	next, err := w.write(line, readHead(headFile))
	if err != nil {
		return false, err
	}
	if next.seq == 1 {
		c.register.add(next.chain)
	}
	return true, writeHead(headFile, next)
}

func (c chain) prepare() error {
	if c.path == "" {
		return errors.New("the ledger has no place: set HOME or RECEIPTS_LEDGER")
	}
	if err := checkRegular(c.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.MkdirAll(filepath.Dir(c.path), 0o700)
}

// writer is the live file of a locked chain.
type writer struct {
	chain
	file   *os.File
	size   int64
	recent []byte // the file's end
}

func (w *writer) open() (err error) {
	if w.file, err = os.OpenFile(w.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, private); err != nil {
		return err
	}
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	if info.Mode().Perm() != private {
		_ = w.file.Chmod(private) // only the owner may; others can still append
	}
	w.size = info.Size()
	w.recent, err = readRecent(w.file, w.size)
	return err
}

func (w *writer) close() { w.file.Close() }

// write seals the line and adds it whole, or not at all.
func (w *writer) write(line object, head link) (link, error) {
	torn, err := w.mendEnd()
	if err != nil {
		return link{}, err
	}
	prev := predecessor(lastLink(w.recent), head, len(torn) > 0)
	if w.size >= w.rotateAt {
		if err := w.rotate(); err != nil {
			return link{}, err
		}
	}
	if w.size == 0 {
		n, err := w.newestArchive()
		if err != nil {
			return link{}, err
		}
		if n > 0 {
			line = line.text("follows", filepath.Base(w.archivePath(n)))
		}
	}
	data, next := prev.seal(line.text("torn", cut(string(torn), maxPath)))
	if _, err := w.file.Write(data); err != nil {
		return link{}, errors.Join(err, w.file.Truncate(w.size))
	}
	return next, nil
}

// mendEnd makes the file end with a whole line. A line that a crash left
// unfinished would stop jq, so it is taken out, and returned for the next line
// to quote. Anything else that lacks its newline is given one.
func (w *writer) mendEnd() (torn []byte, err error) {
	whole := bytes.LastIndexByte(w.recent, '\n') + 1
	rest := w.recent[whole:]
	switch {
	case len(rest) == 0:
		return nil, nil
	case len(rest) < recentSize && unfinished(rest):
		w.size -= int64(len(rest))
		w.recent = w.recent[:whole]
		return rest, w.file.Truncate(w.size)
	}
	w.size++
	_, err = w.file.WriteString("\n")
	return nil, err
}

// unfinished reports whether text is the start of a line, perhaps followed by
// the zeros that a file system leaves after a power cut.
func unfinished(text []byte) bool {
	text = bytes.TrimRight(text, "\x00")
	return len(text) == 0 || text[0] == '{' && !gjson.ValidBytes(text)
}

// predecessor picks the link that a new line follows. A head that is ahead of
// the file means lines were lost, and following the head keeps that visible. The
// exception is a torn line: the new line takes its place.
func predecessor(last, head link, torn bool) link {
	switch {
	case torn && head.seq == last.seq+1:
		return last
	case last.seq == 0, last.chain == head.chain && last.seq <= head.seq:
		return head
	}
	return last
}

// rotate sets the live file aside as the newest archive and opens a new one.
func (w *writer) rotate() error {
	n, err := w.newestArchive()
	if err != nil {
		return err
	}
	if err := os.Rename(w.path, w.archivePath(n+1)); err != nil {
		return err
	}
	w.close()
	return w.open()
}
