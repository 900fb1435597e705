#!/bin/sh
# Usage: tools/release.sh [FOLDER]
# Builds this machine's archive, wheel and npm package, on Linux also a .deb, and SHA256SUMS. The version is the one that Go gives the commit.
set -eu
umask 022
mkdir -p "${1:-dist}"
out=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
os=$(go env GOOS) arch=$(go env GOARCH)

# A static program runs on any Linux, whatever its C library.
link=
[ "$os" != linux ] || link='-linkmode external -extldflags -static'
MACOSX_DEPLOYMENT_TARGET=12.0 CGO_ENABLED=1 go build -buildvcs=true -trimpath -tags netgo,osusergo -ldflags "-s -w $link" -o "$stage/darn" ./cmd/darn
version=$(go version -m "$stage/darn" | awk '$1 == "mod" { print $3 }')
case $version in
v*) version=${version#v} ;;
*) echo "The program has no version. Build it in a git clone." >&2 && exit 1 ;;
esac

name=darn_${version}_${os}_$arch
files=$stage/$name
mkdir -p "$files/completions"
mv "$stage/darn" "$files"
cp -R LICENSE ./*.md docs "$files"
for shell in bash zsh fish; do "$files/darn" completion "$shell" >"$files/completions/darn.$shell"; done
# The licences of what is linked in ask to be passed on.
{ echo "go $(go env GOROOT)" && go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/darn | sort -u; } |
	while read -r module dir; do
		[ -z "$module" ] || find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec printf '\n=== %s ===\n\n' "$module" \; -exec cat {} \;
	done >"$files/THIRD_PARTY_LICENSES"
printf '\n=== SCOWL ===\n\n' | cat - internal/base/spell/LICENSE-scowl >>"$files/THIRD_PARTY_LICENSES"
tar -czf "$out/$name.tar.gz" -C "$stage" "$name"
python3 tools/packages.py "$files" "$version" "$os" "$arch" "$out"

if [ "$os" = linux ]; then
	deb=$stage/deb
	install -D "$files/darn" "$deb/usr/bin/darn"
	install -Dm644 "$files/completions/darn.bash" "$deb/usr/share/bash-completion/completions/darn"
	install -Dm644 "$files/completions/darn.zsh" "$deb/usr/share/zsh/vendor-completions/_darn"
	install -Dm644 "$files/completions/darn.fish" "$deb/usr/share/fish/vendor_completions.d/darn.fish"
	mkdir -p "$deb/DEBIAN" "$deb/usr/share/doc/darn"
	install tools/deb/postinst tools/deb/postrm "$deb/DEBIAN"
	cp -R ./*.md docs "$deb/usr/share/doc/darn"
	cat LICENSE "$files/THIRD_PARTY_LICENSES" >"$deb/usr/share/doc/darn/copyright"
	# For Debian, it is "~" that puts a pre-release before its release.
	cat >"$deb/DEBIAN/control" <<-CONTROL
		Package: darn
		Version: $(echo "$version" | tr - '~')
		Architecture: $(dpkg --print-architecture)
		Maintainer: The darn project <darn@localhost>
		Installed-Size: $(du -sk "$deb/usr" | cut -f1)
		Recommends: bubblewrap, git
		Suggests: chromium
		Section: devel
		Priority: optional
		Homepage: https://github.com/darn/darn
		Description: turns a failing command green with a small, proven patch
	CONTROL
	dpkg-deb --root-owner-group -Zgzip --build "$deb" "$out/$name.deb" >/dev/null
fi

cd "$out"
if command -v sha256sum >/dev/null; then sha256sum darn_*; else shasum -a 256 darn_*; fi | tee SHA256SUMS
