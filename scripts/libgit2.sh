#!/bin/sh
# Prints the prefix of a static libgit2 1.5, building it on first use.
#
# The source is Debian 12's, which carries security patches. Elsewhere on Linux,
# set LIBGIT2_SOURCE to an unpacked libgit2 1.5.
set -eu
. "$(dirname "$0")/lib.sh"

# git does all the networking. Leaving TLS and SSH out makes every start faster.
options='-DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF
-DBUILD_TESTS=OFF -DBUILD_CLI=OFF -DUSE_HTTPS=OFF -DUSE_SSH=OFF -DUSE_GSSAPI=OFF
-DUSE_NTLMCLIENT=OFF -DREGEX_BACKEND=regcomp -DUSE_HTTP_PARSER=system'
# A static glibc cannot look up hosts or users, and libgit2 is never asked to,
# so those two calls go to a stub that fails.
cflags='-Dgetaddrinfo=git_no_lookup -Dgetpwuid_r=git_no_lookup_user'
stub='int git_no_lookup(void) { return -1; } int git_no_lookup_user(void) { return -1; }'
prefix=$cache/libgit2-1.5-$(uname -m)-$(printf %s "$options $cflags $stub" | cksum | cut -d' ' -f1)

# source_lists writes deb-src twins of the system's Debian 12 sources into $1.
source_lists() {
	cat /etc/apt/sources.list /etc/apt/sources.list.d/*.list 2>/dev/null |
		sed -n 's/^deb\([[:space:]].*[[:space:]]\(bookworm\|oldstable\).*\)/deb-src\1/p' >"$1/system.list"
	for file in /etc/apt/sources.list.d/*.sources; do
		[ -f "$file" ] || continue
		awk -v RS= -v ORS='\n\n' '/Suites:[^\n]*(bookworm|oldstable)/' "$file"
	done | sed 's/^Types:.*/Types: deb-src/' >"$1/system.sources"
}

# download unpacks Debian's source package in the current folder. It uses lists
# of its own, so it needs no rights and leaves the system's apt alone.
download() {
	mkdir -p apt/sources apt/lists/partial apt/cache
	source_lists apt/sources
	set -- -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/apt/sources" \
		-o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache"
	apt-get "$@" update || true
	apt-get "$@" source libgit2 && mv libgit2-1.5*/ source
}

compile() {
	# shellcheck disable=SC2086 # a list of words
	cmake -S "$1" -B build $options "-DCMAKE_C_FLAGS=$cflags" "-DCMAKE_INSTALL_PREFIX=$prefix" &&
		cmake --build build --parallel "$(nproc)" &&
		DESTDIR=$PWD/stage cmake --install build &&
		mv "stage$prefix" out &&
		echo "$stub" | gcc -c -x c -o stub.o - &&
		ar rs out/lib/libgit2.a stub.o &&
		cp "$1/COPYING" out/
}

build() {
	source=${LIBGIT2_SOURCE:+$(cd "$LIBGIT2_SOURCE" && pwd)}
	log=$cache/libgit2.log
	cd "$1"
	need cmake:cmake
	if [ -z "$source" ]; then
		need dpkg-source:dpkg-dev
		download >"$log" 2>&1 || die "could not download the source of libgit2, see $log"
	fi
	grep -q 'LIBGIT2_VERSION *"1\.5\.' "${source:=source}/include/git2/version.h" ||
		die "$source is not libgit2 1.5"
	compile "$source" >"$log" 2>&1 || die "libgit2 did not compile, see $log"
}

[ "$(uname -s)" = Linux ] || die "libgit2 is linked only on Linux"
[ -d "$prefix" ] || [ -n "${LIBGIT2_SOURCE:-}" ] || grep -qs '^12' /etc/debian_version ||
	die "no libgit2 1.5: this is not Debian 12 and LIBGIT2_SOURCE is not set"
need gcc:gcc pkg-config:pkg-config /usr/include/stdio.h:libc6-dev \
	/usr/include/zlib.h:zlib1g-dev /usr/include/http_parser.h:libhttp-parser-dev
[ -d "$prefix" ] || say "building libgit2 1.5, once (about a minute)"
once "$prefix" build
printf '%s\n' "$prefix"
