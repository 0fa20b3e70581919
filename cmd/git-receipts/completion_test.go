package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"git-receipts/internal/gittest"
)

// Each script loads the completion from an installed layout in $1, and prints
// what its shell offers for the line in $2.
const (
	bashOffers = `XDG_DATA_DIRS=$1/share:/usr/share
. /usr/share/bash-completion/bash_completion
COMP_LINE=$2 COMP_POINT=${#2}
read -ra COMP_WORDS <<<"$2"
[[ $2 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_completion_loader "${COMP_WORDS[0]}"
spec=$(complete -p "${COMP_WORDS[0]}"); spec=${spec#*-F }
"${spec%% *}"
printf '%s\n' "${COMPREPLY[@]}"`

	fishOffers = `source $argv[1]/share/fish/vendor_conf.d/*
complete -C $argv[2]`

	// zsh completes only at a terminal. Its compadd is wrapped to record the matches.
	zshOffers = `zmodload zsh/zpty
print -r 'fpath=('$1'/share/zsh/site-functions $fpath); autoload compinit; compinit -uD
compadd() {
  (( ${@[(I)-[ODA]]} )) || { local -a found; builtin compadd -O found "$@"; print -rl -- $found >>'$1'/offers }
  builtin compadd "$@"
}
comppostfuncs=(exit)' >$1/setup
zpty shell zsh -f
zpty -w shell ". $1/setup"
zpty -wn shell "$2"$'\t'
while zpty -r shell; do :; done >/dev/null
cat $1/offers; rm $1/offers`
)

func TestCompletionInRealShells(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write(".receipts.toml", "[checks.lint]\nrun = 'true'\n[checks.unit]\nrun = 'true'\n")
	repo.Commit("first")
	repo.Git("branch", "topic")
	repo.Bare()
	offers := map[string][]string{
		"git receipts uninst":           {"uninstall"},
		"git-receipts completion ":      {"bash", "fish", "zsh"},
		"git receipts install --d":      {"--dry-run"},
		"git receipts install git cl":   {"claude"},
		"git receipts claims ext":       {"extract"},
		"git receipts run --force ":     {"lint", "unit"},
		"git receipts verify --fetch o": {"origin"},
		"git -C . receipts verify to":   {"topic"},
		"git receipts verify main..to":  {"main..topic"},
	}
	for shell, args := range map[string][]string{"bash": {bashOffers, "bash"}, "zsh": {zshOffers, "zsh"}, "fish": {fishOffers}} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell, "is not installed")
			}
			prefix := gittest.TempDir(t)
			gittest.Must(t, exec.Command("../../scripts/stage.sh", os.DevNull, prefix).Run())
			for line, want := range offers {
				cmd := exec.CommandContext(t.Context(), shell, slices.Concat([]string{"-c"}, args, []string{prefix, line})...)
				cmd.Dir = repo.Dir
				out, err := cmd.Output()
				if got := firstWords(string(out)); err != nil || !slices.Equal(got, want) {
					t.Errorf("%q: offered %q, %v; want %q", line, got, err, want)
				}
			}
		})
	}
}

func firstWords(lines string) (words []string) {
	for line := range strings.Lines(lines) {
		if fields := strings.Fields(line); len(fields) > 0 {
			words = append(words, fields[0])
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
