package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A wrapper is a program that runs the rest of its arguments as a command.
type wrapper struct {
	verbs  string // if set, the first argument must be one of these
	valued string // options that take a value
	chdir  string // those of them that name a working directory
	shell  string // those of them that give shell code to run
	skip   int    // operands before the command
	joins  bool   // the command is joined into shell code
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "command", "builtin", "nohup", "setsid", "chronic", "unbuffer", "busybox", "noglob", "bunx", "rtk":
		return wrapper{}, true
	case "env":
		return wrapper{valued: "-u --unset", chdir: "-C --chdir", shell: "-S --split-string"}, true
	case "sudo", "doas":
		return wrapper{valued: "-u --user -g --group -p --prompt -h -C -T -U -r -t", chdir: "-D --chdir"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-k --kill-after -s --signal", skip: 1}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "time":
		return wrapper{valued: "-f --format -o --output"}, true
	case "nice", "ionice":
		return wrapper{valued: "-n --adjustment -c --class"}, true
	case "stdbuf", "strace", "ltrace":
		return wrapper{valued: "-i -o -e -s"}, true
	case "caffeinate", "ssh-agent", "sshpass", "proxychains", "proxychains4", "torsocks", "xvfb-run":
		return wrapper{valued: "-t -p -P"}, true
	case "taskset", "chrt", "faketime":
		return wrapper{skip: 1}, true
	case "flock":
		return wrapper{valued: "-w --timeout -E --conflict-exit-code", shell: "-c --command", skip: 1}, true
	case "su", "script", "runuser":
		return wrapper{valued: "-s", shell: "-c --command", skip: 1}, true
	case "watch":
		return wrapper{valued: "-n --interval", joins: true}, true
	case "retry":
		return wrapper{valued: "-t --times -d --delay"}, true
	case "npx":
		return wrapper{valued: "-p --package", shell: "-c --call"}, true
	case "npm", "pnpm", "yarn", "bundle":
		return wrapper{verbs: "exec", valued: "--package", shell: "--call"}, true
	case "uv", "poetry", "pipenv", "pdm", "hatch", "conda", "pixi", "op", "doppler":
		return wrapper{verbs: "run", valued: "--with --python -p --extra --group -n --name", chdir: "--directory"}, true
	case "mise":
		return wrapper{verbs: "exec x", shell: "-c --command", chdir: "-C --cd"}, true
	case "direnv":
		return wrapper{verbs: "exec", skip: 1}, true
	}
	return wrapper{}, false
}

// unwrap returns the command that a wrapper runs, and the state that it runs in.
func unwrap(args []string, s *state) ([]string, *state, bool) {
	name := Command{Args: args}.Name()
	wr, ok := wrapperNamed(name)
	if !ok || len(args) < 2 {
		return nil, nil, false
	}
	if args = args[1:]; wr.verbs != "" {
		if !Listed(wr.verbs, args[0]) {
			return nil, nil, false
		}
		args = args[1:]
	}
	opts := wr.options(args)
	if name == "command" && opts.Has("-v", "-V") {
		return nil, nil, false
	}
	for _, dir := range opts.Values(strings.Fields(wr.chdir)...) {
		s = s.in(dir)
	}
	command := opts.Operands
	if name == "env" || name == "sudo" {
		command, s = environment(opts, name == "env", s)
	}
	if code := opts.Value(strings.Fields(wr.shell)...); code != "" {
		return []string{"sh", "-c", code + " " + Quote(command)}, s, true
	}
	if wr.joins && len(command) > 0 {
		command = []string{"sh", "-c", strings.Join(command, " ")}
	}
	return command, s, len(command) > 0
}

// options parses a wrapper's own arguments. The operands left are the command.
func (wr wrapper) options(args []string) Options {
	valued := wr.valued + " " + wr.chdir + " " + wr.shell
	opts := ParseLeading(args, valued)
	if wr.skip > 0 {
		rest := ParseLeading(opts.Operands[min(wr.skip, len(opts.Operands)):], valued)
		opts = Options{Flags: slices.Concat(opts.Flags, rest.Flags), Operands: rest.Operands}
	}
	return opts
}

// environment applies the NAME=value operands of env or sudo, and returns the rest.
func environment(opts Options, unsets bool, s *state) ([]string, *state) {
	if unsets {
		for _, name := range opts.Values("-u", "--unset") {
			s = s.set(name, expand.Variable{})
		}
	}
	args := opts.Operands
	for ; len(args) > 0; args = args[1:] {
		name, value, ok := strings.Cut(args[0], "=")
		switch {
		case ok && syntax.ValidName(name):
			s = s.export(name, scalar(value))
		case args[0] != "-" && (Known(args[0]) || len(args) == 1): // as in env $(cat .env) COMMAND
			return args, s
		}
	}
	return nil, s
}

// embedded finds the command in a wrapper that we do not know by name. Only a
// command that could publish is worth the guess, and only where it stands as
// separate words among the arguments of a program that may run them here.
func embedded(c Command) []string {
	for i, word := range c.Args[1:] {
		rest := c.Args[i+1:]
		if word == "git" && (slices.Contains(rest, "push") || slices.Contains(rest, "receipts")) ||
			word == "gh" && slices.Contains(rest, "pr") || len(rest) > 2 && rest[1] == "-c" && isShell(word) {
			if Listed(printers, c.Name()) || Listed(elsewhere, c.Name()) {
				return nil
			}
			return rest
		}
	}
	return nil
}

// Programs whose arguments are only text, and programs that run them on another machine.
const (
	printers  = ": true false echo printf grep egrep rg ag man tldr info help which type command whereis apropos ls cat touch mkdir logger say pgrep"
	elsewhere = "ssh docker podman docker-compose kubectl oc vagrant lxc incus multipass gcloud heroku fly adb"
)
