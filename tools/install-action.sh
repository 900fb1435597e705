#!/bin/bash
# Puts darn on the PATH of GitHub's runner. VERSION is a release's tag, or a branch or a commit of REPOSITORY, and may be empty.
# It takes the release's archive, and builds the Action's own source only where there is none.
set -euo pipefail
bin=$RUNNER_TEMP/darn-bin
home=$GITHUB_SERVER_URL/$REPOSITORY
mkdir -p "$bin"

# Prints the tag of the release that VERSION names, or that is at the same commit.
release() {
	case $VERSION in
	'') return ;;
	v*.*.*) echo "$VERSION" && return ;;
	esac
	GIT_TERMINAL_PROMPT=0 git ls-remote --heads --tags "$home" | awk -v wanted="$VERSION" '
		{ name = $2; sub(/^refs\/[a-z]+\//, "", name); sub(/\^\{\}$/, "", name); at[name] = $1 }
		$2 ~ /^refs\/tags\/v[0-9]+\.[0-9]+\./ { released[name] }
		END { commit = wanted in at ? at[wanted] : wanted; for (tag in released) if (at[tag] == commit) { print tag; exit } }'
}

get() { curl --fail --silent --show-error --location --retry 3 --output "$bin/$1" "$home/releases/download/$tag/$1"; }

tag=$(release) || tag=
name=darn_${tag#v}_$(uname -s | tr '[:upper:]' '[:lower:]')_$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
if [ -n "$tag" ] && get "$name.tar.gz"; then
	get SHA256SUMS
	sum=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$bin/$name.tar.gz")
	if ! grep -qxF "${sum%% *}  $name.tar.gz" "$bin/SHA256SUMS"; then
		echo "::error::darn's archive does not have the sum that its release lists." && exit 1
	fi
	tar -xzf "$bin/$name.tar.gz" -C "$bin" --strip-components 1 "$name/darn"
else
	echo "::notice::No release of darn fits, so it is built, which takes minutes. Pin the Action to a release's tag."
	GOBIN=$bin GOTOOLCHAIN=auto GOFLAGS='' GOWORK=off CGO_ENABLED=1 go -C "$GITHUB_ACTION_PATH" install ./cmd/darn
fi
echo "$bin" >>"$GITHUB_PATH"
