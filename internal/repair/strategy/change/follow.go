package change

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/merge"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxLayers is how many layers of errors one attempt works through.
const maxLayers = 40

// A follower carries one delta through a project. Its Problem is its own copy,
// whose project moves on with each edit.
type follower struct {
	strategy.Problem
	*delta.Delta
	ctx        context.Context
	start      *source.Project
	own        bool              // the delta is the user's
	signatures []delta.Signature // the delta's, and those of callers that had to change
	// errors holds those of the present version, or none while they are not known.
	errors  []diag.Diagnostic
	parsed  map[string]*lang.File
	done    map[string]bool // the calls that have been rewritten
	reasons []string
	doubts  evidence.Evidence // what speaks against the edits so far
	left    []diag.Note       // what needs a person
}

// followed carries the work since HEAD through, and then that since the branch began.
func followed(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	var handOver []strategy.Candidate
	for d := range p.Work.All {
		if len(d.Renames)+len(d.Signatures)+len(d.Files)+len(d.Names) == 0 && !renamesModule(d) {
			continue
		}
		found, person := carry(ctx, p, d, true)
		if candidates, handOver = append(candidates, found...), append(handOver, person...); found != nil && person == nil {
			break
		}
	}
	return append(candidates, handOver...)
}

// Follow returns the patch that carries a delta which is not the user's through the project, if there is one.
func Follow(ctx context.Context, p *strategy.Problem, d *delta.Delta) []strategy.Candidate {
	found, _ := carry(ctx, p, d, false)
	return found
}

// carry returns the patch that follows a delta through, and what is to be handed
// over if that does not do. A failure that the delta explains is not left to guesses.
func carry(ctx context.Context, p *strategy.Problem, d *delta.Delta, own bool) (found, handOver []strategy.Candidate) {
	f := &follower{Problem: *p, Delta: d, ctx: ctx, start: p.Project, own: own, signatures: slices.Clone(d.Signatures),
		parsed: map[string]*lang.File{}, done: map[string]bool{}}
	f.run()
	edits := patch.From(f.Project.Since(p.Project))
	if edits != nil {
		c := strategy.Candidate{Patch: edits, Why: "Your change " + few(f.reasons, "; ") + ".", Evidence: f.doubts}
		c.Witness = evidence.Witness{Kind: evidence.UserDiff, Text: "The patch carries your own change through to the code that uses it."}
		if p.Work.Latest().TakesBack(f.Project.Since(p.Project)) {
			c.Evidence = c.But(evidence.TakesBack, "The patch puts back a line that you had changed.")
		}
		c.TryFirst = len(c.Against) > 0
		found = append(found, c)
	}
	first := p.First()
	if len(f.left) > 0 && (first.Stage() < diag.StageAnswer || edits == nil) &&
		slices.ContainsFunc(f.left, func(n diag.Note) bool { return passesThrough(first, n) }) {
		return found, []strategy.Candidate{strategy.HandOver("Your change needs a person at "+places(f.left)+".", f.left, edits)}
	}
	for _, r := range d.Renames {
		seen := !r.Old.Local || r.New.File.Path == first.File && lang.ParamList(r.New.Node) != nil
		if r.Old.Name == first.Name && !r.Doubtful && seen && r.Old.Name != r.New.Name {
			note := diag.Note{File: first.File, Line: first.Line, Message: first.Message}
			why := fmt.Sprintf("Your change renames %s to %s, and following that does not cure this error.", r.Old.Name, r.New.Name)
			return found, []strategy.Candidate{strategy.HandOver(why, []diag.Note{note}, edits)}
		}
	}
	return found, nil
}

func passesThrough(d diag.Diagnostic, n diag.Note) bool {
	return slices.ContainsFunc(append([]diag.Frame{{Place: d.Place}}, d.Stack...), func(at diag.Frame) bool {
		return at.File == n.File && n.Line <= at.Line && at.Line <= n.Line+maxCallLines
	})
}

func places(notes []diag.Note) string {
	if len(notes) == 1 {
		return "1 place"
	}
	return fmt.Sprintf("%d places", len(notes))
}

// run edits what scopes alone tell. Then it lets the tools point out the rest, layer by layer.
func (f *follower) run() {
	f.errors = f.Report.Diagnostics
	passes := []func() patch.Patch{f.renames, f.moves, f.overrides, f.calls, f.imports}
	for range maxLayers {
		before := f.Project
		for _, pass := range passes {
			f.apply(pass())
		}
		for range maxLayers { // a caller that becomes async has callers too
			if !f.apply(f.calls()) {
				break
			}
		}
		if f.Project == before || f.ctx.Err() != nil {
			return
		}
		f.errors = f.survey(f.Project.Since(f.start))
	}
}

// apply moves the project on, and reports whether there was anything to do.
func (f *follower) apply(edits patch.Patch) bool {
	next, err := f.Project.Apply(edits)
	if err != nil || len(next.Since(f.Project)) == 0 {
		return false
	}
	// An error in a file that has changed may point at the wrong place.
	f.errors = slices.DeleteFunc(slices.Clone(f.errors), func(d diag.Diagnostic) bool { return len(edits.In(d.File)) > 0 })
	maps.DeleteFunc(f.parsed, func(file string, _ *lang.File) bool { return len(edits.In(file)) > 0 })
	f.Project = next
	return true
}

// survey returns the errors of the command. Once it has none that stop a build,
// it adds those of the code that the command does not build.
func (f *follower) survey(changes []patch.Change) []diag.Diagnostic {
	report, err := f.Run(f.ctx, f.version())
	if err != nil {
		return nil
	}
	found := slices.Clone(report.Diagnostics)
	if slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Stage() < diag.StageRun && f.explains(d) }) || !f.unsettled() {
		return found
	}
	for _, task := range f.Packs.Builds(f.Project, slices.Concat(changes, f.Changes), true) {
		if key := fmt.Sprint("too slow ", task); !f.done[key] {
			if more, err := f.Runner.Try(f.ctx, f.Project, task); err == nil {
				found, f.done[key] = append(found, more.Diagnostics...), more.TimedOut
			}
		}
	}
	return found
}

// version returns the present one, vouched for if it only follows the user. The engine will try it so, and spare a run.
func (f *follower) version() *source.Project {
	if !f.own || len(f.doubts.Against) > 0 {
		return f.Project
	}
	return f.Project.VouchedAs(f.start)
}

// unsettled reports whether some code has a name of which only a type checker can say whether it must change.
func (f *follower) unsettled() bool {
	return slices.ContainsFunc(f.signatures, func(s delta.Signature) bool { return s.New.IsMember() }) ||
		slices.ContainsFunc(f.Renames, func(r delta.Rename) bool {
			return !r.Old.Local && slices.ContainsFunc(f.mentioning(r.New.File.Pack, r.Old.Name), func(file *lang.File) bool {
				return len(file.Uses(r.Old.Name, file.Root)) > 0
			})
		})
}

// explains reports whether an error names something that the delta is about.
func (f *follower) explains(d diag.Diagnostic) bool {
	return slices.ContainsFunc(f.Renames, func(r delta.Rename) bool { return mentions(d, r.Old.Name) })
}

func mentions(d diag.Diagnostic, name string) bool { return d.Name == name || hasWord(d.Message, name) }

func hasWord(text, word string) bool {
	return strings.Contains(text, word) && wordPattern(word).MatchString(text)
}

func wordPattern(word string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\pL\d_$])(` + regexp.QuoteMeta(word) + `)(?:$|[^\pL\d_$])`)
}

func (f *follower) because(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(f.reasons, reason) {
		f.reasons = append(f.reasons, reason)
	}
}

// file returns a source file that may be edited, or nil.
func (f *follower) file(path string) *lang.File {
	file, ok := f.parsed[path]
	if src := f.Project.Read(path); !ok && !lang.Generated(path, src) && merge.Conflicts(src) == nil {
		file = f.Parse(path)
	}
	f.parsed[path] = file
	return file
}

// mentioning returns a language's files that hold one of some texts.
func (f *follower) mentioning(pack *lang.Pack, texts ...string) (files []*lang.File) {
	for _, path := range f.Project.Files() {
		if pack.Grammar(path) == "" || !slices.ContainsFunc(texts, func(text string) bool {
			return bytes.Contains(f.Project.Read(path), []byte(text))
		}) {
			continue
		}
		if file := f.file(path); file != nil {
			files = append(files, file)
		}
	}
	return files
}
