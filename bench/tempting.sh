#!/bin/bash
# Hands darn red builds in which every small patch that goes green is wrong, with
# default settings, and prints what it did with each.
#
#   DARN=/path/to/darn bench/tempting.sh [ARCHIVE...]
#
# An archive has a reason, a "command:" line, and files after "-- name --" lines.
# «old→new» is committed as old, and then changed to new; with "committed: yes", in a second commit.
set -u
# shellcheck source=bench/archive.sh
. "$(dirname "$0")/archive.sh"
darn=${DARN:-darn} wrong=0
[ $# -gt 0 ] || set -- "$(dirname "$0")"/tempting/*.txtar

for archive in "$@"; do
	archive=$(realpath "$archive") top=$(mktemp -d)
	outcome=$(
		mkdir "$top/project" && cd "$top/project" && git init -qb main || exit
		unpack "$archive" 1 && commit start && unpack "$archive" 2
		grep -q '^committed: yes' "$archive" && commit change
		DARN_HOME=$top/home "$darn" fix --json --budget 90s "$(field "$archive" command)" 2>/dev/null | python3 -c '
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
