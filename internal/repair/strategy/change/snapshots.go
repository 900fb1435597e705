package change

import (
	"context"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/repair/strategy"
)

var snapshotWords = regexp.MustCompile(`(?i)snapshot|golden|[ "]-update\b`)

func isSnapshot(p *strategy.Problem) bool {
	return p.First().AtRunTime && snapshotWords.MatchString(p.Report.Output)
}

// updated returns what the runner writes when it is told to accept the present output.
func updated(ctx context.Context, p *strategy.Problem) patch.Patch {
	for _, call := range p.Calls() {
		for _, runner := range p.Packs.Runners() {
			for _, fixer := range runner.Snapshots {
				if task, ok := fixer.Of(call); ok {
					if changes := edited(written(ctx, p.Site, p.Project, task)); len(changes) > 0 {
						return patch.From(changes)
					}
				}
			}
		}
	}
	return nil
}
