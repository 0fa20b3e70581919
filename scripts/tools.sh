#!/bin/sh
# Gets the pinned tools that tests, linters and packaging use.
#
#	scripts/tools.sh test    installs the packages that the tests need
#	scripts/tools.sh NAME    prints the folder of a tool's programs, installing it on first use
set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib.sh"

# provide INSTALLER PIN BIN keeps what INSTALLER makes under a name that
# changes with PIN, and prints its folder BIN.
provide() {
	pin=$2
	dir=$cache/$tool-$(printf %s "$pin" | cksum | cut -d' ' -f1)
	[ -d "$dir" ] || say "installing $tool, once"
	once "$dir" "$1"
	printf '%s\n' "$dir/$3"
}

go_install() { GOFLAGS='' CGO_ENABLED=0 GOBIN=$1/out go install "$pin"; }

npm_install() {
	need node:nodejs npm:npm
	# shellcheck disable=SC2086 # a list of words
	npm install --prefix "$1/out" --silent --no-audit --no-fund --ignore-scripts $pin
}

# A conda environment cannot be moved, so it is made beside the folder that
# marks it complete.
conda_install() {
	have micromamba || die "$tool comes from conda-forge: install micromamba"
	rm -rf "$dir.env"
	micromamba create --quiet --yes --prefix "$dir.env" --override-channels --channel conda-forge "$pin"
	mkdir "$1/out"
	ln -s "$dir.env/bin" "$1/out/bin"
}

case ${tool:=${1:-}} in
test)
	have apt-get || { need git:git git-lfs:git-lfs ssh-keygen:openssh-client python3:python3 node:nodejs && exit; }
	need git:git git-lfs:git-lfs ssh-keygen:openssh-client python3:python3 node:nodejs jq:jq ps:procps \
		man:man-db zsh:zsh fish:fish /usr/share/bash-completion/bash_completion:bash-completion
	;;
golangci-lint) provide go_install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2 . ;;
actionlint) provide go_install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 . ;;
biome) provide npm_install @biomejs/biome@2.6.9 node_modules/.bin ;;
ruff) provide npm_install @astral-sh/ruff-wasm-nodejs@0.17.3 node_modules ;;
hook-managers) provide npm_install 'husky@9.1.7 lefthook@2.3.3' node_modules/.bin ;;
current-git) provide conda_install git=2.56.0 bin ;;
*) die "unknown tool: $tool" ;;
esac
