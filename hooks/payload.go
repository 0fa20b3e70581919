package hooks

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"git-receipts/hooks/gate"
	"git-receipts/internal/files"
)

const (
	maxPayload = 32 << 20
	// maxDrained bounds what is read of a payload that cannot be used whole. It
	// is read at all because some agents take a closed pipe for a failed hook.
	maxDrained = 8 * maxPayload
	// readPatience bounds the wait for a payload that never ends.
	readPatience = 5 * time.Second
)

// received is a payload, or the outline of one that is too large.
type received struct {
	json       []byte
	mayPublish bool // some text of an outlined payload has the words of a push
}

// readPayload reads one JSON value, without waiting for the input to close. Of
// one that is too large it returns an outline, with files.ErrTooLarge.
func readPayload(stdin io.Reader) (received, error) {
	payload, err := guarded(readPatience, func() (received, error) {
		in := bufio.NewReader(stdin)
		if r, _, err := in.ReadRune(); err == nil && r != '\ufeff' {
			_ = in.UnreadRune() // cannot fail after a read
		}
		limited, rest := &io.LimitedReader{R: in, N: maxPayload}, io.LimitReader(in, maxDrained)
		decoder := json.NewDecoder(limited)
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case err == nil:
			return received{json: value}, nil
		case limited.N > 0:
			_, _ = io.Copy(io.Discard, rest)
			return received{}, fmt.Errorf("not JSON: %w", err)
		}
		return outline(bufio.NewReader(io.MultiReader(decoder.Buffered(), rest))), files.TooLarge(maxPayload)
	})
	if err != nil {
		err = fmt.Errorf("the hook's payload is %w", err)
	}
	return payload, err
}

// outline copies JSON with its long strings cut short, so that the members
// after them can still be read.
func outline(in *bufio.Reader) received {
	var r received
	for c, err := in.ReadByte(); err == nil && len(r.json) < maxPayload; c, err = in.ReadByte() {
		r.json = append(r.json, c)
		if c == '"' {
			r.outlineString(in)
		}
	}
	return r
}

// outlineString reads to the closing quote in overlapping pieces, and keeps the first.
func (r *received) outlineString(in *bufio.Reader) {
	const pieceSize, overlap = 64 << 10, 4 << 10
	var piece []byte
	for first, ended := true, false; !ended; first = false {
		piece = append(piece[:0], piece[max(0, len(piece)-overlap):]...)
		for len(piece) < pieceSize {
			c, err := in.ReadByte()
			if ended = err != nil || c == '"'; ended {
				break
			}
			if piece = append(piece, c); c == '\\' {
				c, _ = in.ReadByte() // the next read fails too
				piece = append(piece, c)
			}
		}
		if first {
			r.json = append(append(r.json, piece...), '"')
		}
		r.mayPublish = r.mayPublish || gate.MayPublish(strings.ReplaceAll(strings.ReplaceAll(string(piece), `\n`, " "), `\t`, " "))
	}
}
