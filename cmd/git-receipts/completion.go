package main

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"git-receipts/hooks/setup"
	"git-receipts/internal/text"
)

// share holds the files that packages install beside the program.
//
//go:embed share
var share embed.FS

func (a *app) printShared(name string) error {
	content, err := share.ReadFile("share/" + name)
	if err == nil {
		_, err = a.out.Write(content)
	}
	return err
}

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `The packages and "make install" set completion up. Otherwise, add the line for your shell to its start-up file:

    source <(git receipts completion bash)
    source <(git receipts completion zsh)
    git receipts completion fish | source`
}

func (c *completionCmd) Run(app *app) error { return app.printShared("completion." + c.Shell) }

// completeCmd is what the shells' scripts call. It prints a line of "word, tab,
// description" for each way to finish the last of Words.
type completeCmd struct {
	Words []string `arg:""`
}

func (c *completeCmd) Run(app *app) error {
	parser, err := newParser(&cli{})
	if err != nil {
		return err
	}
	last := len(c.Words) - 1
	at := cursor{node: parser.Model.Node}
	for _, word := range c.Words[:last] {
		at.advance(word)
	}
	for _, choice := range at.choices(app, c.Words[last]) {
		if strings.HasPrefix(choice.word, c.Words[last]) {
			app.out.Printf("%s\t%s\n", text.Line(choice.word), text.Line(choice.help))
		}
	}
	return nil
}

type choice struct{ word, help string }

// cursor is a place in the grammar, reached by the words typed so far.
type cursor struct {
	node      *kong.Node
	arguments int        // how many the node has been given
	awaiting  *kong.Flag // a flag whose value comes next
}

func (c *cursor) advance(word string) {
	child := slices.IndexFunc(c.node.Children, func(n *kong.Node) bool { return n.Name == word })
	switch {
	case c.awaiting != nil:
		c.awaiting = nil
	case strings.HasPrefix(word, "-") && word != "-":
		c.awaiting = c.flagWithValue(word)
	case child >= 0 && c.arguments == 0:
		c.node = c.node.Children[child]
	default:
		c.arguments++
	}
}

// flags includes those of a default subcommand, which may be left unnamed.
func (c *cursor) flags() []*kong.Flag {
	node := c.node
	if node.DefaultCmd != nil {
		node = node.DefaultCmd
	}
	return slices.Concat(node.AllFlags(true)...)
}

func (c *cursor) flagWithValue(word string) *kong.Flag {
	for _, flag := range c.flags() {
		if (word == "--"+flag.Name || word == "-"+string(flag.Short)) && !flag.IsBool() {
			return flag
		}
	}
	return nil
}

func (c *cursor) choices(app *app, word string) (choices []choice) {
	name, _, attached := strings.Cut(word, "=")
	switch flag := c.flagWithValue(name); {
	case c.awaiting != nil:
		return c.values(app, c.awaiting.Value, "", word)
	case attached && flag != nil:
		return c.values(app, flag.Value, name+"=", word)
	case strings.HasPrefix(word, "-"):
		for _, flag := range c.flags() {
			choices = append(choices, choice{"--" + flag.Name, flag.Help})
		}
		return choices
	}
	for _, child := range c.node.Children {
		if !child.Hidden && c.arguments == 0 {
			choices = append(choices, choice{child.Name, child.Help})
		}
	}
	if n := len(c.node.Positional); c.arguments < n || n > 0 && c.node.Positional[n-1].IsCumulative() {
		choices = append(choices, c.values(app, c.node.Positional[min(c.arguments, n-1)], "", word)...)
	}
	return choices
}

// values lists what a flag or argument may be, after prefix. After the dots of a
// range, it lists the range's ends.
func (c *cursor) values(app *app, value *kong.Value, prefix, word string) (choices []choice) {
	if dots := strings.LastIndex(word, ".."); dots >= 0 {
		prefix = word[:dots+2]
	}
	for _, known := range knownValues(app, c.node.Name, value) {
		choices = append(choices, choice{word: prefix + known})
	}
	return choices
}

// knownValues goes by a value's name. With none to offer, the shell lists files.
func knownValues(app *app, command string, value *kong.Value) []string {
	switch name := value.Name; {
	case value.Enum != "":
		return value.EnumSlice()
	case name == "rev", name == "id-or-rev", name == "policy":
		return revisions(app)
	case name == "target":
		return hookTargets()
	case name == "name" && command == "hook":
		return append([]string{"pre-push", "pre-receive"}, setup.Agents()...)
	case name == "name":
		return checkNames(app)
	case name == "remote", name == "fetch":
		return gitWords(app, "remote")
	case command == "push":
		return append(gitWords(app, "remote"), revisions(app)...)
	}
	return nil
}

func checkNames(app *app) (names []string) {
	project, err := app.Project()
	if err != nil {
		return nil
	}
	file, err := project.Config()
	if err != nil {
		return nil
	}
	for _, check := range file.Checks {
		names = append(names, check.Name)
	}
	return names
}

func revisions(app *app) []string {
	return append(gitWords(app, "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/tags", "refs/remotes"), "HEAD")
}

func gitWords(app *app, args ...string) []string {
	repo, err := app.Repo()
	if err != nil {
		return nil
	}
	out, _ := repo.Run(args...)
	return strings.Fields(out)
}
