package check

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// maxHidden is how many times a run is repeated for the tests that a failure hid.
const maxHidden = 5

// An OnlyNew is a Check that passes if it has no failure but those of a base revision.
type OnlyNew struct {
	command Command
	base    *baseRun
}

// A baseRun is the base revision's failures. It is run when they are first needed.
type baseRun struct {
	command  Command
	project  *source.Project
	failures []diag.Diagnostic
	output   string
	done     bool
}

// Since returns the command as a check that does not count what fails in base too.
// Without a base, every failure counts.
func (c Command) Since(base *source.Project) OnlyNew {
	return OnlyNew{c, &baseRun{command: c, project: base, done: base == nil}}
}

func (o OnlyNew) String() string { return o.command.String() }

// Part implements Check.
func (o OnlyNew) Part(project *source.Project, d diag.Diagnostic) Check {
	o.command = o.command.Part(project, d).(Command)
	return o
}

// From implements Check.
func (o OnlyNew) From(project *source.Project, step int) Check {
	o.command = o.command.From(project, step).(Command)
	return o
}

// Within implements Check.
func (o OnlyNew) Within(limit time.Duration) Check {
	o.command = o.command.Within(limit).(Command)
	return o
}

// Run implements Check.
func (o OnlyNew) Run(ctx context.Context, project *source.Project) (*diag.Report, error) {
	first, err := o.command.Run(ctx, project)
	if err != nil {
		return nil, err
	}
	return o.Sift(ctx, project, first)
}

// Sift returns a run of the command with its inherited failures set aside. If
// those may have hidden other tests, it runs these too.
func (o OnlyNew) Sift(ctx context.Context, project *source.Project, first *diag.Report) (*diag.Report, error) {
	if first.Passed || first.TimedOut {
		return first, nil
	}
	if err := o.base.run(ctx); err != nil {
		return nil, err
	}
	last, skipped, err := o.command.past(ctx, project, first, o.base.has)
	if err != nil {
		return nil, err
	}
	r := *last
	r.Diagnostics, r.Inherited, r.Tests = nil, skipped, maps.Clone(last.Tests)
	spare := slices.Clone(o.base.failures) // each excuses one
	for _, d := range last.Diagnostics {
		at := slices.IndexFunc(spare, func(old diag.Diagnostic) bool { return same(old, d) })
		if unread := d.Kind == diag.Unknown && d.File == ""; at < 0 ||
			unread && diag.Valueless(last.Output) != diag.Valueless(o.base.output) {
			r.Diagnostics = append(r.Diagnostics, d)
			continue
		}
		if spare = slices.Delete(spare, at, at+1); !slices.ContainsFunc(skipped, func(old diag.Diagnostic) bool { return same(old, d) }) {
			r.Inherited = append(r.Inherited, d)
		}
	}
	maps.DeleteFunc(r.Tests, func(id string, outcome diag.Outcome) bool {
		return outcome == diag.Failed && !slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Test == id })
	})
	if r.Passed = len(r.Diagnostics) == 0 && !r.TimedOut; r.Passed {
		r.Environment = nil
	}
	return &r, nil
}

func same(a, b diag.Diagnostic) bool { return a.Identity() == b.Identity() && a.Test == b.Test }

func (b *baseRun) has(d diag.Diagnostic) bool {
	return slices.ContainsFunc(b.failures, func(old diag.Diagnostic) bool { return same(old, d) })
}

func (b *baseRun) run(ctx context.Context) error {
	if b.done {
		return nil
	}
	first, err := b.command.Run(ctx, b.project)
	if err != nil {
		return err
	}
	last, skipped, err := b.command.past(ctx, b.project, first, func(diag.Diagnostic) bool { return true })
	if err != nil {
		return err
	}
	b.failures, b.output, b.done = slices.Clone(last.Diagnostics), last.Output, true
	for _, d := range skipped {
		if !b.has(d) {
			b.failures = append(b.failures, d)
		}
	}
	return nil
}

// past runs the command again for as long as it can get past more of the
// failures that may be skipped. It returns the last run, and those failures.
func (c Command) past(
	ctx context.Context, project *source.Project, run *diag.Report, may func(diag.Diagnostic) bool,
) (*diag.Report, []diag.Diagnostic, error) {
	for range maxHidden {
		next := c
		for _, d := range run.Diagnostics {
			if may(d) && !slices.ContainsFunc(next.skipped, func(old diag.Diagnostic) bool { return same(old, d) }) {
				next.skipped = append(slices.Clip(next.skipped), d)
			}
		}
		if len(c.skipped) == 0 && len(next.skipped) > 0 {
			next = next.reword((*lang.TestRunner).GoingOn)
		}
		if next.Line == c.Line && slices.Equal(next.environ(), c.environ()) {
			break
		}
		var err error
		if run, err = next.Run(ctx, project); err != nil {
			return nil, nil, err
		}
		c = next
	}
	return run, c.skipped, nil
}
