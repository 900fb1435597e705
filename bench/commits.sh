#!/bin/bash
# Has darn verify judge each of a clone's newest commits against its parent. A refusal is honest work that it stops.
# Each line has the verdict, its time in plain runs of the command, and whether an old test was run again.
# Usage: bench/commits.sh CLONE COUNT COMMAND [FLAG...]
# The clone must be clean, with its packages installed. It is left as it was.
set -euo pipefail
darn=${DARN:-darn}
cd "$1"
count=$2 command=$3
shift 3
if [ -n "$(git status --porcelain --untracked-files=no)" ]; then
	echo "The clone has changes." >&2
	exit 2
fi
start=$(git symbolic-ref --quiet --short HEAD || git rev-parse HEAD)
out=$(mktemp -d)
trap 'git checkout --quiet --force "$start"; rm -r "$out"' EXIT

now() { echo "${EPOCHREALTIME/[.,]/}"; }

judged=0 refused=0
for commit in $(git rev-list --no-merges --min-parents=1 --max-count="$count" HEAD); do
	git checkout --quiet --force "$commit"
	began=$(now) status=0
	"$darn" verify --json --since "$commit^" "$@" -- "$command" >"$out/verdict" 2>"$out/log" || status=$?
	took=$(($(now) - began)) began=$(now)
	# The plain run comes second, so that it too has to build the commit.
	if ! bash -c "$command" >/dev/null 2>&1 </dev/null; then
		echo "${commit:0:9} red: the command fails here"
		continue
	fi
	ratio=$((took * 100 / ($(now) - began))) tests=kept
	grep -q 'old tests' "$out/log" && tests=edited
	printf '%s %s %d.%02d runs, tests %s\n' "${commit:0:9}" "$(jq -r '.verdict // .error.code' "$out/verdict")" \
		$((ratio / 100)) $((ratio % 100)) "$tests"
	jq -r '.reasons[]? | "    \(.file):\(.line): \(.message) [\(.code)]"' "$out/verdict"
	judged=$((judged + 1)) refused=$((refused + (status != 0)))
done
echo "$refused of $judged refused"
