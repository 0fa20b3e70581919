#!/bin/sh
# Builds the release packages of a version into dist/: for this machine's Linux,
# a static tarball and a .deb with libgit2 inside; for macOS, cross-built
# tarballs on git's plumbing. The same commit and tools give the same bytes.
set -eu
cd "$(dirname "$0")/.."
. scripts/lib.sh

version=${1:?usage: scripts/dist.sh VERSION}
libgit2=$(scripts/libgit2.sh) || die "a release for Linux needs libgit2"
need dpkg-deb:dpkg
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
export SOURCE_DATE_EPOCH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

quote_licence() { printf '\n==== %s ====\n\n' "$1" && cat "$2"; }

# third_party prints the licence of everything linked in, for $GOOS.
third_party() {
	scripts/with-libgit2.sh go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' \
		./cmd/git-receipts | sort -u | while read -r module dir; do
		for file in "$dir"/LICEN[CS]E* "$dir"/COPYING* "$dir"/NOTICE*; do
			[ ! -f "$file" ] || quote_licence "$module" "$file"
		done
	done
	[ ! -f "$(go env GOROOT)/LICENSE" ] || quote_licence Go "$(go env GOROOT)/LICENSE"
	[ "$LIBGIT2" = required ] || return 0
	quote_licence libgit2 "$libgit2/COPYING"
	for package in libhttp-parser-dev zlib1g-dev libc6-dev; do
		quote_licence "$package" "/usr/share/doc/$package/copyright"
	done
}

# tarball OS ARCH LIBGIT2 leaves the package's files in $tree as well.
tarball() {
	export GOOS="$1" GOARCH="$2" LIBGIT2="$3"
	name=git-receipts-$version-$GOOS-$GOARCH
	tree=$work/$name
	make --no-print-directory all install VERSION="$version" BIN="$work/program" DESTDIR= PREFIX="$tree"
	docs=$tree/share/doc/git-receipts
	mkdir -p "$docs"
	cp -R README.md LICENSE NOTICE docs "$docs"
	third_party >"$docs/THIRD-PARTY"
	tar -C "$work" --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
		-czf "dist/$name.tar.gz" "$name"
}

# deb repacks $tree as Debian lays things out.
deb() {
	root=$work/deb
	arch=$(dpkg --print-architecture)
	case $version in
	v[0-9]*.* | [0-9]*.*) number=${version#v} ;;
	*) number=0~$version ;;
	esac
	number=$(printf %s "$number" | tr - +)
	mkdir -p "$root/DEBIAN"
	cp -R "$tree" "$root/usr"
	mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
	gzip -9n "$root/usr/share/man/man1/git-receipts.1"
	cat LICENSE NOTICE >"$root/usr/share/doc/git-receipts/copyright"
	cat >"$root/DEBIAN/control" <<-CONTROL
		Package: git-receipts
		Version: $number
		Architecture: $arch
		Maintainer: ${MAINTAINER:-The git-receipts authors}
		Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
		Depends: git (>= 1:2.31)
		Recommends: openssh-client
		Section: vcs
		Priority: optional
		Description: hold pushes and coding agents to checks that really ran
		 Runs a repository's checks, keeps each result as a git note on the exact
		 content that was checked, and refuses a push that has no such receipt.
	CONTROL
	dpkg-deb --root-owner-group --build "$root" "dist/git-receipts_${number}_$arch.deb" >/dev/null
}

rm -rf dist
mkdir dist
tarball linux "$(go env GOHOSTARCH)" required
deb
tarball darwin amd64 off
tarball darwin arm64 off
(cd dist && sha256sum git-receipts* | tee SHA256SUMS)
