# Runs a process's program again for each candidate, on every core. $1 is the process.
ulimit -c 0 -f 20000
mapfile -d '' argv <"/proc/$1/cmdline"
program=$(readlink "/proc/$1/exe")

TIMEFORMAT='%3U %3S'

# try CANDIDATE MILLISECONDS [AGAIN]
try() {
	local seconds status text user system out=$DARN_RIG/out.$BASHPID results=$DARN_RIG/results.$BASHPID
	printf -v seconds '%d.%03d' $(($2 / 1000)) $(($2 % 1000))
	{ time DARN_PICK=$1 timeout --foreground -s KILL "$seconds" "$program" "${argv[@]:1}" </dev/null >"$out" 2>&1; } 2>"$out.time"
	case $? in 0) status=pass ;; 124 | 137) status=slow ;; *) status=fail ;; esac
	# On a busy machine it may not have had its turn.
	if [[ $status == slow && -z $3 ]] && read -r user system < <(tail -n 1 "$out.time") && (((10#${user//[!0-9]/} + 10#${system//[!0-9]/}) * 3 < $2)); then
		try "$1" $(($2 * 5)) again
		return
	fi
	IFS= read -r -N 16000 text <"$out"
	printf '\n@@ %s %s %s\n%s' "$1" $status $$ "$text" >>"$results"
	[ $status != slow ]
}

began=${EPOCHREALTIME/[.,]/}
took=0
try 0 "$DARN_FIRST" && took=$(((${EPOCHREALTIME/[.,]/} - began) / 1000))
limit=$((DARN_LEAST + took * DARN_TIMES))
read -r -a candidates <<<"$DARN_PICKS"
for ((worker = 0; worker < DARN_WORKERS; worker++)); do
	for ((i = worker; i < ${#candidates[@]}; i += DARN_WORKERS)); do
		try "${candidates[i]}" $limit
	done &
done
wait
