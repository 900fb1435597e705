// Package template repairs everyday faults of types and of running code, each
// by a rule of its own. Rules that only one language needs are in its pack.
package template

import (
	"context"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// Causes come before the rules that treat a symptom.
var (
	causes = []lang.Rule{
		{Name: "missing-self", Repair: missingSelf, On: []diag.Kind{diag.Undefined},
			Doc: "Qualifies a member that is used as a variable."},
		{Name: "assigned-constant", Repair: assignedConstant, On: []diag.Kind{diag.Type, diag.Crash, diag.Lint},
			Doc: "Makes a variable of a constant that is assigned."},
		{Name: "missing-async", Repair: missingAsync, On: []diag.Kind{diag.Syntax, diag.Type},
			Doc: "Marks a function that awaits."},
		{Name: "missing-await", Repair: missingAwait, InCallers: true, On: []diag.Kind{diag.Type, diag.Member, diag.Crash, diag.Assertion},
			Doc: "Awaits a call that is used as its result."},
		{Name: "missing-return", Repair: missingReturn, InCallers: true,
			On:  []diag.Kind{diag.Syntax, diag.Type, diag.Unused, diag.Lint, diag.Crash, diag.Assertion},
			Doc: "Returns the value that a function drops."},
		{Name: "swapped-arguments", Repair: swappedArguments, On: []diag.Kind{diag.Type},
			Doc: "Exchanges two arguments of the wrong types."},
	}
	symptoms = []lang.Rule{
		{Name: "division-by-zero", Repair: divisionByZero, On: []diag.Kind{diag.Crash},
			Doc: "Gives 0 where there is nothing to divide by."},
	}
)

// Rules lists the rules that hold in any language. The packs have the others.
var Rules = slices.Concat(causes, symptoms)

// maxFrames is how far up the stack a cause is looked for.
const maxFrames = 3

// most is how many candidates are offered.
const most = 12

// Propose yields what each rule makes of the error, and then of the calls that led to it.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return strategy.Stages(most, func() []strategy.Candidate {
		var proposals []lang.Proposal
		for depth, s := range errorSites(p) {
			for _, rule := range slices.Concat(causes, s.Pack.Templates.Rules, symptoms) {
				if ctx.Err() != nil || depth > 0 && !rule.InCallers || rule.On != nil && !slices.Contains(rule.On, s.Error.Kind) {
					continue
				}
				for _, proposal := range rule.Repair(ctx, s) {
					proposal.Rule = rule.Name
					proposals = append(proposals, proposal)
				}
			}
		}
		candidates := strategy.From(proposals, 2*strategy.Tie)
		// Those with a witness go first, and are each other's rivals.
		for i, c := range candidates {
			if c.Grade() > evidence.Guess {
				candidates[i].Cost = -1
			}
		}
		return candidates
	})
}

// errorSites returns the place of the error, and those of the calls that led to it.
func errorSites(p *strategy.Problem) (list []*lang.ErrorSite) {
	d := p.First()
	places := []diag.Place{d.Place}
	for _, frame := range d.Stack {
		if !slices.Contains(places, frame.Place) && len(places) < maxFrames {
			places = append(places, frame.Place)
		}
	}
	for _, d.Place = range places {
		if s := p.ErrorSite(d); s != nil && (s.Error.Line > 0 || d.Kind == diag.Module) {
			list = append(list, s)
		}
	}
	return list
}

// callee returns the last name of what a call calls, or nil.
func callee(s *lang.File, call *tree.Node) *tree.Node {
	function := call.Child("function", "name", "constructor")
	if function.Is(s.Pack.Kinds.Member...) {
		return function.Child(s.Pack.Kinds.Property)
	}
	return function
}

// A definition is a function of the project.
type definition struct {
	*lang.File
	node *tree.Node
}

// definitions returns the functions of a name, those in the error site's own file first.
func definitions(s *lang.ErrorSite, name string) (found []definition) {
	if name == "" {
		return nil
	}
	for _, f := range s.MayDefine(name) {
		for _, d := range f.Declarations() {
			if node := declaredFunction(f, d); node != nil && d.Name.Text() == name {
				found = append(found, definition{f, node})
			}
		}
	}
	return found
}

// declaredFunction returns the function to which a declaration gives its name, or nil.
func declaredFunction(f *lang.File, d lang.Declaration) *tree.Node {
	if (d.Name.Field == "name" || d.Name.Field == "declarator") && d.By.Is(f.Pack.Kinds.Function...) {
		return d.By
	}
	if value := d.By.Child("value"); value.Is(f.Pack.Kinds.Function...) {
		return value
	}
	return nil
}

// parameters returns the declarations of those of a function, less a receiver that stands among them.
func (d definition) parameters() []lang.Declaration {
	return slices.DeleteFunc(slices.Clone(d.Declarations()), func(p lang.Declaration) bool {
		return !d.node.Child("parameters").Contains(p.Name) || p.Name.Text() == "self"
	})
}

// feeding returns the calls on the error's line, then those that gave its variables their values.
func feeding(s *lang.ErrorSite) []*tree.Node {
	calls := slices.DeleteFunc(s.OnLine(s.Pack.Kinds.Call...), func(call *tree.Node) bool { return call.Line() < s.Error.Line-3 })
	for _, variable := range s.OnLine(s.Pack.Kinds.Identifier...) {
		if lang.IsMember(variable) {
			continue
		}
		value := s.Value(variable)
		if value.Is(s.Pack.Templates.Await) {
			value = value.Part(0)
		}
		if value.Is(s.Pack.Kinds.Call...) && !slices.Contains(calls, value) {
			calls = append(calls, value)
		}
	}
	return calls[:min(len(calls), 8)]
}

// reached returns the functions whose results the error's line uses, and those
// whose results they use in turn. It leaves out the tests' own.
func reached(s *lang.ErrorSite) (functions []definition) {
	var seen []string
	for _, call := range feeding(s) {
		functions = append(functions, definitions(s, callee(s.File, call).Text())...)
	}
	for i := 0; i < len(functions); i++ {
		d := functions[i]
		for call := range d.node.All(s.Pack.Kinds.Call...) {
			if !d.IsDropped(call) && len(functions) < 20 {
				name := callee(d.File, call).Text()
				if !slices.Contains(seen, name) && !slices.Contains(s.Pack.Names.Members, name) && len(seen) < 40 {
					seen, functions = append(seen, name), append(functions, definitions(s, name)...)
				}
			}
		}
	}
	return slices.DeleteFunc(functions, func(d definition) bool { return s.Pack.IsTest(d.Path) })
}
