package shell

import (
	"cmp"
	"strings"
)

// A GH is a command of the GitHub CLI.
type GH struct {
	// Sub is the command, such as "pr create" or "api", with gh's own aliases resolved.
	Sub string
	// Repo is the value of --repo or GH_REPO, or "".
	Repo string
	// Options holds the options, and the operands after Sub.
	Options
}

// GH parses c if it runs gh.
func (c Command) GH() (GH, bool) {
	if c.Name() != "gh" {
		return GH{}, false
	}
	words := ParseOptions(c.Args[1:], ghValued(""))
	sub, depth := words.Operand(0), 1
	if Listed("pr repo release issue alias run workflow", sub) && len(words.Operands) > 1 {
		verb := words.Operand(1)
		if verb == "new" {
			verb = "create"
		}
		sub, depth = sub+" "+verb, 2
	}
	opts := ParseOptions(c.Args[1:], ghValued(sub))
	opts.Operands = opts.Operands[min(depth, len(opts.Operands)):]
	return GH{Sub: sub, Repo: cmp.Or(opts.Value("-R", "--repo"), c.Env["GH_REPO"]), Options: opts}, true
}

// Method returns the HTTP method of a gh api command.
func (g GH) Method() string {
	if method := g.Value("-X", "--method"); method != "" {
		return strings.ToUpper(method)
	}
	if g.Has("-f", "-F", "--field", "--raw-field", "--input") {
		return "POST"
	}
	return "GET"
}

// ghValued lists the options of a command that take a value.
func ghValued(sub string) string {
	const repo = "-R --repo "
	switch sub {
	case "pr create":
		return repo + "-a --assignee -B --base -b --body -F --body-file -H --head -l --label -m --milestone " +
			"-p --project -r --reviewer -T --template -t --title --recover"
	case "pr merge":
		return repo + "-A --author-email -b --body -F --body-file -t --subject --match-head-commit"
	case "repo create":
		return "-s --source -r --remote -d --description -h --homepage -g --gitignore -l --license -t --team -p --template"
	case "api":
		return "-X --method -f --raw-field -F --field -H --header -q --jq -t --template -p --preview --input --hostname --cache"
	}
	return repo
}
