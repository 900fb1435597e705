package walk

import (
	"cmp"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
)

// A Diff sorts the findings of two walks.
type Diff struct {
	Resolved  []Finding `json:"resolved"`
	Persisted []Finding `json:"persisted"`
	// Regressed holds those that an earlier walk had seen resolved.
	Regressed []Finding `json:"regressed"`
	New       []Finding `json:"new"`
	// Unreached holds those of the baseline that the later walk had no chance to see.
	Unreached []Finding `json:"unreached"`
}

// Compare sorts the findings of two walks. earlier holds the app's walks before the current one, the oldest first.
func Compare(baseline, current *Walk, earlier []*Walk) *Diff {
	d := &Diff{Resolved: []Finding{}, Persisted: []Finding{}, Regressed: []Finding{}, New: []Finding{}, Unreached: []Finding{}}
	for _, f := range baseline.Findings {
		if current.Resolves(f) {
			d.Resolved = append(d.Resolved, f)
		} else if current.Find(f) == nil {
			d.Unreached = append(d.Unreached, f)
		}
	}
	for _, f := range current.Findings {
		var was *Finding
		resolved := false
		for _, w := range earlier {
			was, resolved = cmp.Or(w.Find(f), was), resolved || was != nil && w.Resolves(*was)
		}
		switch {
		case baseline.Find(f) != nil:
			d.Persisted = append(d.Persisted, f)
		case resolved:
			d.Regressed = append(d.Regressed, f)
		default:
			d.New = append(d.New, f)
		}
	}
	return d
}

// Find returns the walk's own finding with the cause of another, or nil.
func (w *Walk) Find(f Finding) *Finding {
	for _, same := range []func(Finding) bool{f.Is, f.isEdited} {
		if i := slices.IndexFunc(w.Findings, same); i >= 0 {
			return &w.Findings[i]
		}
	}
	return nil
}

// isEdited reports whether two errors are one, whose line has been edited and not cured. The same step then
// throws the same, or throws from the same place, and no walk has seen both at once.
func (f Finding) isEdited(other Finding) bool {
	if f.Category != ConsoleError || other.Category != ConsoleError || f.Severity == Minor != (other.Severity == Minor) ||
		f.lastStep().Key != other.lastStep().Key || slices.Contains(f.Beside, other.Fingerprint) ||
		slices.Contains(other.Beside, f.Fingerprint) {
		return false
	}
	place := func(f Finding) string { return column.ReplaceAllString(*cmp.Or(f.Stack, new("")), "") }
	return diag.Valueless(f.Message) == diag.Valueless(other.Message) || place(f) != "" && place(f) == place(other)
}

// column matches all of a stack from the column of its first call.
var column = regexp.MustCompile(`(?s):\d+\)\n.*`)

func (f Finding) lastStep() Step { return f.Steps()[len(f.Trail)] }

// worked reports whether a step was taken with nothing in its way that was not there when a finding showed.
func (w *Walk) worked(step Step, f Finding) bool {
	return slices.Contains(w.Tried, step.Key) &&
		!slices.ContainsFunc(w.Troubles[step.Key], func(trouble string) bool { return !slices.Contains(f.Beside, trouble) })
}

// Resolves reports whether a walk has taken the step at which a finding showed, and that has worked.
func (w *Walk) Resolves(f Finding) bool {
	steps := f.Steps()
	last := f.lastStep()
	// A page that now fails in a worse way hides what was wrong with it.
	hidden := slices.ContainsFunc(w.Findings, func(other Finding) bool {
		return (other.Severity == Blocker || other.isBrokenLink()) &&
			slices.ContainsFunc(steps, func(s Step) bool { return s.Key == other.lastStep().Key })
	})
	if w.Find(f) != nil || hidden || slices.Contains(w.Unconfirmed, f.Message) {
		return false
	}
	// A broken link is also mended by leading elsewhere.
	relinked := f.isBrokenLink() && !slices.Contains(w.Tried, last.Key) && w.worked(steps[len(steps)-2], f) &&
		slices.ContainsFunc(w.Map, func(s State) bool { return s.ID == f.State }) &&
		!slices.ContainsFunc(slices.Concat(w.Skipped, w.Unvisited), func(o Omission) bool { return o.Key == last.Key })
	// Its very page may have been left out of a sample.
	sampled := last.URL != "" && slices.ContainsFunc(w.Unvisited, func(o Omission) bool {
		return o.URL == last.URL && o.Reason != madeAlike
	})
	return relinked || w.worked(last, f) && !sampled
}

func (f Finding) isBrokenLink() bool {
	last := f.lastStep()
	return last.Action == "link" && (f.Kind == NotFound || f.NetworkURL != nil && Pattern(*f.NetworkURL) == Pattern(last.URL))
}
