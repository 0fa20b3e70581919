# shellcheck shell=sh
# Shared by the scripts beside this file, which source it.

# Downloads and builds are kept outside the checkout, so clones share them.
# shellcheck disable=SC2034
cache=${RECEIPTS_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/git-receipts-build}

say() { printf '%s\n' "$*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# as_root runs a command with root's rights if that needs no password.
as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

# need installs the Debian packages whose command or file is missing. Each
# argument is COMMAND:PACKAGE or /FILE:PACKAGE. Without the right to install,
# it names the packages and fails.
need() {
	missing=
	for pair; do
		[ -e "${pair%:*}" ] && [ "${pair#/}" != "$pair" ] && continue
		have "${pair%:*}" || missing="$missing ${pair#*:}"
	done
	[ -n "$missing" ] || return 0
	have apt-get || die "missing packages (by their Debian names):$missing"
	as_root true 2>/dev/null || die "missing packages: run sudo apt-get install$missing"
	# One unreachable third-party source fails the update but not the install.
	as_root apt-get -qq update >/dev/null 2>&1 || true
	# shellcheck disable=SC2086 # a list of words
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
		install --no-install-recommends $missing >/dev/null ||
		die "could not install:$missing"
}

# once DIR FUNCTION makes DIR, unless it exists, by calling FUNCTION with an
# empty scratch folder in which it must create "out". DIR appears whole or not
# at all, and concurrent callers wait for the first.
once() (
	[ ! -d "$1" ] || exit 0
	mkdir -p "$(dirname "$1")"
	if have flock; then
		exec 9>"$1.lock"
		flock 9
		[ ! -d "$1" ] || exit 0
		rm -rf "$1".tmp.*
	fi
	scratch=$(mktemp -d "$1.tmp.XXXXXX")
	trap 'rm -rf "$scratch"' EXIT
	trap 'exit 1' HUP INT TERM
	"$2" "$scratch" >&2
	[ -d "$1" ] || mv "$scratch/out" "$1"
)
