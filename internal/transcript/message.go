package transcript

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"
)

// LastMessage returns the assistant message that a transcript ends in, or ""
// when it ends in a prompt or a tool call. Its cost does not depend on the
// size of the file.
func LastMessage(path string) (string, error) {
	var message string
	err := backward(path, func(line []byte) bool {
		if !json.Valid(line) {
			return false // still being written, so anything before it is stale
		}
		record := gjson.ParseBytes(line)
		f := formatOf(record)
		if f == nil {
			return true
		}
		var decided bool
		message, decided = f.message(record)
		return !decided
	})
	return message, err
}

// AwaitMessage is [LastMessage] for an agent that may write its message just
// after it starts the stop hook. It waits half a second at most.
func AwaitMessage(ctx context.Context, path string) (string, error) {
	const patience, interval = 500 * time.Millisecond, 20 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		message, err := LastMessage(path)
		if message != "" || err != nil {
			return message, err
		}
		select {
		case <-ctx.Done():
			return "", nil
		case <-time.After(interval):
		}
	}
}
