package walk

import (
	"cmp"
	"errors"
	"slices"

	"github.com/darn/darn/internal/browse/browser"
)

// A Replay is what a finding's trail shows now.
type Replay struct {
	Findings []Finding
	// Broken says why the trail or its element is no longer as it must be, or is "".
	Broken string

	// outside is true if the app has been kept from a connection meanwhile.
	outside bool
	picture []byte
}

// Has reports whether a finding has shown again.
func (r Replay) Has(f Finding) bool { return slices.ContainsFunc(r.Findings, f.Is) }

// Replay follows a finding's trail from its start, using each control as it is now. An app that is disposable is clean for it.
func (s *Session) Replay(f Finding) (Replay, error) {
	if err := s.renew(); err != nil {
		return Replay{}, err
	}
	steps, d, how := f.Steps(), s.first, manner{}
	last, culprit := steps[len(steps)-1], s.Rules.Account.Show(*cmp.Or(f.Selector, new("")))
	var r Replay
	// The step may take its own control out of sight, as a broken link does.
	if s.Screenshots != "" && f.Selector != nil && *f.Selector == last.Selector {
		how.last = func() { r.picture = d.tab.Screenshot(culprit) }
	}
	before, _ := s.refused()
	seen, err := d.examine(steps, how)
	if errors.Is(err, browser.ErrNoControl) {
		return Replay{Broken: "An element of the trail is gone."}, nil
	} else if err != nil {
		return Replay{}, err
	}
	after, _ := s.refused()
	r.Findings, r.outside = d.findings(seen.steps, f.Names, seen), after > before
	switch {
	case r.Has(f):
		stayed := !seen.Loaded && relative(seen.page.URL) == seen.steps[len(steps)-1].Page
		if s.Screenshots != "" && (r.picture == nil || stayed && d.tab.Has(culprit)) {
			r.picture = d.tab.Screenshot(culprit)
		}
	case last.Writes && (seen.refused || len(seen.Writes) == 0):
		r.Broken = "The form is no longer sent, or no longer taken."
	case last.Action == "click" && !seen.Effect && len(seen.Symptoms) == 0:
		r.Broken = "The element now does nothing."
	case f.Selector != nil && *f.Selector != last.Selector && f.Kind != LostSave && f.Kind != LostEdit && !d.tab.Has(culprit):
		r.Broken = "The element is gone."
	}
	return r, nil
}

// InReplayOrder returns findings with those first whose trails write nothing, so that the app need not be started anew for them.
func InReplayOrder(findings []Finding) []Finding {
	reading := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return writes(f.Trail) })
	return append(reading, slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !writes(f.Trail) })...)
}

// Writes reports whether a finding's trail changes the app's data.
func (f Finding) Writes() bool { return writes(f.Trail) }

// confirm keeps the findings that show again when their trails are replayed, the worst first.
func (e *explorer) confirm() error {
	confirmed := map[string]Finding{}
	for _, f := range InReplayOrder(e.Findings) {
		e.Notify("Replaying: " + f.Message)
		again, err := e.Replay(f)
		if err == nil && !again.Has(f) {
			again, err = e.Replay(f)
		}
		switch {
		case err != nil:
			return err
		case !again.Has(f):
			e.Unconfirmed = append(e.Unconfirmed, f.Message)
		case again.outside && f.Writes():
			e.omit(&e.Skipped, f.Trail[len(f.Trail)-1], ErrNeedsService.Error())
		default:
			// On a clean app a record may have another address.
			now := again.Findings[slices.IndexFunc(again.Findings, f.Is)]
			f.Trail, f.Message, f.URL, f.NetworkURL, f.Text = now.Trail, now.Message, now.URL, now.NetworkURL, now.Text
			f.Screenshot = e.save(f.ID, again.picture)
			confirmed[f.ID] = f
		}
	}
	found := e.Findings
	e.Findings = []Finding{}
	for _, severity := range []string{Blocker, Major, Minor} {
		for _, f := range found {
			if f, ok := confirmed[f.ID]; ok && f.Severity == severity {
				e.Findings = append(e.Findings, f)
			}
		}
	}
	return nil
}
