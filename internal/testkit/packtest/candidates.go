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
	"change":    {change.Rules, []propose{change.Propose}},
	"toolchain": {toolchain.Rules, []propose{toolchain.Propose, toolchain.Doubtful}},
	"syntax":    {syntax.Rules, []propose{syntax.Propose}},
	"names":     {names.Rules, []propose{names.Propose, names.Doubtful}},
	"template":  {template.Rules, []propose{template.Propose}},
}

// describeCandidates tells what is proposed for each error, in the order in which the engine would try it.
func (c *testCase) describeCandidates(t *testing.T, site lang.Site, report *diag.Report) string {
	if report.Passed {
		t.Fatal("the command passes")
	}
	var out strings.Builder
	for _, errors := range bugs(report) {
		p := c.problem(site, report, errors)
		fmt.Fprintf(&out, "%s:%d: %s\n", p.First().File, p.First().Line, p.First().Message)
		var candidates []strategy.Candidate
		for name := range strings.FieldsSeq(cmp.Or(c.Fields["strategies"], path.Dir(c.Name))) {
			candidates = append(candidates, candidatesOf(t, name, p)...)
		}
		isGuess := func(c strategy.Candidate) bool { return c.Grade() == evidence.Guess && !c.TryFirst }
		candidates = slices.Concat(
			slices.DeleteFunc(slices.Clone(candidates), isGuess),
			slices.DeleteFunc(candidates, func(c strategy.Candidate) bool { return !isGuess(c) }))
		if len(candidates) == 0 {
			out.WriteString("  silent\n")
		}
		for _, candidate := range candidates[:min(len(candidates), cmp.Or(lang.Number(c.Fields["show"]), shown))] {
			describeCandidate(&out, p.Project, candidate)
		}
	}
	return out.String()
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

func (c *testCase) problem(site lang.Site, report *diag.Report, errors []diag.Diagnostic) *strategy.Problem {
	return &strategy.Problem{
		Site: site, Packs: all.Packs, Diagnostics: errors, Report: report, Work: c.work(site.Project),
		Run: func(ctx context.Context, project *source.Project) (*diag.Report, error) {
			return site.Runner.Try(ctx, project, lang.Task{Dir: site.Dir, Line: site.Command})
		},
		Once:     func(string) bool { return true },
		Suspects: func() []locate.Suspect { return nil },
		Notify:   func(string) {}, Tell: func(string) {}, Count: func(int) {},
	}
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

// candidatesOf returns a strategy's candidates with the objections to them, and holds each to the laws of all rules.
func candidatesOf(t *testing.T, name string, p *strategy.Problem) (candidates []strategy.Candidate) {
	s, ok := strategies[name]
	if !ok {
		t.Fatalf("%q is not a strategy that can be tested here", name)
	}
	rules := s.rules
	for _, pack := range all.Packs {
		rules = slices.Concat(rules, pack.Templates.Rules)
	}
	for _, stage := range s.stages {
		for c := range stage(t.Context(), p) {
			if c.Patch == nil && c.Person == nil {
				continue // a pause
			}
			if !slices.ContainsFunc(rules, func(rule lang.Rule) bool { return rule.Name == c.Rule }) {
				t.Errorf("%q: the rule %q is not listed", c.Why, c.Rule)
			}
			after, err := p.Project.Apply(c.Patch)
			if err != nil {
				t.Fatalf("%q: %v", c.Why, err)
			}
			if c.From = name; c.Person == nil {
				c.Evidence = objection.Raise(objection.Case{
					Packs: p.Packs, Before: p.Project, After: after, Failure: p.First(), Output: p.Report.Output, Work: p.Work,
					IsSet: func(string) bool { return false },
				}, c.Evidence)
			}
			for _, changed := range after.Since(p.Project) {
				pack := p.Packs.For(changed.File)
				parses := func(src []byte) bool { return tree.Parses(pack.Grammar(changed.File), src) }
				if pack != nil && c.Grade() > evidence.Guess && parses(changed.Old) && !parses(changed.New) {
					t.Errorf("%q: %s no longer parses", c.Why, changed.File)
				}
			}
			candidates = append(candidates, c)
		}
	}
	return candidates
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
