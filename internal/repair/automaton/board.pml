/* The board for spin: bugs come at any time, in any order of priority, and the
   outside answers as it likes. steps.pml is written from the Go function Step. */

#define WAIT 0
#define DONE 4
#define PASS 1
#define VERIFY 3
#define ended(b) (phase[b] >= DONE)
#define busy(b) (phase[b] != WAIT && !ended(b))

byte phase[BUGS], timer[BUGS], attempt[BUGS], ticks[BUGS];
byte over; /* the bugs that have ended */

#include "steps.pml"

active proctype board() {
	byte b, event, free, came;
	bool judged;
	do
	:: over == BUGS -> break
	:: else -> atomic {
		if
		:: came < BUGS -> came++
		:: came < BUGS -> came = BUGS
		:: came > over
		fi;
		free = AGENTS;
		for (b : 0 .. BUGS - 1) {
			if
			:: busy(b) ->
				assert(free >= 3);
				free = free - 3;
				select (event : 0 .. 2);
				judged = phase[b] == VERIFY && event == PASS;
				step(b, event);
				ticks[b]++;
				assert(ticks[b] <= BOUND && timer[b] <= 3 && attempt[b] <= ATTEMPTS);
				assert((phase[b] == DONE) == judged);
				if
				:: ended(b) -> over++; phase[b] = DONE; ticks[b] = 0; attempt[b] = 0
				:: else
				fi
			:: else
			fi
		}
		/* Bugs differ only in their numbers, so the first that waits stands for any. */
		for (b : 0 .. BUGS - 1) {
			if
			:: b < came && phase[b] == WAIT && free >= 3 -> free = free - 3; step(b, 0)
			:: else
			fi
		}
		b = 0; event = 0; free = 0; judged = false
	}
	od
}

ltl all_end { <> (over == BUGS) }
