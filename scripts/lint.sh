#!/bin/sh
# Runs every linter, or one kind. FIX=1 also applies the formatters.
#
#	scripts/lint.sh [go [PACKAGE...] | shell | actions | python | js]
set -eu
cd "$(dirname "$0")/.."
. scripts/lib.sh

# each PATHSPEC COMMAND... runs COMMAND on the project's matching files, test data apart.
each() {
	pathspec=$1
	shift
	git ls-files -z --cached --others --exclude-standard -- "$pathspec" ':!*/testdata/*' | xargs -0 -r "$@"
}

# Two passes cover both sides of every build tag.
lint_go() {
	bin=$(scripts/tools.sh golangci-lint)
	# Cached findings name their files by full path, so no other checkout can use them.
	GOLANGCI_LINT_CACHE=$PWD/bin/.lint-cache
	export GOLANGCI_LINT_CACHE
	EXTRA_TAGS=real scripts/with-libgit2.sh "$bin/golangci-lint" run ${FIX:+--fix} "$@"
	LIBGIT2=off scripts/with-libgit2.sh "$bin/golangci-lint" run "$@"
}

lint_shell() {
	need shellcheck:shellcheck
	each '*.sh' shellcheck --external-sources --source-path=SCRIPTDIR --source-path=. .ci/run
	each '*.bash' shellcheck --shell=bash
}

# actionlint reads action.yml only through workflows that use it from their own
# repository, so the recipes are checked in a scratch one.
lint_actions() (
	need shellcheck:shellcheck
	bin=$(scripts/tools.sh actionlint)
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	mkdir -p "$scratch/.git" "$scratch/.github/workflows"
	cp action.yml "$scratch"
	for recipe in docs/recipes/github-*.yml; do
		sed 's|OWNER/git-receipts@main|./|' "$recipe" >"$scratch/.github/workflows/${recipe##*/}"
	done
	cd "$scratch"
	"$bin/actionlint"
)

lint_python() {
	need node:nodejs mypy:mypy
	modules=$(scripts/tools.sh ruff)
	each '*.py' env NODE_PATH="$modules" node scripts/ruff.cjs
	# Each plugin is a program of its own, and its host is not installed here.
	each '*.py' -n 1 mypy --cache-dir="$cache/mypy" --no-error-summary \
		--ignore-missing-imports --disallow-untyped-defs --warn-unreachable
}

lint_js() {
	bin=$(scripts/tools.sh biome)
	each '*.*js' "$bin/biome" check ${FIX:+--write} --error-on-warnings --indent-style=space --line-width=100
}

case ${1:-all} in
all) for kind in shell actions python js go; do "lint_$kind"; done ;;
go | shell | actions | python | js) kind=$1 && shift && "lint_$kind" "$@" ;;
*) die "usage: scripts/lint.sh [go [PACKAGE...] | shell | actions | python | js]" ;;
esac
