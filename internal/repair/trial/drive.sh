# Runs a process's program again for each candidate that it reaches, on every core. $1 is the process.
# It succeeds if the program passes as it is, and may then go on.
ulimit -c 0 -f 20000
mapfile -d '' argv <"/proc/$1/cmdline"
program=$(readlink "/proc/$1/exe")
reached=$DARN_RIG/reached.$$
: >"$reached"

TIMEFORMAT='%3U %3S'

# try CANDIDATE MILLISECONDS [AGAIN] sets status.
try() {
	local seconds text user system out=$DARN_RIG/out.$BASHPID
	printf -v seconds '%d.%03d' $(($2 / 1000)) $(($2 % 1000))
	{ time DARN_PICK=$1 DARN_REACHED=$reached timeout --foreground -s KILL "$seconds" "$program" "${argv[@]:1}" </dev/null >"$out" 2>&1; } 2>"$out.time"
	case $? in 0) status=pass ;; 124 | 137) status=slow ;; *) status=fail ;; esac
	# On a busy machine it may not have had its turn.
	if [[ $status == slow && -z $3 ]] && read -r user system < <(tail -n 1 "$out.time") && (((10#${user//[!0-9]/} + 10#${system//[!0-9]/}) * 3 < $2)); then
		try "$1" $(($2 * 5)) again
		return
	fi
	IFS= read -r -N 16000 text <"$out"
	(($1)) || text+=$'\n'$(<"$reached")
	printf '\n@@ %s %s %s %s\n%s' "$1" $status $$ "$program" "$text" >>"$DARN_RIG/results.$BASHPID"
}

began=${EPOCHREALTIME/[.,]/}
try 0 "$DARN_FIRST"
original=$status limit=$DARN_LEAST
[[ $original == slow ]] || ((limit += (${EPOCHREALTIME/[.,]/} - began) * DARN_TIMES / 1000))
# One failure is enough to break a program that passes.
[[ $original == pass && $program == *.test ]] && argv=("${argv[0]}" -test.failfast "${argv[@]:1}")

open=() candidates=()
while read -r _ first end; do
	for ((i = first; i < end; i++)); do open[i]=1; done
done <"$reached"
for i in $DARN_PICKS; do
	[[ ${open[i]} && ! -e $DARN_RIG/broke.$i ]] && candidates+=("$i")
done
for ((worker = 0; worker < DARN_WORKERS; worker++)); do
	for ((i = worker; i < ${#candidates[@]}; i += DARN_WORKERS)); do
		try "${candidates[i]}" "$limit"
		[[ $original == pass && $status != pass ]] && : >"$DARN_RIG/broke.${candidates[i]}"
	done &
done
wait
[[ $original == pass ]]
