#!/bin/sh
# Lays the program, its man page and its completions out under a prefix, or
# removes them.
#
#	scripts/stage.sh PROGRAM PREFIX
#	scripts/stage.sh --remove PREFIX
set -eu
share=$(dirname "$0")/../cmd/git-receipts/share
program=$1 prefix=$2

place() {
	if [ "$program" = --remove ]; then
		rm -f "$prefix/$3"
	else
		mkdir -p "$(dirname "$prefix/$3")"
		install -m "$1" "$2" "$prefix/$3"
	fi
}

umask 022
place 755 "$program" bin/git-receipts
place 644 "$share/git-receipts.1" share/man/man1/git-receipts.1
place 644 "$share/completion.bash" share/bash-completion/completions/git-receipts
place 644 "$share/completion.zsh" share/zsh/site-functions/_git-receipts
place 644 "$share/completion.fish" share/fish/vendor_conf.d/git-receipts.fish
