// Command git-receipts runs a repository's checks, keeps each result as a git
// note, and holds pushes and coding agents to that evidence.
package main

import (
	"errors"
	"os"
)

// version is set by the linker.
var version = "devel"

// Exit codes.
const (
	exitYes    = 0
	exitNo     = 1
	exitUnsure = 2
)

// errNo is the answer "no", from a command that has already said why.
var errNo = errors.New("no")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	app := newApp()
	defer app.close()
	err := app.dispatch(args)
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo):
		return exitNo
	}
	app.errs.Error(err)
	return exitUnsure
}
