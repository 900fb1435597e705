package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// heldBack returns a copy of the project in which some packages have their earlier versions. The caller must close it.
func (r *run) heldBack(ctx context.Context, upgrades []*upgrade.Upgrade) (*stage, error) {
	s, err := r.ownStage().copy(ctx)
	if err != nil {
		return nil, err
	}
	var moves []move
	for _, u := range upgrades {
		moves = append(moves, move{u.Pack, lang.Move{Package: u.To, To: u.From.Version}})
	}
	if err := s.set(ctx, moves, true); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// blame finds the one upgrade without which an error is gone: the first suspect, or else by halving the others. If the command
// then passes, the result gets the patch that holds that package back. Where the question cannot be settled, the suspects stay.
func (r *run) blame(ctx context.Context, result *Result, suspects []*upgrade.Upgrade, failure diag.Diagnostic) []*upgrade.Upgrade {
	var proven []patch.Change
	var sync string
	cures := func(held []*upgrade.Upgrade) bool {
		r.Progress(Event{Step: "probe", Message: "Holding back " + listed(held)})
		s, err := r.heldBack(ctx, held)
		if proven = nil; err != nil {
			return false
		}
		defer s.close()
		report, err := s.command.Run(ctx, s.site().Project)
		if err == nil && report.Passed {
			proven, sync = s.version.Changes(), s.manager(held[0].Pack, held[0].To.Dir).Sync
		}
		return err == nil && !shows(report, failure)
	}
	left := packagesOf(suspects)
	if len(left) == 0 || r.upgrade.Old == nil {
		return r.likeliest()
	}
	isSettled := cures(left[:1])
	if !isSettled {
		for left = left[1:]; len(left) > 1 && ctx.Err() == nil; {
			half := left[:len(left)/2]
			if isSettled = cures(half); isSettled {
				left = half
			} else {
				left = left[len(half):]
			}
		}
		isSettled = len(left) == 1 && (isSettled || cures(left))
	}
	if !isSettled {
		return r.likeliest()
	}
	file := filepath.Join(r.place.RunDir(r.id), "hold-back.diff")
	if result.HoldBack = patch.Diff(proven); result.HoldBack != "" && os.WriteFile(file, []byte(result.HoldBack), 0o600) == nil {
		result.Steps = append(result.Steps, fmt.Sprintf("The command passes with only %s held back at %s. For that: %s, and then %s",
			left[0].To.Name, left[0].From.Version, shell.Join("git", "-C", r.place.Root, "apply", file), sync))
	}
	return left[:1]
}

// likeliest returns the upgrades that errors have been traced to, or else the first few.
func (r *run) likeliest() []*upgrade.Upgrade {
	upgrades := r.upgrade.Involved()
	if upgrades == nil {
		upgrades = direct(r.upgrade.Upgrades)
	}
	return upgrades[:min(len(upgrades), 10)]
}

// direct leaves out the packages that the project does not ask for itself, unless it asks for none of them.
func direct(upgrades []*upgrade.Upgrade) []*upgrade.Upgrade {
	if own := slices.DeleteFunc(slices.Clone(upgrades), func(u *upgrade.Upgrade) bool {
		return !u.To.Direct && !u.Language
	}); len(own) > 0 {
		return own
	}
	return upgrades
}
