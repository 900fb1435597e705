package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/strategy/model"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// A run is one call of Fix or Bisect.
type run struct {
	*harness
	history *History
	id      string
	began   time.Time
	meter   model.Meter
	drafted *source.Project // the best version, with the drafts that are left to a person
	earlier checkpoint      // of the run that it resumes
	// saved is what the last checkpoint held.
	saved struct {
		bugs  int
		spent time.Duration
		last  *engine.Version
		steps map[*engine.Version]step
	}
	upgrade *upgrade.Case // what is known of the upgrades that broke the command
	remarks []string
	web     *webRun // nil unless it repairs the findings of a walk
	closers []func()
}

// openRun returns a run that the caller must end, and a context that also ends if the run is corrected.
func (a *API) openRun(ctx context.Context, o Options) (r *run, _ context.Context, err error) {
	// Setting up is brief, and is not left half done.
	steady := context.WithoutCancel(ctx)
	o.Home = a.home
	l, err := openHarness(steady, o)
	if err != nil {
		return nil, nil, err
	}
	ctx, halt := context.WithCancel(ctx)
	r = &run{
		harness: l, id: cmp.Or(l.Run, id.New("r")), began: time.Now(), meter: model.Meter{Cap: l.MaxModelTokens},
		upgrade: &upgrade.Case{}, closers: []func(){l.command.Sandbox.Close, halt},
	}
	r.saved.steps = map[*engine.Version]step{}
	if err := r.open(steady, a, halt); err != nil {
		r.end()
		return nil, nil, err
	}
	return r, ctx, nil
}

func (r *run) open(ctx context.Context, a *API, halt func()) (err error) {
	if r.history, err = a.history(ctx, r.place, r.Owner); err != nil {
		return err
	}
	r.closers = append(r.closers, r.history.release)
	end, err := r.place.Live(r.id, halt)
	if err != nil {
		return err
	}
	r.closers = append(r.closers, end)
	logFile, err := r.openLog()
	if err == nil {
		r.closers = append(r.closers, func() { logFile.Close() })
	}
	return err
}

func (r *run) end() {
	for _, release := range slices.Backward(r.closers) {
		release()
	}
}
