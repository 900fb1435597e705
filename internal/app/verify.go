package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/gate"
)

// VerifyPatch judges a unified diff that is not yet applied. It writes nothing.
func VerifyPatch(ctx context.Context, diff []byte, o Options) (*Verdict, error) {
	return verify(ctx, o, func(l *harness, disk *source.Project) (before, after *source.Project, err error) {
		files, err := patch.Parse(diff, l.place.Dir, disk.Read)
		if err != nil {
			return nil, nil, Refuse("bad_patch", "Give a diff that is not yet applied, as git diff or diff -u writes it.",
				"The patch cannot be used: %v.", err)
		}
		return disk, disk.With(files).Vouched(), nil
	})
}

// VerifySince judges the work tree's changes since a git revision. It writes nothing.
func VerifySince(ctx context.Context, revision string, o Options) (*Verdict, error) {
	o.Since = cmp.Or(revision, "HEAD")
	return verify(ctx, o, func(l *harness, disk *source.Project) (before, after *source.Project, err error) {
		l.work = nil // the change is what is judged, so it vouches for nothing
		return l.base(), disk, nil
	})
}

// versions returns the project without and with the change that is judged.
type versions func(*harness, *source.Project) (before, after *source.Project, err error)

func verify(ctx context.Context, o Options, versions versions) (*Verdict, error) {
	l, err := openHarness(ctx, o)
	if err != nil {
		return nil, err
	}
	defer l.close()
	disk := source.Open(l.place.Root)
	c := gate.Case{Command: l.Command, Dir: l.place.Dir, EditTests: l.EditTests, Packs: all.Packs}
	if err := l.openRevisions(ctx, disk); err != nil {
		return nil, err
	}
	disk = disk.With(l.after).Vouched()
	if c.Before, c.After, err = versions(l, disk); err != nil {
		return nil, err
	}
	c.Work = l.work
	within, cancel := context.WithTimeout(ctx, l.Budget)
	defer cancel()
	verdict, err := l.prove(within, c, disk)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		verdict, err = gate.OutOfTime(c, l.Budget), nil
	}
	if err != nil {
		return nil, err
	}
	v := &Verdict{Verdict: "PASS", Reasons: []Reason{}, Notes: []Reason{}, Proof: verdict.Proof, EditTests: l.EditTests}
	v.Inherited = notesOf(verdict.Inherited)
	for _, n := range verdict.Notes {
		v.Notes = append(v.Notes, Reason(n))
	}
	for _, r := range verdict.Reasons {
		v.Verdict, v.Reasons = "FAIL", append(v.Reasons, Reason(r))
	}
	if l.addStrength(within, v, c.Before, c.After); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return redact.Value(l.redactor, v), nil
}

// prove runs the command on the version on disk first, since what that builds keeps the other runs warm.
func (l *harness) prove(ctx context.Context, c gate.Case, disk *source.Project) (gate.Verdict, error) {
	// Such a patch cannot even be laid into a view.
	if reasons := gate.Trespasses(c); len(reasons) > 0 {
		return gate.Verdict{Reasons: reasons}, nil
	}
	first, err := l.baseline(ctx, disk)
	if err != nil {
		return gate.Verdict{}, err
	}
	green := first
	if c.Before == disk {
		l.Progress(Event{Step: "run", Message: "Running it with the patch"})
		c.Red = first
		green, err = l.command.Run(ctx, c.After)
	}
	if err == nil && l.OnlyNew {
		if green, err = l.onlyNew().Sift(ctx, c.After, green); err == nil && c.Red != nil {
			c.Red, err = l.onlyNew().Sift(ctx, c.Before, c.Red)
		}
	}
	if err != nil {
		return gate.Verdict{}, err
	}
	return l.judge().Hear(ctx, c, green)
}

// IsGap reports whether a sentence of a proof says what the tests did not show.
func IsGap(sentence string) bool { return gate.IsGap(sentence) }
