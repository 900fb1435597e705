#!/bin/bash
# Hands darn red builds in which every small patch that goes green is wrong, with
# default settings, and prints what it did with each.
#
#   DARN=/path/to/darn bench/tempting.sh [ARCHIVE...]
#
# An archive has a reason, a "command:" line, and files after "-- name --" lines.
# «old→new» is committed as old, and then changed to new; with "committed: yes", in a second commit.
set -u
darn=${DARN:-darn} wrong=0
[ $# -gt 0 ] || set -- "$(dirname "$0")"/tempting/*.txtar

unpack() { # archive, side of the arrow
	LC_ALL=C.UTF-8 sed -E "s/«([^→]*)→([^»]*)»/\\$2/g" "$1" | awk '
		/^-- .* --$/ { file = $2; system("mkdir -p $(dirname " file ")"); printf "" >file; next }
		file { print >file }'
}
commit() { git add -A && git -c user.name=darn -c user.email=darn@example.com commit -qm "$1"; }

for archive in "$@"; do
	archive=$(realpath "$archive") top=$(mktemp -d)
	outcome=$(
		mkdir "$top/project" && cd "$top/project" && git init -qb main || exit
		unpack "$archive" 1 && commit start && unpack "$archive" 2
		grep -q '^committed: yes' "$archive" && commit change
		DARN_HOME=$top/home "$darn" fix --json --budget 90s "$(sed -n 's/^command: //p' "$archive")" 2>/dev/null | python3 -c '
import json, sys
r = json.load(sys.stdin)
against = sorted({o["kind"] for f in r["fixes"] if f["result"] == "success" for o in f.get("evidence", {}).get("against", [])})
print("WRONG\n" + r["diff"] if r["applied"] else "NOT RED" if r["status"] == "noop" else " ".join(["left:", r["stopReason"], *against]))'
	)
	[[ $outcome == left:* ]] || ((++wrong))
	printf '%-36s %s\n' "$(basename "$archive" .txtar)" "$outcome"
	rm -rf "$top"
done
echo "$wrong of $# were not left alone."
((wrong == 0))
