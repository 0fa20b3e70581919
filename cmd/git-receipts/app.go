package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"git-receipts/internal/git"
)

// app is what every command receives.
type app struct {
	out  *printer // answers
	errs *printer // errors, warnings and progress

	repo *git.Repo
}

func newApp() *app { return &app{out: newPrinter(os.Stdout), errs: newPrinter(os.Stderr)} }

// Repo opens the current repository at the first call.
func (a *app) Repo() (repo *git.Repo, err error) {
	if a.repo == nil {
		a.repo, err = git.OpenCurrent()
	}
	return a.repo, err
}

func (a *app) close() {
	if a.repo != nil {
		a.repo.Close()
	}
}

// interruptible returns a context that ends on Ctrl-C or a request to stop.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
