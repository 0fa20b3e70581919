package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"git-receipts/internal/files"
)

// sessionDir holds what one hook leaves for another of the same session.
func sessionDir() string { return filepath.Join(files.DataDir(), "sessions") }

func (h handler) sessionFile(kind string) string {
	return filepath.Join(sessionDir(), digest(h.agent, h.session)+"-"+kind)
}

// echoWindow is the longest gap between two entries' reports of one event.
const echoWindow = 30 * time.Second

// once returns the answer, unless another entry has just given it for the same
// event. If that cannot be told, the answer stands.
func (h handler) once(a answer) answer {
	dir := h.sessionFile("told")
	if a.refusal != "" {
		dir = h.sessionFile(sentBack)
	}
	if a == (answer{}) || os.MkdirAll(dir, 0o700) != nil {
		return a
	}
	mark := filepath.Join(dir, digest(h.turn, h.cwd, h.message, a.refusal, a.context, a.notice))
	f, err := os.OpenFile(mark, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		f.Close()
	}
	if !errors.Is(err, fs.ErrExist) {
		return a
	}
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < echoWindow {
		return answer{}
	}
	h.warn(os.Chtimes(mark, time.Now(), time.Now()))
	return a
}

// sentBack holds the marks of the answers that sent the agent back.
const sentBack = "sent-back"

// endTurn lets the same false claim be sent back again in the next turn, which
// not every agent tells from this one.
func (h handler) endTurn() { _ = os.RemoveAll(h.sessionFile(sentBack)) } // at worst the marks expire

// keepMessage saves the agent's latest message for its stop.
func (h handler) keepMessage() error {
	if err := os.MkdirAll(sessionDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(h.sessionFile("message"), []byte(h.message), 0o600)
}

// takeMessage returns the saved message, if any, and forgets it.
func (h handler) takeMessage() string {
	path := h.sessionFile("message")
	message, err := files.Read(path, maxPayload)
	if err != nil || os.Remove(path) != nil {
		return ""
	}
	return string(message)
}
