package packtest

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/change"
	"github.com/darn/darn/internal/repair/strategy/names"
	"github.com/darn/darn/internal/repair/strategy/syntax"
	"github.com/darn/darn/internal/repair/strategy/template"
	"github.com/darn/darn/internal/repair/strategy/toolchain"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
	"github.com/darn/darn/internal/testkit"
)

// shown is how many of an error's candidates are wanted, unless the archive's field "show" has another number.
const shown = 3

type propose = func(context.Context, *strategy.Problem) iter.Seq[strategy.Candidate]

// strategies holds those that need no run of the tests to propose.
var strategies = map[string]struct {
	rules  []lang.Rule
	stages []propose
}{
	"change":    {slices.Concat(change.Rules, upgrade.Rules), []propose{change.Propose, askInstalled}},
	"toolchain": {toolchain.Rules, []propose{toolchain.Propose, toolchain.Doubtful, toolchain.QuickFixes}},
	"syntax":    {syntax.Rules, []propose{syntax.Propose}},
	"names":     {names.Rules, []propose{names.Propose, names.Doubtful}},
	"template":  {template.Rules, []propose{template.Propose}},
}

// describeCandidates tells what is proposed for each error.
func (c *testCase) describeCandidates(t *testing.T, site lang.Site, report *diag.Report) string {
	var out strings.Builder
	work := c.work(site.Project)
	for _, errors := range bugs(report) {
		c.describeBug(t, &out, problem(site, work, report, errors), cmp.Or(lang.Number(c.Fields["show"]), shown))
	}
	return out.String()
}

// maxSteps is how many errors in a row one archive may have.
const maxSteps = 8

// describeSteps makes the best edit for the first error, and then for each that this uncovers, until the command passes.
func (c *testCase) describeSteps(t *testing.T, site lang.Site, report *diag.Report) string {
	var out strings.Builder
	work := c.work(site.Project)
	for range maxSteps {
		p := problem(site, work, report, bugs(report)[0])
		best := c.describeBug(t, &out, p, 1)
		if best == nil || best[0].Person != nil {
			return out.String()
		}
		var err error
		if site.Project, err = site.Project.Apply(best[0].Patch); err == nil {
			report, err = p.Run(t.Context(), site.Project)
		}
		if err != nil {
			return out.String() + err.Error() + "\n"
		}
		if report.Passed {
			return out.String() + "passes\n"
		}
	}
	return out.String()
}

// describeBug writes an error and its best candidates, in the order in which the engine would try them, and returns those.
func (c *testCase) describeBug(t *testing.T, out *strings.Builder, p *strategy.Problem, most int) (best []strategy.Candidate) {
	fmt.Fprintf(out, "%s:%d: %s\n", p.First().File, p.First().Line, p.First().Message)
	var guesses []strategy.Candidate
	for name := range strings.FieldsSeq(cmp.Or(c.Fields["strategies"], path.Dir(c.Name))) {
		if len(best) == most {
			break
		}
		for candidate := range candidatesOf(t, name, p) {
			if candidate.Grade() == evidence.Guess && !candidate.TryFirst && candidate.Person == nil {
				guesses = append(guesses, candidate)
			} else if best = append(best, candidate); len(best) == most {
				break
			}
		}
	}
	best = append(best, guesses[:min(len(guesses), most-len(best))]...)
	if len(best) == 0 {
		out.WriteString("  silent\n")
	}
	for _, candidate := range best {
		describeCandidate(out, p.Project, candidate)
	}
	return best
}

// bugs groups the errors by their cause. Errors of type that read alike each get their turn, as they would once the first is cured.
func bugs(report *diag.Report) (groups [][]diag.Diagnostic) {
	for _, group := range diag.Group(report.Diagnostics) {
		groups = append(groups, group)
		for i := 1; i < len(group) && group[0].Kind == diag.Type; i++ {
			groups = append(groups, group[i:])
		}
	}
	return groups
}

func problem(site lang.Site, work *delta.Work, report *diag.Report, errors []diag.Diagnostic) *strategy.Problem {
	return &strategy.Problem{
		Site: site, Packs: all.Packs, Diagnostics: errors, Report: report, Work: work,
		Run: func(ctx context.Context, project *source.Project) (*diag.Report, error) {
			return site.Runner.Try(ctx, project, lang.Task{Dir: site.Dir, Line: site.Command})
		},
		Once:     func(string) bool { return true },
		Suspects: func() []locate.Suspect { return nil },
		Notify:   func(string) {}, Tell: func(string) {}, Count: func(int) {},
	}
}

func askInstalled(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return new(upgrade.Case).Propose(ctx, p)
}

// work returns what the archive's script "change" has done to its files, or nil if there is no script.
func (c *testCase) work(now *source.Project) *delta.Work {
	if _, ok := c.Files["change"]; !ok {
		return nil
	}
	before := map[string][]byte{}
	for _, file := range now.Files() {
		before[file] = nil
	}
	for file, text := range c.files {
		before[file] = []byte(text)
	}
	base := func() *source.Project { return now.With(before).Vouched() }
	w := &delta.Work{
		Lately:    base,
		Revisions: func([]string) iter.Seq[*source.Project] { return slices.Values([]*source.Project{base()}) },
		Unmerged:  func() []string { return nil },
		Ancestor:  func(string) []byte { return nil },
	}
	w.Add(all.Packs, now, base)
	return w
}

// candidatesOf yields a strategy's candidates, with the objections to them.
func candidatesOf(t *testing.T, name string, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	s, ok := strategies[name]
	if !ok {
		t.Fatalf("%q is not a strategy that can be tested here", name)
	}
	return func(yield func(strategy.Candidate) bool) {
		for _, stage := range s.stages {
			for c := range stage(t.Context(), p) {
				if c.From = name; (c.Patch != nil || c.Person != nil) && !yield(weigh(t, p, s.rules, c)) {
					return
				}
			}
		}
	}
}

// weigh raises the objections to a candidate, and holds it to the laws of all: its rule is listed, its patch applies,
// and with a witness it leaves a file that parsed one that parses.
func weigh(t *testing.T, p *strategy.Problem, rules []lang.Rule, c strategy.Candidate) strategy.Candidate {
	for _, pack := range p.Packs {
		rules = slices.Concat(rules, pack.Templates.Rules)
	}
	if !slices.ContainsFunc(rules, func(rule lang.Rule) bool { return rule.Name == c.Rule }) {
		t.Errorf("%q: the rule %q is not listed", c.Why, c.Rule)
	}
	after, err := p.Project.Apply(c.Patch)
	if err != nil {
		t.Fatalf("%q: %v", c.Why, err)
	}
	c.Evidence = objection.Raise(objection.Case{
		Packs: p.Packs, Before: p.Project, After: after, Failure: p.First(), Output: p.Report.Output, Work: p.Work,
		IsSet: func(string) bool { return false },
	}, c.Evidence)
	for _, changed := range after.Since(p.Project) {
		pack := p.Packs.For(changed.File)
		parses := func(src []byte) bool { return tree.Parses(pack.Grammar(changed.File), src) }
		if pack != nil && c.Grade() > evidence.Guess && parses(changed.Old) && !parses(changed.New) {
			t.Errorf("%q: %s no longer parses", c.Why, changed.File)
		}
	}
	return c
}

// describeCandidate writes a candidate's rule, its grade and evidence, and the lines that it changes.
func describeCandidate(out *strings.Builder, project *source.Project, c strategy.Candidate) {
	verdict := c.Grade().String()
	if c.Witness.Kind != "" {
		verdict += ", for " + string(c.Witness.Kind)
	}
	for _, o := range c.Against {
		verdict += ", against " + string(o.Kind)
	}
	if c.Person != nil {
		verdict = "needs a person"
	}
	fmt.Fprintf(out, "  %s/%s: %s\n", c.From, c.Rule, verdict)
	for _, note := range c.Person {
		fmt.Fprintf(out, "    %s:%d: %s\n", note.File, note.Line, note.Message)
	}
	after, _ := project.Apply(c.Patch) // it has been applied before
	for line := range strings.Lines(testkit.ChangedLines(patch.Diff(after.Since(project)))) {
		out.WriteString("    " + line)
	}
}
