# Sums up coverage in the format of lang.Search.Cover, which may be far too long to keep.
# For each span that a failing test ran it prints how many failing and passing tests ran it,
# how often it ran in the failing ones, in all and in none, and how many failing ones were heard.
/^@@ (fail|pass|all|none)$/ { kind = $2; section++; heard = 0; next }
kind && /:[0-9]+-[0-9]+ [0-9.e+]+$/ {
	span = substr($0, 1, length($0) - length($NF) - 1)
	if (kind == "fail" && !heard) failing++
	if (last[span] != section) tests[kind, span]++
	runs[kind, span] += $NF; last[span] = section; heard = 1
}
END {
	for (span in last) if (tests["fail", span])
		printf "%s %d %d %.0f %.0f %.0f %d\n", span, tests["fail", span], tests["pass", span], runs["fail", span], runs["all", span], runs["none", span], failing
}
