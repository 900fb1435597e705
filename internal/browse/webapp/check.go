package webapp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/host/check"
)

// A Check passes if some findings are gone, their elements are still there and work, and a new walk shows nothing new.
type Check struct {
	app App
	// wanted holds the findings that must go, with those that have come since. Those that are left do not count.
	wanted, left []walk.Finding
	walked       map[string]bool // the versions in which a whole walk has found nothing new
	// shown holds the fingerprints that each version has shown.
	shown map[string][]string
}

// Check returns the check for some findings of a walk. The others may stay.
func (a App) Check(wanted, left []walk.Finding) *Check {
	a.Session.Screenshots, a.Session.Notify = "", func(string) {}
	// An app is checked as it was walked, or its findings could not be compared.
	if !slices.ContainsFunc(wanted, func(f walk.Finding) bool { return f.Isolated }) {
		a.Session.Careful = "it was walked with care"
	}
	return &Check{app: a, wanted: walk.InReplayOrder(wanted), left: left, walked: map[string]bool{}, shown: map[string][]string{}}
}

func (c *Check) String() string { return "a walk of the app" }

// Part implements check.Check. A finding is no test.
func (c *Check) Part(*source.Project, diag.Diagnostic) check.Check { return c }

// From implements check.Check. A walk has no steps.
func (c *Check) From(*source.Project, int) check.Check { return c }

// Within implements check.Check. A walk has limits of its own.
func (c *Check) Within(time.Duration) check.Check { return c }

// Cured returns those of some findings that a version no longer has, and for which nothing new has come on their trails.
func (c *Check) Cured(project *source.Project, findings []walk.Finding) []walk.Finding {
	shown, ran := c.shown[project.Key()]
	return slices.DeleteFunc(slices.Clone(findings), func(f walk.Finding) bool { return !ran || slices.Contains(shown, f.Fingerprint) })
}

// Run implements check.Check.
func (c *Check) Run(ctx context.Context, project *source.Project) (*diag.Report, error) {
	r, began := &diag.Report{}, time.Now()
	c.shown[project.Key()] = nil
	err := c.app.visit(ctx, project, func(v *visit) error {
		r = &diag.Report{}
		if v.down() {
			log := v.server.Printed()
			r = c.app.Start.Read(project, log, func(string) [][]byte { return nil }, failed)
			r.Output = c.app.notStarted(log).Message + "\n" + r.Output
			delete(c.shown, project.Key())
			return nil
		}
		if err := c.replay(v, c.wanted, r); err != nil || len(r.Diagnostics) > 0 || c.walked[project.Key()] {
			return err
		}
		w, err := v.Explore(ctx, c.app.Starts, c.app.Limits)
		if err != nil {
			return err
		}
		fresh := slices.DeleteFunc(w.Findings, func(f walk.Finding) bool { return has(c.left, f) })
		c.wanted, c.walked[project.Key()] = append(c.wanted, fresh...), len(fresh) == 0
		return c.replay(v, fresh, r)
	})
	switch r.Passed, r.Duration = len(r.Diagnostics) == 0, time.Since(began); {
	case r.Passed && len(c.left) > 0:
		r.Output = fmt.Sprintf("The findings that the patch is for are gone, and a new walk shows nothing new. Left as they were: %d.\n",
			len(c.left))
	case r.Passed:
		r.Output = "Each finding is gone, and a new walk shows nothing new.\n"
	}
	return r, err
}

func has(list []walk.Finding, f walk.Finding) bool { return slices.ContainsFunc(list, f.Is) }

// replay adds to a report what the trails of some findings show.
func (c *Check) replay(v *visit, findings []walk.Finding, r *diag.Report) error {
	var told []walk.Finding
	for _, f := range findings {
		v.server.Printed()
		again, err := v.Replay(f)
		if err != nil {
			return err
		}
		if f.Fingerprint == down {
			continue // it has started. The walk tells the rest
		}
		now := slices.DeleteFunc(again.Findings, func(other walk.Finding) bool {
			return has(c.left, other) || has(c.wanted, other) && !other.Is(f)
		})
		if again.Broken != "" && len(now) == 0 {
			now = []walk.Finding{f}
		}
		if len(now) > 0 {
			c.shown[v.Project.Key()] = append(c.shown[v.Project.Key()], f.Fingerprint)
		}
		log := v.server.Printed()
		for _, found := range now {
			if has(told, found) {
				continue
			}
			d := c.diagnose(v.Project, found, log)
			d.Detail = evidence(found, again.Broken, log) + d.Detail
			told, r.Diagnostics, r.Output = append(told, found), append(r.Diagnostics, d), r.Output+d.Detail+"\n"
		}
	}
	return nil
}

// evidence tells a finding to a person or a model.
func evidence(f walk.Finding, broken string, log []string) string {
	text := f.Describe() + broken + "\n"
	if f.Status >= 500 {
		text += "The server's log:\n" + strings.Join(log[max(len(log)-40, 0):], "\n") + "\n"
	}
	return text
}
