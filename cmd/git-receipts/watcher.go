package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
	"git-receipts/internal/text"
	"git-receipts/notes"
)

// runWatcher shows checks as they run.
type runWatcher struct {
	out, errs  *printer
	holdBack   bool // keep each check's output until it ends
	skipReused bool

	mu      sync.Mutex
	running []*running
	ticker  *time.Timer
	midLine bool // the output so far does not end a line
	drawn   bool // the last line is the clock's
}

type running struct {
	*checks.Run
	start time.Time
	held  *os.File
}

func newRunWatcher(out, errs *printer, parallel bool) *runWatcher {
	return &runWatcher{out: out, errs: errs, holdBack: parallel}
}

func runLabel(run *checks.Run) string {
	if run.Commit != "" {
		return run.Check.Label() + " at " + git.Short(run.Commit)
	}
	return run.Check.Label()
}

func (w *runWatcher) Started(run *checks.Run) io.Writer {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := &running{Run: run, start: time.Now()}
	w.running = append(w.running, r)
	line := fmt.Sprintf("running %s: %s", runLabel(run), text.Line(run.Check.Run))
	if run.Why != "" {
		line += w.out.Dim("\n  " + run.Why)
	}
	w.say(line)
	if w.out.Terminal && w.ticker == nil {
		w.ticker = time.AfterFunc(tick, w.tick)
	}
	if w.holdBack {
		var err error
		if r.held, err = os.CreateTemp("", "git-receipts-output-"); err == nil {
			_ = os.Remove(r.held.Name()) // it lasts while it is open
			return r.held
		}
	}
	return w
}

// Write shows a check's output.
func (w *runWatcher) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.show(data)
}

func (w *runWatcher) show(data []byte) (int, error) {
	if len(data) > 0 {
		w.erase()
		w.midLine = data[len(data)-1] != '\n'
	}
	return w.out.Write(data)
}

// say writes a line of our own.
func (w *runWatcher) say(line string) {
	w.endLine()
	w.out.Printf("%s\n", line)
}

func (w *runWatcher) endLine() {
	w.erase()
	if w.midLine {
		_, _ = w.show([]byte("\n"))
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (w *runWatcher) Finished(run *checks.Run) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if at := slices.IndexFunc(w.running, func(r *running) bool { return r.Run == run }); at >= 0 {
		if held := w.running[at].held; held != nil {
			_, _ = held.Seek(0, io.SeekStart)
			_, _ = io.Copy(writerFunc(w.show), held)
			_ = held.Close()
		}
		w.running = slices.Delete(w.running, at, at+1)
	}
	w.endLine()
	if run.Receipt == nil || (run.Reused && w.skipReused) {
		return // without a receipt, an error follows
	}
	mark := w.out.Mark(checks.State(run.Receipt.Outcome))
	w.say(fmt.Sprintf("%s %s: %s", mark, runLabel(run), describeRun(run)))
	if run.Receipt.Outcome == notes.Changed {
		w.errs.Hint("run it again on files that hold still; if the check itself writes them, list them in .gitignore, or under its rewrites")
	}
}

func (w *runWatcher) Warn(problem error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.endLine()
	w.errs.Warn(problem)
}
