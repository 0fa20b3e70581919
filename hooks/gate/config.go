package gate

import (
	"git-receipts/internal/git"
	"git-receipts/internal/shell"
)

// A configEdit is a git config command that writes. For a whole section, Key is its name.
type configEdit struct {
	shell.Setting
	removes  bool
	anything bool   // opens an editor
	shared   bool   // applies to all of the user's repositories
	file     string // the file named by --file
}

// parseConfig parses the arguments of git config, in its old form or its new
// one, and reports whether they write.
func parseConfig(args []string) (configEdit, bool) {
	opts := shell.ParseOptions(args, "-f --file --blob -t --type --default --comment --value --url")
	if verb := opts.Operand(0); shell.Listed("get list set unset edit rename-section remove-section", verb) {
		opts.Flags, opts.Operands = append(opts.Flags, shell.Flag{Name: "--" + verb}), opts.Operands[1:]
	}
	edit := configEdit{
		Setting:  shell.Setting{Key: git.ConfigKey(opts.Operand(0)), Value: opts.Operand(1)},
		removes:  opts.Has("--unset", "--unset-all", "--remove-section", "--rename-section"),
		anything: opts.Has("-e", "--edit") || opts.Has("--rename-section") && choosesHooks(opts.Operand(1)),
		shared:   opts.Has("--global", "--system"),
		file:     opts.Value("-f", "--file"),
	}
	reads := opts.Has("--get", "--get-all", "--get-regexp", "--get-urlmatch", "--get-color", "--get-colorbool", "-l", "--list", "-h", "--help")
	return edit, !reads && (edit.removes || edit.anything || len(opts.Operands) > 1)
}
