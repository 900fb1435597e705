package cli

import (
	"math"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/cli/demo"
	"github.com/darn/darn/internal/host/workspace"
)

func (a *program) demoCommand() *cobra.Command {
	o, pause := demo.Options{Progress: a.progress}, 0
	cmd := &cobra.Command{
		Use: "demo", Short: "Back-test the bounds on ticks and on probes, on generated projects", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if a.parsed = true; o.Bugs < 1 || o.Bugs > 500 || o.Modules < 1 || o.Modules > 4096 || pause < 0 || pause > 10_000 {
				return usage("--bugs takes 1 to 500, --modules 1 to 4096 and --tick-ms 0 to 10000.", "A value is out of range.")
			}
			for _, program := range []string{"python3", "git"} {
				if _, err := exec.LookPath(program); err != nil {
					return usage("Install it, or put it on PATH.", "The demo needs "+program+".")
				}
			}
			if o.Home, err = workspace.Home(""); err != nil {
				return err
			}
			r, err := demo.Run(cmd.Context(), o)
			if err != nil {
				return err
			}
			if !r.Held {
				a.exit = exitNotFixed
			}
			a.show(r, func() { a.printDemo(r, time.Duration(pause)*time.Millisecond) })
			return nil
		},
	}
	cmd.Flags().IntVar(&o.Bugs, "bugs", 10, "how many bugs the engine gets; every fifth cannot be repaired")
	cmd.Flags().IntVar(&o.Modules, "modules", 64, "how many changed modules hide the culprit")
	cmd.Flags().IntVar(&pause, "tick-ms", 80, "the pause after each line of the drawing, in milliseconds; the work never waits")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 1, "chooses the faults and the culprit")
	return cmd
}

func (a *program) printDemo(r *demo.Report, pause time.Duration) {
	s := a.out
	bar := func(full, size int) string {
		return strings.Repeat("█", full) + strings.Repeat("·", max(size-full, 0))
	}
	s.line(s.paint(bold, "Ticks of each bug, of at most %d"), r.BugBound)
	for _, bug := range r.Bugs {
		s.line("%s  "+s.paint(cyan, "%s")+" %2d  %s", bug.ID, bar(bug.Ticks, r.BugBound), bug.Ticks, bug.State)
		time.Sleep(pause)
	}
	s.line("All %d ended in %d ticks, of at most %d.\n", len(r.Bugs), r.Ticks, r.TickBound)
	s.line(s.paint(bold, "Bits of uncertainty after each probe"))
	for i, bits := range r.Bisection.Bits {
		s.line("%3d  "+s.paint(cyan, "%s")+" %5.2f", i+1, bar(int(math.Round(4*bits)), int(math.Round(4*r.Bisection.Bits[0]))), bits)
		time.Sleep(pause)
	}
	s.line("Among %d hunks the fault was planted in %s. That took %d probes, of at most %d.",
		r.Bisection.Candidates, r.Planted, r.Bisection.Probes, r.ProbeBound)
	if r.Held {
		s.line(s.paint(green, "✓")+" Both bounds hold. The log is that of run %s.", r.Run)
	} else {
		s.line(s.paint(red, "✗")+" The back-test fails. The log is that of run %s.", r.Run)
	}
}
