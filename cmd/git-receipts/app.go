package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"git-receipts/internal/checks"
	"git-receipts/internal/git"
)

// app is what every command receives.
type app struct {
	out  *printer // answers
	errs *printer // errors, warnings and progress

	repo    *git.Repo
	project *checks.Project
}

func newApp() *app { return &app{out: newPrinter(os.Stdout), errs: newPrinter(os.Stderr)} }

// Repo opens the current repository at the first call.
func (a *app) Repo() (repo *git.Repo, err error) {
	if a.repo == nil {
		a.repo, err = git.OpenCurrent()
	}
	return a.repo, err
}

// WorkTree is Repo for a command that needs a work tree.
func (a *app) WorkTree() (*git.Repo, error) {
	repo, err := a.Repo()
	if err != nil {
		return nil, err
	}
	return repo, repo.NeedWorkTree()
}

// Project opens the current repository's checks and receipts at the first call.
func (a *app) Project() (*checks.Project, error) {
	repo, err := a.Repo()
	if err == nil && a.project == nil {
		debug.SetGCPercent(400) // a large index then fits before the first collection
		a.project = checks.New(repo)
	}
	return a.project, err
}

func (a *app) close() {
	if a.repo != nil {
		a.repo.Close()
	}
}

// interruptible returns a context that ends on Ctrl-C or a request to stop.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}
