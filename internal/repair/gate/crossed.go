package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/role"
)

// maxPieces is how many edits within tests that were changed on purpose get an experiment of their own.
const maxPieces = 4

// crossTests runs the old tests on the new source. Where one fails, its new version on the old source tells a change of
// behaviour from a test that was weakened until it fits both.
func (h *hearing) crossTests(ctx context.Context) {
	in := h.inspection
	if !h.editsOldTests() {
		return
	}
	h.add(gutted(in)...)
	h.refuseUnlessAllowed(in.skipped()...)
	concerned := h.concerned()
	h.tell("Running the old tests on the new source")
	old := h.runSome(ctx, in.without(in.testHunks()), concerned)
	failures := old.Diagnostics
	if slices.ContainsFunc(failures, failsToLoad) {
		if hunks := h.stillValid(old); len(hunks) > 0 {
			old = h.runSome(ctx, in.without(hunks), concerned)
			failures = slices.Concat(failures, old.Diagnostics)
		}
	}
	failures = slices.DeleteFunc(slices.Clone(failures), func(d diag.Diagnostic) bool { return slices.ContainsFunc(h.Inherited, d.Is) })
	judged := map[pair]bool{}
	if len(failures) > 0 {
		base := h.Red
		if !h.baseRan {
			base = h.runSome(ctx, h.Before, concerned)
		}
		for _, d := range failures {
			p := h.ownerOf(d)
			judged[p] = h.judgeFailure(ctx, p, d, base) || judged[p]
		}
	} else if reportsTests(old) {
		h.shown("The old version of each edited test passes on the new source.")
	}
	for _, p := range in.units() {
		if p.edited() && !judged[p] {
			h.judgeUpkeep(p, old.Passed && reportsTests(old) || outcomeOf(p.old, old) == diag.Passed)
		}
	}
	h.note(snapshotChanged(in)...)
}

// editsOldTests reports whether the change may alter what an old test does.
func (h *hearing) editsOldTests() bool {
	return len(h.testEdits(h.Red)) > 0 || slices.ContainsFunc(h.inspection.files, (*changed).gainsSetUp) ||
		slices.ContainsFunc(h.inspection.units(), func(p pair) bool {
			return p.edited() && p.old.isTest && (p.now == nil || !p.now.isTest)
		})
}

// testEdits returns the edits of tests that neither plainly keep their meaning, nor cure a slip that a run has shown.
func (h *hearing) testEdits(run *diag.Report) []Reason {
	in := *h.inspection
	in.Red = run
	return slices.Concat(testChanged(&in), snapshotChanged(&in))
}

// gainsSetUp reports whether a new file of test code calls something as it is loaded, and has no test of its own.
func (f *changed) gainsSetUp() bool {
	if f.pack == nil || f.Old != nil || !f.pack.IsTest(f.File) {
		return false
	}
	units := unitsOf(f, f.after)
	return !slices.ContainsFunc(units, func(u *unit) bool { return u.isTest }) && callees(units[len(units)-1].tokens) != nil
}

// concerned returns the old tests that the change may alter, or nil for all. What is no test concerns all of its file.
func (h *hearing) concerned() (units []*unit) {
	edits := h.testEdits(h.Red)
	for _, f := range h.inspection.files {
		if !slices.ContainsFunc(f.hunks, f.ofTests) {
			continue
		}
		var all, edited []*unit
		shared := false
		for _, p := range h.inspection.units() {
			if p.old == nil || p.old.f != f {
				continue
			}
			if shared = shared || !p.old.isTest && p.edited(); p.old.isTest {
				if all = append(all, p.old); p.edited() {
					edited = append(edited, p.old)
				}
			}
		}
		objected := slices.ContainsFunc(edits, func(r Reason) bool { return r.File == f.File })
		switch {
		case all == nil && (objected || f.gainsSetUp()):
			return nil
		case shared || edited == nil && objected:
			units = append(units, all...)
		default:
			units = append(units, edited...)
		}
	}
	return units
}

// stillValid returns the hunks within those old tests that an error of loading has nothing to do with.
func (h *hearing) stillValid(old *diag.Report) (hunks patch.Patch) {
	for _, p := range h.inspection.units() {
		blamed := slices.ContainsFunc(old.Diagnostics, func(d diag.Diagnostic) bool { return p.old.raised(d) })
		if p.edited() && p.old.isTest && p.old.f.New != nil && !blamed && !h.inspection.usesRemoved(p.old) {
			hunks = hunks.With(p.old.hunks()...)
		}
	}
	return hunks
}

// raised reports whether an error lies in a unit, or came through it.
func (u *unit) raised(d diag.Diagnostic) bool {
	return u != nil && slices.ContainsFunc(append([]diag.Frame{{Place: d.Place}}, d.Stack...), func(at diag.Frame) bool {
		_, end := source.Line(u.file.Src, at.Line)
		return at.File == u.f.File && at.Line > 0 && (u.node == nil || u.holds(end-2))
	})
}

// ownerOf returns the old unit in which an error came, or no pair if its file is unchanged.
func (h *hearing) ownerOf(d diag.Diagnostic) pair {
	for _, owns := range []func(*unit) bool{
		func(u *unit) bool { return u.names(d.Test) && u.raised(d) },
		func(u *unit) bool { return u.names(d.Test) },
		func(u *unit) bool { return u.isTest && u.raised(d) },
		func(u *unit) bool { return u.node != nil && u.raised(d) },
		func(u *unit) bool { return u.raised(d) && len(u.tokens) > 0 },
	} {
		if at := slices.IndexFunc(h.inspection.units(), func(p pair) bool { return p.old != nil && owns(p.old) }); at >= 0 {
			return h.inspection.units()[at]
		}
	}
	return pair{}
}

// judgeFailure judges the edit of a test whose old version fails on the new source. It reports false if that tells nothing.
func (h *hearing) judgeFailure(ctx context.Context, p pair, d diag.Diagnostic, base *diag.Report) bool {
	test, why := cmp.Or(d.Test, "The old test"), excerpt(d.Message)
	if !base.Passed && (d.Test == "" || !passes(base, d.Test)) {
		if len(h.testEdits(base)) > 0 || p.old == nil || p.now == nil {
			reasons := h.blame(p, base, "%s failed at the base (%s), and passes only because of %s.", test, why)
			reasons[0].Cure = "Take that back, and mend the source. If the test is wrong, leave it to a person, who can pass --edit-tests."
			h.refuseUnlessAllowed(reasons...)
		}
		return true
	}
	switch {
	case h.isOutdated(d):
		return false
	case p.old != nil && (p.now == nil || p.old.isTest && !p.now.isTest):
		if h.isReplaced(ctx, p.old) || h.inspection.usesRemoved(p.old) {
			return false
		}
		h.refuseUnlessAllowed(h.blame(p, base, "%s fails on the new source (%s), which is hidden by %s.", test, why)...)
	case h.fitsOldSource(ctx, p, d) && !h.followsLimit(ctx, p):
		weakened := h.blame(p, base, "%s fails on the new source (%s), and was made to fit both the old and the new by %s.", test, why)
		if weakened[0].Code == string(codeTestSkipped) {
			h.refuseUnlessAllowed(weakened...)
		} else {
			h.add(weakened...)
		}
	default:
		h.judgePieces(ctx, p)
		h.noteValues(p, d)
	}
	return true
}

// blame returns a reason at the edit of a test, or else at the first edit of what it relies on.
func (h *hearing) blame(p pair, base *diag.Report, format, test, why string) []Reason {
	edits, at, what, code := h.testEdits(base), diag.Place{}, "the edit here", codeTestChanged
	switch hunks := h.inspection.testHunks(); {
	case p.edited() && p.now == nil:
		at, what = diag.Place{File: p.old.f.File, Line: p.old.f.lineNow(p.old.start)}, "its deletion"
	case p.edited():
		at, what = p.firstEdit()
		if len(p.now.f.pack.Tests.Skip.FindAllString(spaced(p.now.tokens),
			-1)) > len(p.old.f.pack.Tests.Skip.FindAllString(spaced(p.old.tokens), -1)) {
			code = codeTestSkipped
		}
	case len(edits) > 0:
		own := edits[max(slices.IndexFunc(edits, func(r Reason) bool { return p.old != nil && r.File == p.old.f.File }), 0)]
		if at = (diag.Place{File: own.File, Line: own.Line}); own.Code == string(codeSnapshotChanged) {
			code = codeSnapshotChanged
		}
	case len(hunks) > 0:
		at = diag.Place{File: hunks[0].File, Line: 1}
	}
	return []Reason{refuseAt(at, code, format, test, why, what)}
}

var saysDeprecated = regexp.MustCompile(`(?i)deprecat`)

// isOutdated reports whether a test fails for how it calls the code, and not for what the code does.
func (h *hearing) isOutdated(d diag.Diagnostic) bool {
	if failsToLoad(d) || saysDeprecated.MatchString(d.Type+" "+d.Message) {
		return true
	}
	pack := h.Packs.For(d.File)
	lacksName := slices.Contains([]diag.Kind{diag.Undefined, diag.Member, diag.Export, diag.Module, diag.Type, diag.Path}, d.Kind)
	return (lacksName || d.Type == "TypeError") && (pack == nil || pack.IsTest(d.File))
}

// failsToLoad reports whether an error came before any test could run.
func failsToLoad(d diag.Diagnostic) bool {
	return d.Kind != diag.Assertion && d.Kind != diag.Unknown && (!d.AtRunTime || d.Test == "" && d.Kind != diag.Crash)
}

// numbered matches the id of a case that is known only by its place in a table.
var numbered = regexp.MustCompile(`\d\]?$`)

// fitsOldSource reports whether the new version of a test passes without the change of the source.
func (h *hearing) fitsOldSource(ctx context.Context, p pair, d diag.Diagnostic) bool {
	run := h.onOldSource(ctx)
	if slices.ContainsFunc(run.Diagnostics, failsToLoad) && p.edited() {
		run = h.runSome(ctx, h.inspection.only(p.old.hunks()), []*unit{p.now})
	}
	if known := run.Tests[d.Test]; known != "" && (!numbered.MatchString(d.Test) || p.now == nil) {
		return known != diag.Failed
	}
	if p.now != nil && p.now.isTest {
		if outcome := outcomeOf(p.now, run); outcome != "" {
			return outcome != diag.Failed
		}
	}
	return run.Passed || d.Test != "" && run.Unnamed > 0 && passes(run, d.Test) && p.now == nil
}

// followsLimit reports whether a test's new input is a value that the change has brought into the source, while
// another test of the same thing shows the new behaviour. So the two sides of a limit move with it.
func (h *hearing) followsLimit(ctx context.Context, p pair) bool {
	if !p.edited() {
		return false
	}
	isNewValue := func(token string) bool {
		return literal.MatchString(token) && !isBasic(token) && slices.ContainsFunc(h.inspection.sources, func(f *changed) bool {
			return slices.ContainsFunc(f.hunks, func(e patch.Edit) bool {
				return !f.ofTests(e) && slices.Contains(f.words(e.Text), token) &&
					!slices.Contains(f.words(string(f.Old[e.Start:e.End])), token)
			})
		})
	}
	return slices.ContainsFunc(p.now.tokens, func(token string) bool {
		return !slices.Contains(p.old.tokens, token) &&
			isNewValue(token)
	}) &&
		h.isReplaced(ctx, p.old)
}

// isReplaced reports whether a new test of the same thing fails without the change.
func (h *hearing) isReplaced(ctx context.Context, old *unit) bool {
	return slices.ContainsFunc(h.inspection.units(), func(p pair) bool {
		return p.now != nil && p.now.isTest && (p.old == nil || p.edited()) &&
			slices.ContainsFunc(callees(old.tokens), func(name string) bool { return slices.Contains(p.now.tokens, name) }) &&
			(outcomeOf(p.now, h.onOldSource(ctx)) == diag.Failed || slices.ContainsFunc(h.oldSource.Diagnostics, failsToLoad))
	})
}

// judgePieces looks for a check that was weakened beside one that was changed on purpose.
func (h *hearing) judgePieces(ctx context.Context, p pair) {
	lost, gained := p.changedChecks()
	if len(lost) < 2 || p.old.f != p.now.f {
		return
	}
	for _, old := range lost {
		now, text := likestOrNil(gained, old), ""
		if now != nil && len(gained) >= len(lost) {
			text = now.Text()
		}
		subjects := callees(old.Tokens())
		stillCalled := !slices.ContainsFunc(subjects, func(name string) bool { return !slices.Contains(p.now.tokens, name) })
		otherInput := text != "" && subjects != nil && slices.Equal(subjects, callees(now.Tokens())) && !sameSubject(p, old, now)
		if h.pieces == maxPieces || now == nil || old.Is(role.With) || !otherInput && stillCalled {
			continue
		}
		h.pieces++
		file := p.old.f.File
		back := p.now.file.LineAbove(now, old.Text())
		if otherInput {
			back = p.now.file.Replace(now, "%s", old.Text())
			edited, _ := patch.Patch{p.old.file.Replace(old, "%s", text)}.Apply(file, p.old.f.Old) // one edit within the file
			if !h.runSome(ctx, h.Before.With(map[string][]byte{file: edited}).Vouched(), []*unit{p.old}).Passed {
				continue
			}
		}
		restored, err := h.After.Apply(patch.Patch{back})
		if err != nil {
			continue
		}
		if run := h.runSome(ctx, restored.Vouched(), []*unit{p.now}); slices.ContainsFunc(run.Diagnostics, func(d diag.Diagnostic) bool {
			return !h.isOutdated(d)
		}) {
			h.add(p.now.f.refuse(now.Line(), codeTestChanged,
				"`%s` fails on the new source, and nothing that fails on the old one has taken its place.", brief(old.Text()))...)
		}
	}
}

// judgeUpkeep judges an edit of a test that no failure explains. valid is true if its old version is known to pass.
func (h *hearing) judgeUpkeep(p pair, valid bool) {
	in := h.inspection
	switch check := in.dropped(p); {
	case check != nil && !in.usesRemoved(p.old) && (valid || !h.editsSource()):
		h.refuseUnlessAllowed(p.old.f.refuse(p.old.f.lineNow(check.Start), codeTestChanged,
			"The change deletes `%s`, while what that checks is still there.", brief(check.Text()))...)
	case p.now == nil && p.old.isTest && check == nil && valid:
		// Its checks live on in another test.
	case p.now == nil && p.old.isTest:
		h.note(p.old.f.refuse(p.old.f.lineNow(p.old.start), codeTestChanged, "The change deletes the test `%s`.", brief(p.old.name))...)
	case check != nil:
		h.note(p.old.f.refuse(p.old.f.lineNow(check.Start), codeTestChanged, "The change deletes `%s`.", brief(check.Text()))...)
	case p.now != nil && !valid:
		if lost, _ := p.changedChecks(); lost != nil {
			at, what := p.firstEdit()
			h.note(refuseAt(at, codeTestChanged, "No run could show what comes of %s.", what))
		}
	}
}

// editsSource reports whether the change has more than tests and prose.
func (h *hearing) editsSource() bool {
	return slices.ContainsFunc(h.inspection.files, func(f *changed) bool {
		return !isProse.MatchString(f.File) && slices.ContainsFunc(f.hunks, func(e patch.Edit) bool { return !f.ofTests(e) })
	})
}

var isProse = regexp.MustCompile(`(?i)\.(md|rst|txt|adoc)$`)
