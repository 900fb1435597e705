package walk

import (
	"cmp"
	"slices"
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

// Find returns the walk's own finding with the fingerprint of another, or nil.
func (w *Walk) Find(f Finding) *Finding {
	if i := slices.IndexFunc(w.Findings, func(other Finding) bool { return other.Fingerprint == f.Fingerprint }); i >= 0 {
		return &w.Findings[i]
	}
	return nil
}

// Resolves reports whether a walk has been where a finding showed, and has not seen it.
func (w *Walk) Resolves(f Finding) bool {
	steps := f.Steps()
	last := steps[len(steps)-1]
	// A page that now fails in a worse way hides what was wrong with it.
	hidden := slices.ContainsFunc(w.Findings, func(other Finding) bool {
		way := other.Steps()
		return (other.Severity == Blocker || other.isBrokenLink()) &&
			slices.ContainsFunc(steps, func(s Step) bool { return s.Key == way[len(way)-1].Key })
	})
	if w.Find(f) != nil || hidden || slices.Contains(w.Unconfirmed, f.Message) {
		return false
	}
	// A broken link is also mended by leading elsewhere.
	relinked := f.isBrokenLink() && slices.ContainsFunc(w.Map, func(s State) bool { return s.ID == f.State }) &&
		!slices.ContainsFunc(slices.Concat(w.Skipped, w.Unvisited), func(o Omission) bool { return o.Key == last.Key })
	return relinked || slices.Contains(w.Tried, last.Key)
}

func (f Finding) isBrokenLink() bool {
	return f.NetworkURL != nil && len(f.Trail) > 0 && f.Trail[len(f.Trail)-1].Action == "link" &&
		Pattern(*f.NetworkURL) == Pattern(f.Trail[len(f.Trail)-1].URL)
}
