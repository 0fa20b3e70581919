package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"git-receipts/internal/text"
)

const (
	wholeLine = 1 << 20 // longer lines are abridged
	maxTail   = 8 << 20 // how far backward looks
)

// forward passes each line that is not blank to visit, which must not keep it.
// A line too long to hold, even abridged, arrives as nil.
func forward(src io.Reader, visit func(line []byte)) error {
	in := bufio.NewReaderSize(src, wholeLine)
	var long abridger
	for {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			long.reset()
			for errors.Is(err, bufio.ErrBufferFull) {
				long.write(line)
				line, err = in.ReadSlice('\n')
			}
			long.write(line)
			visit(trim(long.line()))
		} else if line = trim(line); len(line) > 0 {
			visit(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// backward passes the lines that are not blank to visit, last first, until it
// returns false or maxTail bytes have been read.
func backward(path string, visit func(line []byte) bool) error {
	f, size, err := open(path)
	if err != nil {
		return err
	}
	defer f.Close()

	var rest []byte // read already, but with no start of line yet
	floor := max(0, size-maxTail)
	for end, step := size, int64(16<<10); end > floor; step *= 2 {
		start := max(floor, end-step)
		chunk := make([]byte, end-start, end-start+int64(len(rest)))
		if _, err := f.ReadAt(chunk, start); err != nil {
			return err
		}
		rest, end = append(chunk, rest...), start
		for len(rest) > 0 {
			i := bytes.LastIndexByte(rest, '\n')
			if i < 0 && start > 0 {
				break
			}
			if line := trim(rest[i+1:]); len(line) > 0 && !visit(line) {
				return nil
			}
			rest = rest[:max(i, 0)]
		}
	}
	return nil
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(text.TrimBOM(line))
}

// isObject is a cheap test that tells a record from a torn or foreign line.
func isObject(line []byte) bool {
	return len(line) >= 2 && line[0] == '{' && line[len(line)-1] == '}'
}
