package shell

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"git-receipts/internal/git"
)

// A Git is a git command with its global options applied.
type Git struct {
	// Dir is where git runs, after -C.
	Dir string
	// GitDir is the repository named by --git-dir or GIT_DIR, or "".
	GitDir string
	// Config holds the settings made for this one command, weakest first.
	Config []Setting
	// Sub is the subcommand or alias, and Args its arguments.
	Sub  string
	Args []string
}

// A Setting is one git config entry. Its key is in the form that git.ConfigKey gives.
type Setting struct{ Key, Value string }

// Git parses c if it runs git, or a subcommand by its own name such as
// git-receipts. An unknown program that is told to push counts as git.
func (c Command) Git() (Git, bool) {
	var args []string
	sub, dashed := strings.CutPrefix(c.Name(), "git-")
	switch name := c.Name(); {
	case dashed:
		args = append([]string{sub}, c.Args[1:]...)
	case name == "git", name == "hub", name == Unknown && len(c.Args) > 1 && c.Args[1] == "push":
		args = c.Args[1:]
	default:
		return Git{}, false
	}
	opts := ParseLeading(args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix")
	g := Git{Dir: c.Dir, Config: envConfig(c.Env), Sub: opts.Operand(0)}
	for _, flag := range opts.Flags {
		switch flag.Name {
		case "-C":
			g.Dir = Join(g.Dir, flag.Value)
		case "-c":
			g.Config = append(g.Config, setting(flag.Value))
		case "--config-env":
			s := setting(flag.Value)
			g.Config = append(g.Config, Setting{s.Key, cmp.Or(c.Env[s.Value], Unknown)})
		}
	}
	if dir := cmp.Or(opts.Value("--git-dir"), c.Env["GIT_DIR"]); dir != "" {
		g.GitDir = Join(g.Dir, dir)
	}
	if len(opts.Operands) > 0 {
		g.Args = opts.Operands[1:]
	}
	if opts.Has("-h", "--help", "-v", "--version") {
		g.Sub, g.Args = "help", opts.Operands
	}
	return g, true
}

func setting(text string) Setting {
	key, value, ok := strings.Cut(text, "=")
	if !ok {
		value = "true"
	}
	return Setting{git.ConfigKey(key), value}
}

// envConfig returns the settings that git takes from its environment.
func envConfig(env map[string]string) (settings []Setting) {
	for i := 0; env["GIT_CONFIG_COUNT"] != ""; i++ {
		key, ok := env["GIT_CONFIG_KEY_"+strconv.Itoa(i)]
		if !ok {
			break
		}
		settings = append(settings, Setting{git.ConfigKey(key), env["GIT_CONFIG_VALUE_"+strconv.Itoa(i)]})
	}
	if quoted := env["GIT_CONFIG_PARAMETERS"]; quoted != "" {
		// Entries are shell-quoted words: 'key=value' or 'key'='value'.
		for _, entry := range Split(quoted) {
			settings = append(settings, setting(entry))
		}
	}
	return settings
}

// NewRepo returns the directory that a git init or git clone makes.
func (g Git) NewRepo() string {
	opts := g.NewRepoOptions()
	if g.Sub == "init" {
		return Join(g.Dir, opts.Operand(0))
	}
	source := strings.ReplaceAll(opts.Operand(0), ":", "/")
	return Join(g.Dir, cmp.Or(opts.Operand(1), strings.TrimSuffix(path.Base(source), ".git")))
}

// NewRepoOptions parses the arguments of git init or git clone.
func (g Git) NewRepoOptions() Options {
	return ParseOptions(g.Args, "-b --branch --initial-branch -o --origin -c --config --depth --filter --reference --template -j --jobs --object-format")
}
