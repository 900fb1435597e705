#!/bin/sh
# Makes english.txt.gz from SCOWL 2020.12.07, in the folder given or where Debian's package "scowl" puts it.
#
# Size 60 is that of a spell checker: larger ones hold rare words that are also common typos. Most runs of two or
# three letters are some rare word, so short words are taken only from the smaller sizes.
set -eu
export LC_ALL=C
from=${1:-/usr/share/dict/scowl}

# words SHORTEST LIST SIZE...
words() {
	shortest=$1 list=$2
	shift 2
	for size; do cat "$from/$list.$size"; done | tr '[:upper:]' '[:lower:]' | grep -E "^[a-z]{$shortest,}\$"
}

{
	words 2 english-words 10
	words 3 english-words 20 35 40
	for list in english american british; do words 4 $list-words 10 20 35 40 50 55 60; done
	words 4 english-upper 10 35 40
	words 4 special-hacker 50
} | sort -u | gzip -9n >"$(dirname "$0")/english.txt.gz"
