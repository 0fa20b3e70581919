#!/bin/sh
# Runs a command in an environment where Go links the static libgit2:
#
#	scripts/with-libgit2.sh go test ./notes
#
# LIBGIT2 says what to do: "auto" falls back to git's plumbing where libgit2
# cannot be had, "required" (the default in CI) fails there, and "off" does not
# try. EXTRA_TAGS adds build tags.
set -eu
here=$(dirname "$0")
. "$here/lib.sh"

mode=${LIBGIT2:-${CI:+required}}
tags=netgo,osusergo${EXTRA_TAGS:+,$EXTRA_TAGS}
case ${mode:=auto} in
auto | required | off) ;;
*) die "LIBGIT2 is $mode: want auto, required or off" ;;
esac

if [ "$mode" = off ]; then
	export CGO_ENABLED=0
elif prefix=$("$here/libgit2.sh"); then
	tags=$tags,libgit2,static,system_libgit2
	# Go's build cache sees CGO_LDFLAGS, but not what pkg-config answers.
	export CGO_ENABLED=1 PKG_CONFIG_PATH="$prefix/lib/pkgconfig" CGO_LDFLAGS="-L$prefix/lib"
elif [ "$mode" = required ]; then
	die "this build requires libgit2 (LIBGIT2=off builds on git's plumbing instead)"
else
	say "building on git's plumbing instead of libgit2: everything works, a little more slowly"
	export CGO_ENABLED=0
fi
GOFLAGS="$(go env GOFLAGS) -tags=$tags" exec "$@"
