package checks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"slices"

	"git-receipts/notes"
)

// A log keeps this much of the start and of the end of a check's output.
const (
	logHead = 64 << 10
	logTail = 192 << 10
)

// capture digests a check's output, keeps a bounded log of it, and shows it.
type capture struct {
	shown      io.Writer
	sum        hash.Hash
	size       int64
	head, tail []byte
}

func newCapture(shown io.Writer) *capture { return &capture{shown: shown, sum: sha256.New()} }

// Write never fails: a reader that has gone away must not fail the check.
func (c *capture) Write(data []byte) (int, error) {
	_, _ = c.shown.Write(data)
	c.sum.Write(data)
	c.size += int64(len(data))
	n := min(len(data), logHead-len(c.head))
	c.head, c.tail = append(c.head, data[:n]...), append(c.tail, data[n:]...)
	if len(c.tail) > 8*logTail {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-logTail:])]
	}
	return len(data), nil
}

func (c *capture) digest() *notes.Output {
	return &notes.Output{SHA256: hex.EncodeToString(c.sum.Sum(nil)), Bytes: c.size}
}

func (c *capture) log() []byte {
	tail := c.tail[max(0, len(c.tail)-logTail):]
	var gap []byte
	if left := c.size - int64(len(c.head)+len(tail)); left > 0 {
		gap = fmt.Appendf(nil, "\n[git receipts: %d bytes left out]\n", left)
	}
	return slices.Concat(c.head, gap, tail)
}
