package check

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
)

// Width returns how many isolated runs of a check may be made at once.
func Width(c Check) int {
	if command, ok := c.(Command); ok && command.Sandbox.SideBySide() {
		return runtime.GOMAXPROCS(0)
	}
	return 1
}

// Beside returns a check that may run while other views are open.
func Beside(c Check) Check {
	if command, ok := c.(Command); ok {
		command.beside = true
		return command
	}
	return c
}

// Several runs a check on some versions. Those that are all isolated share no port, and so run side by side.
func Several(ctx context.Context, c Check, versions ...*source.Project) ([]*diag.Report, error) {
	reports := make([]*diag.Report, len(versions))
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(Width(c)); slices.ContainsFunc(versions, func(v *source.Project) bool { return !v.Invented() }) {
		group.SetLimit(1)
	}
	if len(versions) > 1 {
		c = Beside(c)
	}
	for i, version := range versions {
		group.Go(func() (err error) {
			reports[i], err = c.Run(ctx, version)
			return err
		})
	}
	return reports, group.Wait()
}
