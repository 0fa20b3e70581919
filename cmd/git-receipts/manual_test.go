package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/cpuguy83/go-md2man/v2/md2man"

	"git-receipts/internal/gittest"
)

var updateManual = flag.Bool("update-manual", false, "rewrite the command reference and the man page")

// The reference and the man page are made from the command line's model, and
// from testdata/manual-end.md for what the model does not hold.
func TestManualIsCurrent(t *testing.T) {
	t.Parallel()
	parser, err := newParser(&cli{})
	gittest.Must(t, err)
	end, err := os.ReadFile("testdata/manual-end.md")
	gittest.Must(t, err)
	commands := parser.Model.Leaves(true)
	for path, want := range map[string]string{
		"../../docs/commands.md": reference(commands, string(end)),
		"share/" + manPage:       roff(commands, string(end)),
	} {
		if *updateManual {
			gittest.Must(t, os.WriteFile(path, []byte(want), 0o666))
		} else if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is stale: run make docs", path)
		}
	}
}

func reference(commands []*kong.Node, end string) string {
	var page strings.Builder
	page.WriteString("<!-- Made by `make docs` from the commands' definitions. -->\n\n# Commands\n\n| `git receipts …` | Does |\n|---|---|\n")
	for _, command := range commands {
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", command.Path(), strings.ReplaceAll(command.Path(), " ", "-"), prose(command.Help))
	}
	return page.String() + "\n" + describe(commands, "- `%s`: %s\n") + end
}

func roff(commands []*kong.Node, end string) string {
	page := "% GIT-RECEIPTS 1 \"\" git-receipts \"Git Manual\"\n\n# NAME\n\ngit-receipts - run checks, keep receipts and gate pushes\n\n" +
		"# SYNOPSIS\n\n**git receipts** [*command*] [*options*]\n\n# DESCRIPTION\n\n" + description + "\n\n# COMMANDS\n\n" +
		strings.ReplaceAll("\n"+describe(commands, "`%s`\n: %s\n\n"), "\n## ", "\n### ")
	for line := range strings.Lines(end) {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			line = "# " + strings.ToUpper(heading)
		}
		page += line
	}
	return string(md2man.Render([]byte(page)))
}

// describe writes a section for each command; item formats an option and its help.
func describe(commands []*kong.Node, item string) string {
	var page strings.Builder
	for _, command := range commands {
		usage, options := "git receipts "+command.Path(), ""
		for _, flag := range command.Flags {
			if !flag.Hidden {
				options += fmt.Sprintf(item, flag.String(), prose(flag.Help))
			}
		}
		if options != "" {
			usage += " [options]"
		}
		arguments := ""
		for _, argument := range command.Positional {
			usage += " " + argument.Summary()
			arguments += fmt.Sprintf(item, "<"+argument.Name+">", prose(argument.Help))
		}
		fmt.Fprintf(&page, "## %s\n\n```\n%s\n```\n\n", command.Path(), usage)
		for _, part := range []string{prose(command.Help), prose(command.Detail), arguments + options} {
			if part != "" {
				page.WriteString(strings.TrimSpace(part) + "\n\n")
			}
		}
	}
	return page.String()
}

// prose keeps help text from being read as Markdown, apart from its indented examples.
func prose(help string) string {
	lines := strings.Split(help, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, "    ") {
			lines[i] = strings.NewReplacer("<", `\<`, "|", `\|`, "*", `\*`).Replace(line)
		}
	}
	return strings.Join(lines, "\n")
}
