// Command git-receipts runs a repository's checks, keeps each result as a git
// note, and holds pushes and coding agents to that evidence.
package main

import (
	"errors"
	"os"

	"git-receipts/githooks"
	"git-receipts/internal/checks"
)

// version is set by the linker.
var version = "devel"

// Exit codes.
const (
	exitYes    = 0
	exitNo     = 1
	exitUnsure = 2

	exitInterrupted = 130 // as shells report Ctrl-C
)

// errNo is the answer "no", from a command that has already said why.
var errNo = errors.New("no")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	if agentHook(args) {
		return exitYes
	}
	app := newApp()
	defer app.close()
	err := app.dispatch(args)
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo) || errors.Is(err, githooks.ErrGitFailed):
		return exitNo
	}
	app.errs.Error(err)
	switch {
	case errors.Is(err, githooks.ErrRefused):
		return exitNo
	case errors.Is(err, checks.ErrInterrupted):
		return exitInterrupted
	}
	return exitUnsure
}
