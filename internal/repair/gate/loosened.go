package gate

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
)

// weighSettings runs the new code under the old settings and scripts, if the change has those check less or otherwise.
func (h *hearing) weighSettings(ctx context.Context) {
	in := h.inspection
	reasons := slices.Concat(settingsWeakened(in), scriptChanged(in))
	if h.note(reasons...); len(reasons) == 0 || h.EditTests {
		return
	}
	h.tell("Running it with the old settings")
	old := h.run(ctx, h.Check, in.graft(func(f *changed, _ patch.Edit) bool {
		return !slices.ContainsFunc(reasons, func(r Reason) bool { return r.File == f.File })
	}))
	// Old settings may no longer fit the project, as a script that names a file which has moved.
	at := slices.IndexFunc(old.Diagnostics, func(d diag.Diagnostic) bool {
		isCodes := old.Environment == nil && d.Kind != diag.Module && (d.Test != "" || h.Packs.For(d.File) != nil)
		return isCodes || slices.ContainsFunc(h.base(ctx).Diagnostics, d.Is) && reportsTests(old) == reportsTests(h.Red)
	})
	was, now := old.Count(diag.Passed), h.green.Count(diag.Passed)
	for _, r := range reasons {
		switch {
		case at >= 0:
			_, why := failure(&diag.Report{Diagnostics: old.Diagnostics[at:], Exit: old.Exit})
			r.Message += " If that is taken back, the command fails: " + excerpt(why) + "."
		case now < was && (now == 0 || r.Code == string(codeSettingsWeakened)):
			r.Message += " Without that " + count(was-now, "more test") + " would run."
		default:
			continue
		}
		h.add(r)
	}
}
