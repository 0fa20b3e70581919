// Package transcript reads the session files of Claude Code, Codex, Gemini CLI
// and Copilot CLI. All four write one JSON record a line, and each record is
// recognised by its shape, so callers never name the agent.
package transcript

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"
)

// ErrFormat reports a file that no supported agent wrote.
var ErrFormat = errors.New("not a Claude Code, Codex, Gemini CLI or Copilot CLI transcript")

// Kind says what a tool does.
type Kind int

// The kinds of tool.
const (
	Other Kind = iota // effects unknown, such as a subagent or an MCP tool
	Shell             // runs [Call.Command]
	Edit              // changes [Call.Paths]
	Look              // changes nothing
)

// Call is one tool call and what came of it. Whatever the agent did not record
// is left zero.
type Call struct {
	Kind    Kind
	Command string
	Paths   []string
	// Dir is where the call started. Like Paths, it may be relative to the
	// session's own directory.
	Dir        string
	Start, End time.Time

	// Output loses its middle when it is very long. It may share memory with
	// the whole record, so clone any part that is kept.
	Output string
	// Exit is a shell call's exit code, or nil when none is proven: the
	// command was refused, timed out or went to the background.
	Exit *int
	// Failed is set when the tool reported an error, with a code or without.
	Failed bool
}

// Summary is what a transcript says of the session as a whole.
type Summary struct {
	Start time.Time
	// Gaps is set when a record was unreadable, so a call may be missing.
	Gaps bool
}

// Read passes every tool call in a transcript to visit, in the order in which
// they ended, and then those of the session's subagents. It takes time linear
// in the file's size, and memory that does not depend on it.
func Read(path string, visit func(Call)) (Summary, error) {
	summary, err := readFile(path, visit)
	if err != nil {
		return summary, err
	}
	for _, sub := range claudeSubagents(path) {
		part, err := readFile(sub, visit)
		summary.Gaps = summary.Gaps || part.Gaps || err != nil
	}
	return summary, nil
}

func readFile(path string, visit func(Call)) (Summary, error) {
	f, _, err := open(path)
	if err != nil {
		return Summary{}, err
	}
	defer f.Close()
	summary, err := read(f, visit)
	if err != nil {
		return summary, fmt.Errorf("%s: %w", path, err)
	}
	return summary, nil
}

func read(src io.Reader, visit func(Call)) (Summary, error) {
	var summary Summary
	known, empty := false, true
	r := &reader{visit: visit}
	err := forward(src, func(line []byte) {
		empty = false
		if !isObject(line) {
			summary.Gaps = true
			return
		}
		record := gjson.ParseBytes(line)
		if summary.Start.IsZero() {
			summary.Start = timeOf(first(record, "startTime", "timestamp"))
		}
		if f := formatOf(record); f != nil {
			known = true
			f.calls(r, record)
		}
	})
	r.flush()
	if err == nil && !known && !empty {
		err = ErrFormat
	}
	return summary, err
}

// open refuses anything but a regular file: opening a pipe could hang a hook.
func open(path string) (f *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", path)
	}
	f, err = os.Open(path)
	return f, info.Size(), err
}
