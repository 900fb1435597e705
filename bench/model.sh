#!/bin/bash
# Compares darn and a model with that model alone, in repairs and tokens. The arguments are flags of darn fix.
#
#   bench/model.sh --repair-mode claude
#   CASES='mine/*.txtar' bench/model.sh --repair-mode openai --model gpt-6-sol
#
# Alone, the model has darn's brief, tools and gate, but no other strategy and no research. Each run has a new memory.
# An archive has a "command:" that fails, and a "holds:" that darn never sees: a shell line that only a right repair passes.
set -u
# shellcheck source=bench/archive.sh
. "$(dirname "$0")/archive.sh"
darn=${DARN:-darn}
[ $# -gt 0 ] || { echo "Name a model, as in: $0 --repair-mode claude" >&2 && exit 2; }

try() { # archive, flags. Prints the outcome, the tokens and the stop reason.
	local archive=$1 top state tokens stop
	top=$(mktemp -d) && shift
	mkdir "$top/project" && cd "$top/project" && git init -qb main && unpack "$archive" 2 && commit start || exit
	export DARN_HOME=$top/home PYTHONDONTWRITEBYTECODE=1
	read -r state tokens stop < <("$darn" fix --json --quiet "$@" "$(field "$archive" command)" | python3 -c '
import json, sys
r = json.load(sys.stdin)
if "error" in r: sys.exit(print("ERROR 0", r["error"]["code"]))
print("written" if r["applied"] else "review" if r["success"] else "missed", r["cost"]["inputTokens"] + r["cost"]["outputTokens"], r["stopReason"])')
	if [ "$state" = written ]; then
		sh -c "$(field "$archive" holds)" &>/dev/null && state=right || state=WRONG
	elif [ -n "$(git status --porcelain)" ]; then
		state=WRONG
	fi
	printf '%-6s %6d %-14s' "${state:-ERROR}" "${tokens:-0}" "${stop:-none}"
	rm -rf "$top"
}

rows=
for archive in ${CASES:-"$(dirname "$0")"/small/*.txtar}; do
	archive=$(realpath "$archive")
	printf -v row '%-24s with darn: %s  alone: %s\n' "$(basename "$archive" .txtar)" \
		"$(try "$archive" "$@")" "$(try "$archive" "$@" --strategies model --research none)"
	printf %s "$row" && rows+=$row
done
printf %s "$rows" | awk '
	function total(name, side) {
		printf "%s: %d right, %d in review, %d wrong, %d errors, of %d; %d tokens\n", name, count[side, "right"], count[side, "review"],
			count[side, "WRONG"], count[side, "ERROR"], NR, tokens[side]
	}
	{ count[1, $4]++; tokens[1] += $5; count[2, $8]++; tokens[2] += $9 }
	END { total("With darn", 1); total("Alone", 2) }'
