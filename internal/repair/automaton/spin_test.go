package automaton

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

// steps writes Step as a table in Promela, so that the model cannot drift from the code.
func steps(attempts int) string {
	var table strings.Builder
	seen := map[State]bool{}
	for queue := []State{{Attempts: attempts}}; len(queue) > 0; queue = queue[1:] {
		for event := Tick; event <= Fail && !seen[queue[0]]; event++ {
			s := queue[0]
			next, _ := Step(s, event)
			fmt.Fprintf(&table, ":: phase[n] == %d && timer[n] == %d && attempt[n] == %d && e == %d -> phase[n] = %d; "+
				"timer[n] = %d; attempt[n] = %d\n",
				s.Phase, s.Timer, s.Attempt, event, next.Phase, next.Timer, next.Attempt)
			queue = append(queue, next)
		}
		seen[queue[0]] = true
	}
	return "inline step(n, e) { d_step { if\n" + table.String() + "fi } }\n"
}

func TestSpinFindsNoWayPastTheBound(t *testing.T) {
	testkit.Need(t, "spin", "cc")
	// One tick less must fail, or the model would prove nothing.
	for bound, want := range map[int]string{Bound(2): "errors: 0", Bound(2) - 1: "assertion violated"} {
		dir := testkit.Project(t, map[string]string{"steps.pml": steps(2), "board.pml": testkit.Read(t, ".", "board.pml")})
		cmd := exec.CommandContext(t.Context(), "sh", "-c",
			fmt.Sprintf("spin -DBUGS=4 -DAGENTS=6 -DATTEMPTS=2 -DBOUND=%d -a board.pml && cc -O0 -w -o pan pan.c && ./pan -a", bound))
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) ||
			strings.Contains(string(out), "too small") {
			t.Errorf("with a bound of %d: %v\n%s", bound, err, out)
		}
	}
}
