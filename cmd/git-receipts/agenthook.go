package main

import (
	"os"
	"slices"

	"git-receipts/hooks"
)

// agentHook serves `hook AGENT`, and reports whether that is what args
// ask for. It runs on every action of an agent, so it does without kong.
func agentHook(args []string) bool {
	if len(args) < 2 || args[0] != "hook" || !hooks.Known(args[1]) || slices.Contains(args, "-h") || slices.Contains(args, "--help") {
		return false
	}
	hooks.Run(args[1], os.Stdin, os.Stdout, os.Stderr)
	return true
}
