// Package strategy says what a way of repairing provides. A strategy proposes
// patches as data. It touches nothing and gives no verdict.
package strategy

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/locate"
)

// A Problem is one bug, in the version of the project that shows it.
type Problem struct {
	lang.Site
	Packs lang.Packs
	// Diagnostics holds the errors that share the bug's cause, the first one
	// first: a file's parse errors, or every report of one unknown name.
	Diagnostics []diag.Diagnostic
	// Report is the whole run, other bugs included.
	Report *diag.Report
	// Work is what the user has changed. It is nil outside version control.
	Work *delta.Work
	// Run runs the check on a version of the project, once for each.
	Run func(ctx context.Context, project *source.Project) (*diag.Report, error)
	// RunAhead runs some versions side by side where cores are idle, so that Run has their reports at hand.
	RunAhead func(ctx context.Context, versions ...*source.Project)
	// RunPart runs as little of the check as shows the bug, on some versions. A report of less than the whole is Partial.
	RunPart func(ctx context.Context, versions ...*source.Project) ([]*diag.Report, error)
	// Weigh returns a candidate's evidence, with what can be said against it before it is run.
	Weigh func(Candidate) evidence.Evidence
	// Once reports true only the first time in a run that it is given a key.
	Once func(key string) bool
	// Suspects ranks the lines at which the cause may lie. It is empty unless a test fails.
	Suspects func() []locate.Suspect
	// Implicate tells of a line at which an edit has cured the failure, or got the tests further.
	Implicate func(locate.Line)
	// Notify tells of a step, and Tell of something that the result should say too.
	Notify, Tell func(message string)
	// Count adds candidates that were screened to the run's trials.
	Count func(trials int)
}

// First returns the diagnostic that stands for the bug.
func (p *Problem) First() diag.Diagnostic { return p.Diagnostics[0] }

// Calls returns the programs that the command runs: through scripts, and as wrappers such as tox have told.
func (p *Problem) Calls() []script.Call {
	calls := p.Site.Calls()
	for _, told := range p.Report.Calls {
		calls = append(calls, script.Calls(p.Project, told.Dir, told.Line)...)
	}
	return calls
}

// Parse parses a file of the project. It returns nil if the file is missing or
// of no known language.
func (p *Problem) Parse(file string) *lang.File { return p.Packs.Parse(p.Project, file) }

// A Candidate is a patch that may repair a bug.
type Candidate struct {
	Patch patch.Patch
	// Why tells the user the reason for this edit, in one sentence.
	Why string
	// Rule names the rule that made it, as its strategy's Rules list it. The names of several are joined by "+".
	Rule string
	// Evidence gives the grade that the patch deserves if it works. Guesses are
	// tried only after every strategy's other candidates.
	evidence.Evidence
	// Tentative is true if it is so far-fetched that any new error counts against it.
	Tentative bool
	// Cost says how far-fetched the candidate is beside others of its strategy.
	// Two within Tie of each other are rivals: where both work and differ in
	// behaviour, the first is kept and called a guess.
	Cost float64
	// From names the strategy that first found it, if that was another.
	From string
	// Rival, if set, passes the tests too.
	Rival *Rival
	// TryFirst is true of a guess that is still better than any other strategy's candidate.
	TryFirst bool
	// ByTool is true if a formatter, a generator or a merge wrote it. No other
	// patch may touch a generated file or one in conflict.
	ByTool bool
	// Person, if set, ends the search: the bug needs a person for the reason
	// Why, and Patch is only a draft for them.
	Person []diag.Note
}

// A Rival is another patch, and an input for which the two give different values, if one was found.
type Rival struct {
	Diff                 string
	Input, Chosen, Other string
	Test                 string // one that the chosen patch passes and the rival fails
}

// HandOver returns the candidate that leaves a bug to a person. It comes after the others of its stage.
func HandOver(why string, places []diag.Note, draft patch.Patch) Candidate {
	return Candidate{Why: why, Person: append([]diag.Note{}, places...), Patch: draft, Cost: math.Inf(1)}
}

// Pause is no candidate. A strategy yields it before costly work, which is then
// not done just to look for the rivals of a patch that works.
var Pause = Candidate{}

// Tie is the greatest difference in cost between rivals.
const Tie = 0.25

// A Strategy is one way of repairing.
type Strategy struct {
	Name string
	// Anywhere is true if it is asked even while something outside the code is amiss.
	Anywhere bool
	// Costly is true if its work or its candidates are best kept for when the bug has the check to itself.
	Costly bool
	// Invents is true if it runs code that nothing vouches for, to find its candidates.
	Invents bool
	// Applies, if set, is false where it has nothing to propose. That spares the run which shows whether it may invent.
	Applies func(p *Problem) bool
	// Propose yields candidates, the best first. Each costs a run of the
	// user's command, so it yields few, and does its work only as they are
	// asked for. It yields none for a kind of fault that is not its own, and
	// where a tool that it needs cannot be run.
	Propose func(ctx context.Context, p *Problem) iter.Seq[Candidate]
}

// An Attempt is a model's turn at a problem.
type Attempt struct {
	Number, Of int
	Earlier    []Tried  // its own
	RuledOut   []string // the other strategies' candidates
}

// A Rating is what a model makes of a bug that waits: how bad it is, and why.
type Rating struct {
	Severity int
	Impact   string
}

// Tried is a patch that was refused, why, and the check's run with it if it got so far.
type Tried struct {
	Diff, Outcome string
	Report        *diag.Report
}

// An Answer is what came of an Attempt.
type Answer struct {
	Candidate
	// Status is "noop", "repaired", "partial" or "failed", and Reason ends a sentence about it.
	Adapter, Status, Reason string
	// Stop, if set, is why no other attempt should be made.
	Stop           string
	Research, Said string
}

// ErrorSite returns an error of the problem in its file's tree, or nil if it has no
// place in a file of a known language.
func (p *Problem) ErrorSite(d diag.Diagnostic) *lang.ErrorSite {
	if d.Kind == diag.Link && d.Line == 0 {
		d.Place = p.firstUse(d.Name)
	}
	s := &lang.ErrorSite{Site: p.Site, File: p.Parse(d.File), Error: d, Alike: p.Diagnostics, Others: p.Report.Diagnostics}
	if s.File == nil {
		return nil
	}
	if d.Kind == diag.Undefined && d.Column > 0 && lang.IsMember(s.Named()) {
		s.Error.Kind = diag.Member // javac words the two alike
	}
	return s
}

// firstUse finds a place for a symbol of which the linker knows none.
func (p *Problem) firstUse(symbol string) diag.Place {
	name, _, _ := strings.Cut(symbol[strings.LastIndexByte(symbol, ':')+1:], "[")
	for _, file := range p.Project.Files() {
		if pack := p.Packs.For(file); pack != nil && pack.Includers != nil && bytes.Contains(p.Project.Read(file), []byte(name)) {
			if f := p.Parse(file); f.CountUses(name, f.Root) > 0 {
				return diag.Place{File: file, Line: f.Uses(name, f.Root)[0].Line()}
			}
		}
	}
	return diag.Place{}
}

// From returns a pack's proposals as candidates. Each costs step more than the one before.
func From(proposals []lang.Proposal, step float64) []Candidate {
	var candidates []Candidate
	for _, p := range proposals {
		c := Candidate{Patch: p.Patch, Why: p.Why, Rule: p.Rule, Evidence: p.Evidence, Cost: step * float64(len(candidates))}
		if !slices.ContainsFunc(candidates, func(other Candidate) bool { return slices.Equal(other.Patch, c.Patch) }) {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// By marks candidates as the work of a rule, unless they name their own.
func By(rule string, candidates []Candidate) []Candidate {
	for i := range candidates {
		candidates[i].Rule = cmp.Or(candidates[i].Rule, rule)
	}
	return candidates
}

// Without returns the strategy less the candidates that any of some rules had a part in.
func (s Strategy) Without(rules []string) Strategy {
	all, isOff := s.Propose, func(rule string) bool { return slices.Contains(rules, rule) }
	s.Propose = func(ctx context.Context, p *Problem) iter.Seq[Candidate] {
		return func(yield func(Candidate) bool) {
			for c := range all(ctx, p) {
				if !slices.ContainsFunc(strings.Split(c.Rule, "+"), isOff) && !yield(c) {
					return
				}
			}
		}
	}
	return s
}

// Stages yields the candidates of each stage in turn, the cheapest first and at
// most so many. A stage is not called until its candidates are wanted.
func Stages(most int, stages ...func() []Candidate) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		for _, stage := range stages {
			candidates := stage()
			slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Cost, b.Cost) })
			for _, c := range candidates[:min(len(candidates), most)] {
				if !yield(c) {
					return
				}
			}
			if len(candidates) > 0 && !yield(Pause) {
				return
			}
		}
	}
}
