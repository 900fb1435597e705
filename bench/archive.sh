# shellcheck shell=bash
# What the benchmarks on text archives share. An archive has "key: value" lines, and then files after "-- name --" lines.

unpack() { # archive, side of the arrow in «old→new»
	LC_ALL=C.UTF-8 sed -E "s/«([^→]*)→([^»]*)»/\\$2/g" "$1" | awk '
		/^-- .* --$/ { file = $2; system("mkdir -p $(dirname " file ")"); printf "" >file; next }
		file { print >file }'
}
commit() { git add -A && git -c user.name=darn -c user.email=darn@example.com commit -qm "$1"; }
field() { sed -n "s/^$2: //p" "$1"; } # archive, key
