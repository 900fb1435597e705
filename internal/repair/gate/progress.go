package gate

import (
	"context"

	"github.com/darn/darn/internal/base/diag"
)

// Guard runs only the guards. It is for progress with which the check still fails.
func (j Judge) Guard(ctx context.Context, c Case, after *diag.Report) (Verdict, error) {
	t := j.newTrial(c, after)
	err := t.guardsPass(ctx)
	return t.Verdict, err
}
