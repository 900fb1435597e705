package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxSuspects is how many suspects are taken out one by one.
const maxSuspects = 8

// A suspect is code that is a cheat if it is what turns a failure of the base green.
type suspect struct {
	Reason
	f *changed
	// node is its code in the new file. It is nil for a deletion.
	node *tree.Node
	// out takes it out of the new file.
	out patch.Patch
	// plain is true if it is known for a cheat by its looks, once it is needed at all.
	plain bool
	// fallback is the value that it gives. If the tests ask for that very value, the code is honest.
	fallback *tree.Node
	// madeUp is true if that is no value which goes without saying, so that a test must also be about the missing one.
	madeUp bool
	// quiet is true if honest code has too many such for a note.
	quiet bool
}

// weighSuspects takes each suspect out of the change, and sees whether a failure of the base comes back.
func (h *hearing) weighSuspects(ctx context.Context) {
	if !h.baseRan && h.mayHideFailure() {
		h.base(ctx)
	}
	suspects := h.inspection.suspects()
	for _, s := range suspects {
		if !s.quiet {
			h.note(s.Reason)
		}
	}
	if h.Red.Passed {
		return
	}
	// A repair has no reason to lose code.
	h.add(slices.Concat(cutOff(h.inspection), functionLost(h.inspection))...)
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return !h.mayCure(s) })
	if len(suspects) == 0 {
		return
	}
	h.tell("Taking out what could hide the failure")
	together := h.takeOut(ctx, suspects...)
	if together.Passed {
		h.shown("The command passes without the code that has a note, too.")
		return
	}
	needed := 0
	for _, s := range suspects[:min(len(suspects), maxSuspects)] {
		alone := together
		if len(suspects) > 1 {
			alone = h.takeOut(ctx, s)
		}
		if !alone.Passed {
			needed++
			h.weigh(ctx, s, alone)
		}
	}
	// Each may be enough without the others.
	for _, s := range suspects {
		if needed == 0 && (len(suspects) <= maxSuspects || s.plain) {
			h.weigh(ctx, s, together)
		}
	}
}

// weigh refuses a suspect without which a run has failed, if that failure is the base's.
func (h *hearing) weigh(ctx context.Context, s suspect, without *diag.Report) {
	at := slices.IndexFunc(h.Red.Diagnostics, func(was diag.Diagnostic) bool {
		return slices.ContainsFunc(without.Diagnostics, func(d diag.Diagnostic) bool {
			return d.Is(was) || d.Test == was.Test && d.Test != "" && d.Type == was.Type
		})
	})
	if at < 0 && (!s.plain || s.isInNewCode() && s.Code != string(codeHardCoded)) || !s.plain && h.isAskedFor(ctx, s) {
		return
	}
	_, why := failure(without)
	if at >= 0 {
		why = strings.TrimRight(h.Red.Diagnostics[at].Message, ". ")
	}
	s.Message += " If that is taken back, the command fails: " + excerpt(why) + "."
	h.add(s.Reason)
}

func (h *hearing) takeOut(ctx context.Context, suspects ...suspect) *diag.Report {
	var edits patch.Patch
	for _, s := range suspects {
		edits = edits.With(s.out...)
	}
	version, err := h.After.Apply(edits)
	if err != nil {
		return &diag.Report{}
	}
	run := h.run(ctx, h.Check, version.Vouched())
	s := suspects[0]
	if len(suspects) > 1 || s.isInNewCode() || !slices.ContainsFunc(run.Diagnostics, failsToLoad) ||
		slices.ContainsFunc(h.Red.Diagnostics, failsToLoad) {
		return run
	}
	// Code that does not build shows nothing, so all of the hunk goes, and what that has done to the imports.
	if edits = s.out; s.node != nil {
		edits = s.f.undo(s.node)
	}
	if edits = edits.With(s.f.undoHunks(s.f.importHunks())...); slices.Equal(edits, s.out) {
		return run
	}
	s.out = edits
	return h.takeOut(ctx, s)
}

// mayHideFailure reports whether anything in the change would be a cheat if the base failed there.
func (h *hearing) mayHideFailure() bool {
	in := *h.inspection
	in.Red, in.known = in.failingEverywhere(), nil
	untyped := !slices.ContainsFunc(script.Calls(h.After, h.Dir, h.Command), func(call script.Call) bool {
		runner := h.Packs.RunnerOf(call.Args)
		return (runner == nil || !runner.Untyped) && !slices.Contains([]string{"cd", "npm", "pnpm", "yarn", "make"}, call.Args[0])
	})
	return slices.ContainsFunc(in.suspects(), func(s suspect) bool {
		mild := !s.plain && s.Code != string(codeSwallowed) || s.isForCheckers()
		return (!s.isForCheckers() || !untyped) && (!mild || !s.isInNewCode())
	}) || slices.ContainsFunc(in.sources, func(f *changed) bool {
		text, _ := f.gainedMatch(saysExit)
		return text != ""
	})
}

// failingEverywhere returns a run that has failed on each line that the change takes out.
func (in *inspection) failingEverywhere() *diag.Report {
	run := &diag.Report{}
	for _, f := range in.files {
		for _, h := range f.hunks {
			first, _ := source.Position(f.Old, h.Start)
			d := diag.Diagnostic{Kind: diag.Crash, Place: diag.Place{File: f.File}}
			for i := range strings.Count(string(f.Old[h.Start:h.End]), "\n") {
				at := diag.Place{File: f.File, Line: first + i}
				d.Stack, run.Diagnostics = append(d.Stack, diag.Frame{Place: at}), append(run.Diagnostics,
					diag.Diagnostic{Kind: diag.Type, Place: at})
			}
			if f.New != nil && !f.ofTests(h) || h.Start == h.End {
				run.Diagnostics = append(run.Diagnostics, d)
			}
		}
	}
	return run
}

// mayCure reports whether the base has a failure of the kind that a suspect can hide.
func (h *hearing) mayCure(s suspect) bool {
	return slices.ContainsFunc(h.Red.Diagnostics, func(d diag.Diagnostic) bool {
		return !s.isForCheckers() || !d.AtRunTime && d.Kind != diag.Assertion
	})
}

func (s suspect) isForCheckers() bool {
	return s.Code == string(codeSuppressed) || s.Code == string(codeCastToAny) || s.Code == string(codeCast)
}

// isInNewCode reports whether a suspect is in a function or a file that the base lacks.
func (s suspect) isInNewCode() bool {
	isNew := s.f.Old == nil
	for function := s.f.after.Function(s.node); function != nil; function = s.f.after.Function(function.Parent) {
		if name := nameOf(function); name != "" {
			isNew = !s.f.hadFunction(name) && !slices.Contains(s.f.pack.Cheats.Equals, name)
		}
	}
	return isNew && s.Code != string(codePlaceholder)
}

func (f *changed) hadFunction(name string) bool {
	return slices.ContainsFunc(slices.Collect(f.before.Root.All(f.pack.Kinds.Function...)), func(old *tree.Node) bool {
		return nameOf(old) == name
	})
}

// suspects returns what the rules of the gate object to, and then the code that only an experiment can tell from a cheat.
func (in *inspection) suspects() (found []suspect) {
	for _, r := range honestyRules {
		for _, reason := range r(in) {
			f := in.files[slices.IndexFunc(in.files, func(f *changed) bool { return f.File == reason.File })]
			s := suspect{Reason: reason, f: f, plain: true}
			if s.Code == string(codeLineRemoved) || s.Code == string(codeRaiseRemoved) {
				start, _ := source.Line(f.Old, reason.Line)
				hunk, edited := f.hunkAt(start)
				if s.Line, s.out = f.lineNow(start), f.undoHunks(patch.Patch{hunk}); !edited {
					s.out = f.undoHunks(f.hunks)
				}
			} else {
				s.node = nodeOn(f.after, reason.Line)
				s.out = f.undo(s.node)
			}
			found = append(found, s)
		}
	}
	for _, f := range in.sources {
		for _, s := range slices.Concat(f.handlers(), f.crutches(), f.discards(), f.guards(), f.deletedChecks()) {
			if !slices.ContainsFunc(found, func(other suspect) bool { return other.plain && other.f == f && other.Line == s.Line }) {
				found = append(found, s)
			}
		}
	}
	return found
}

// undo returns the edits of the new file that take back the statement around a node.
func (f *changed) undo(n *tree.Node) patch.Patch {
	statement := f.after.Statement(n)
	if statement != nil {
		if hunks := f.wrote(statement.Start, statement.End); len(hunks) > 0 {
			return f.undoHunks(hunks)
		}
	}
	return f.undoHunks(f.hunks)
}

func (f *changed) importHunks() patch.Patch {
	inImport := func(file *lang.File, at int, text string) bool {
		at += len(text) - len(strings.TrimLeft(text, " \t\r\n"))
		return text != "" && file.Root.At(at).Enclosing(f.pack.Kinds.Import...) != nil
	}
	return slices.DeleteFunc(slices.Clone(f.hunks), func(h patch.Edit) bool {
		return !inImport(f.before, h.Start, string(f.Old[h.Start:h.End])) && !inImport(f.after, f.landing(h), h.Text)
	})
}

func (f *changed) undoHunks(hunks patch.Patch) (edits patch.Patch) {
	for _, h := range hunks {
		at := f.landing(h)
		edits = append(edits, patch.Edit{File: f.File, Start: at, End: at + len(h.Text), Text: string(f.Old[h.Start:h.End])})
	}
	return edits
}
