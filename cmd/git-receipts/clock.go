package main

import (
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"git-receipts/internal/text"
)

// On a terminal, the last line counts the time of the checks that are running.

const tick = 250 * time.Millisecond

func (w *runWatcher) tick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.running) == 0 {
		w.ticker = nil
		return
	}
	w.ticker.Reset(tick)
	var clocks []string
	for _, r := range w.running {
		if r.Ended.Load() { // it may be asking for a passphrase
			continue
		}
		clock := r.Check.Name + " " + text.Duration(time.Since(r.start).Round(100*time.Millisecond))
		if r.Last > 0 {
			clock += " (last time " + text.Duration(r.Last) + ")"
		}
		clocks = append(clocks, clock)
	}
	if w.midLine || len(clocks) < len(w.running) {
		return
	}
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || width < 2 {
		width = 80
	}
	w.out.Printf("\r%s\x1b[K\r", w.out.Dim(text.Clip(strings.Join(clocks, ", "), width-1)))
	w.drawn = true
}

func (w *runWatcher) erase() {
	if w.drawn {
		w.out.Printf("\r\x1b[K")
		w.drawn = false
	}
}
