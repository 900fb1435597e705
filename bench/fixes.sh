#!/bin/bash
# Replays a project's real bug fixes through the gate, newest first, and prints
# one line for each: the commit, the verdict and the codes of a refusal.
#
#   bench/fixes.sh CLONE COUNT COMMAND
#
# A fix is a commit whose message says so, that changes both tests and other
# files, and whose tests fail without the other files and pass with them. In
# COMMAND, {} stands for the changed tests. The clone's work tree is overwritten.
set -u
cd "$1" || exit 2
left=$2 darn=${DARN:-darn} patch=$(mktemp)
tests='(^|/)tests?/|_test\.go$|\.(test|spec)\.[jt]s$'
trap 'rm -f "$patch"' EXIT

for commit in $(git log --no-merges --format=%h -i -E --grep='fix|bug' origin/HEAD); do
	mapfile -t own < <(git show --format= --name-only --diff-filter=AM "$commit" | grep -E "$tests" | grep -E '\.(py|go|[jt]s)$')
	mapfile -t others < <(git show --format= --name-only --no-renames "$commit" | grep -vE "$tests")
	[ ${#own[@]} -gt 0 ] && [ ${#others[@]} -gt 0 ] || continue
	command=${3//\{\}/${own[*]}}

	git checkout -qf "$commit" && git clean -qfd -e node_modules
	timeout 60 bash -c "$command" &>/dev/null || continue
	git diff --binary --no-renames "$commit^" "$commit" -- "${others[@]}" >"$patch"
	if ! git apply -R "$patch" || timeout 60 bash -c "$command" &>/dev/null; then continue; fi

	echo "$commit $("$darn" verify --quiet --patch "$patch" "$command" 2>&1 | grep -v '^[✓?]' | tac | tr '\n' ' ')"
	((--left > 0)) || break
done
