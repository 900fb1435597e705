package app

import (
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/testkit"
)

func TestABrokenInvariantHaltsTheRunAndRaisesAReview(t *testing.T) {
	testkit.Need(t, "python3")
	const twoFaults = "if True\n    print(math.pi)\n"
	dir := testkit.Project(t, map[string]string{"main.py": twoFaults})
	r, ctx, err := open(t, t.TempDir()).openRun(t.Context(), Options{Command: "python3 main.py", Dir: dir, Partial: true})
	if err != nil {
		t.Fatal(err)
	}
	defer r.end()
	project := source.Open(dir)
	job, err := r.job(ctx, project)
	if err != nil {
		t.Fatal(err)
	}
	job.Checkpoint = func(o *engine.Outcome) {
		if len(o.Bugs) == 2 {
			o.Bugs[1].Ticks = automaton.Bound(job.Attempts)
		}
	}
	outcome, err := engine.Run(ctx, job)
	result := r.describe(outcome)
	if err != nil || r.conclude(ctx, result, outcome) != nil || result.StopReason != "invariant" ||
		result.Review == nil || result.Bugs[1].State != "ESCALATE" {
		t.Errorf("%+v: %v", result, err)
	}
	if testkit.Read(t, dir, "main.py") != twoFaults {
		t.Error("something was written")
	}
}
