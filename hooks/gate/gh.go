package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"git-receipts/internal/shell"
)

// ghCommands are gh's own, which no alias can replace.
const ghCommands = `pr issue run repo api release workflow auth alias attestation browse cache codespace completion
	config extension gist gpg-key help label org project ruleset search secret ssh-key status variable version`

func (s *session) visitGH(c shell.Command, gh shell.GH) shell.Reply {
	if s.denial == nil {
		if head, ok := publishedBranch(gh); ok {
			dir := c.Dir
			if gh.Sub == "repo create" {
				dir = c.Path(gh.Value("-s", "--source"))
			}
			s.deny(s.judgePullRequest(c, dir, head))
		}
	}
	if name, _, _ := strings.Cut(gh.Sub, " "); name != "" && name == c.Args[1] && !shell.Listed(ghCommands, name) {
		return shell.Reply{Runs: expandGHAlias(s.ghAlias(c, name), c.Args[2:])}
	}
	return shell.Reply{}
}

// publishedBranch returns the branch that a gh command puts forward, if any.
func publishedBranch(gh shell.GH) (string, bool) {
	head := "HEAD"
	switch {
	case gh.Has("--help", "--dry-run") || gh.Sub == "pr create" && gh.Has("-h"):
		return "", false
	case gh.Sub == "pr create":
		head = cmp.Or(gh.Value("-H", "--head"), head)
	case gh.Sub == "repo create" && gh.Has("--push"):
	case gh.Sub == "api" && strings.HasSuffix(gh.Operand(0), "/pulls") && gh.Method() == "POST":
		for _, field := range gh.Values("-f", "-F", "--field", "--raw-field") {
			if value, ok := strings.CutPrefix(field, "head="); ok && value != "{branch}" {
				head = value
			}
		}
	default:
		return "", false
	}
	return head[strings.LastIndexByte(head, ':')+1:], true
}

// ghAlias returns an alias's definition, from earlier on the line or from gh's config.
func (s *session) ghAlias(c shell.Command, name string) string {
	for _, earlier := range slices.Backward(s.history) {
		if gh, _ := earlier.GH(); gh.Sub == "alias set" && gh.Operand(0) == name {
			if gh.Has("-s", "--shell") {
				return "!" + gh.Operand(1)
			}
			return gh.Operand(1)
		}
	}
	dir := cmp.Or(c.Env["GH_CONFIG_DIR"], os.Getenv("GH_CONFIG_DIR"), filepath.Join(configHome(), "gh"))
	var config struct{ Aliases map[string]string }
	if err := yaml.Unmarshal([]byte(shell.ReadText(filepath.Join(dir, "config.yml"))), &config); err != nil {
		return ""
	}
	return config.Aliases[name]
}

func configHome() string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config"))
}

// expandGHAlias returns the command that an alias stands for. Arguments that it
// has no $1, $2 and so on for go at the end.
func expandGHAlias(alias string, args []string) []string {
	if alias == "" {
		return nil
	}
	if code, ok := strings.CutPrefix(alias, "!"); ok {
		return slices.Concat([]string{"sh", "-c", code, "--"}, args)
	}
	var rest []string
	for i, arg := range args {
		if mark := "$" + strconv.Itoa(i+1); strings.Contains(alias, mark) {
			alias = strings.ReplaceAll(alias, mark, arg)
		} else {
			rest = append(rest, arg)
		}
	}
	return slices.Concat([]string{"gh"}, shell.Split(alias), rest)
}
