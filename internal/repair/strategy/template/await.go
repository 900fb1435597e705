package template

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// missingAsync marks a function that awaits.
func missingAsync(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	t := s.Pack.Templates
	if t.Await == "" || s.Error.Kind != diag.Syntax && s.Says(`await`) == nil {
		return nil
	}
	for _, n := range s.OnLine(t.Await) {
		if function := s.Function(n); function != nil && !lang.IsAsync(function) {
			return inAsync(s, definition{s.File, function}, lang.Propose("A function that awaits must be async.").
				Because("The function already awaits, and no caller takes its result without waiting for it."))
		}
	}
	return nil
}

// inAsync returns a proposal with the edits that make a function async, if it can be. It objects if a caller would
// then take a promise for its result: a promise counts as true, so that can turn a check off without any error.
func inAsync(s *lang.ErrorSite, function definition, p lang.Proposal) []lang.Proposal {
	edits := s.Pack.Follow.MakeAsync(function.File, function.node)
	if edits == nil {
		return nil
	}
	p.Patch = append(p.Patch, edits...)
	const objection = "The function becomes async, and a caller may not wait for it."
	return []lang.Proposal{p.Unless(!callersWait(s, function), evidence.Invented, objection)}
}

func callersWait(s *lang.ErrorSite, function definition) bool {
	i := slices.IndexFunc(function.Declarations(), func(d lang.Declaration) bool {
		return declaredFunction(function.File, d) == function.node
	})
	if i < 0 { // a callback, for which only a test runner is known to wait
		return s.Pack.IsTest(function.Path)
	}
	name := function.Declarations()[i].Name.Text()
	for _, f := range s.WithMentioning(name) {
		for _, use := range f.Uses(name, f.Root) {
			isDeclaration := f.Declared(name, use).Name == use || use.Field == "name"
			if !isDeclaration && use.Enclosing(s.Pack.Kinds.Import...) == nil && !isWaitedFor(f, use) {
				return false
			}
		}
	}
	return true
}

// isWaitedFor reports whether a use of a function's name is a call that expects a promise, or is the program's last step.
func isWaitedFor(f *lang.File, use *tree.Node) bool {
	call := use.Enclosing(f.Pack.Kinds.Call...)
	if call == nil || callee(f, call) != use {
		return false
	}
	isLast := f.IsDropped(call) && f.Root.Part(-1) == call.Parent && f.Pack.Names.Lenient
	return isAwaited(f, call) || isLast || callee(f, call.Up().Up()).Text() == "run"
}

func isAwaited(f *lang.File, call *tree.Node) bool {
	next := call.Sibling(2).Text()
	return call.Parent.Is(f.Pack.Templates.Await) || next == "then" || next == "catch"
}

// missingAwait awaits a call whose promise is used in place of its result.
func missingAwait(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	told := s.Says(`Promise|[Cc]oroutine|'await'`) != nil
	if s.Pack.Templates.Await == "" || !told && !s.Error.AtRunTime {
		return nil
	}
	isAsync := func(d definition) bool { return lang.IsAsync(d.node) }
	var unknown []lang.Proposal // for the calls of a library, if none of the project's own is async
	for _, call := range feeding(s) {
		defined := definitions(s, callee(s.File, call).Text())
		if slices.ContainsFunc(defined, isAsync) {
			proposals = append(proposals, await(s, s.File, call, told)...)
		} else if told && len(defined) == 0 && !s.IsDropped(call) {
			unknown = append(unknown, await(s, s.File, call, told)...)
		}
		// A wrong result may come from within the function that is called.
		for _, d := range defined {
			for inner := range d.node.All(s.Pack.Kinds.Call...) {
				if s.Error.AtRunTime && isAsync(d) && slices.ContainsFunc(definitions(s, callee(d.File, inner).Text()), isAsync) {
					proposals = append(proposals, await(s, d.File, inner, told)...)
				}
			}
		}
	}
	if proposals == nil {
		return unknown
	}
	return proposals
}

// await proposes to await one call. told is true if the error itself speaks of a promise.
func await(s *lang.ErrorSite, f *lang.File, call *tree.Node, told bool) []lang.Proposal {
	function, name := f.Function(call), callee(f, call).Text()
	if isAwaited(f, call) || call.Parent.Is(f.Pack.Kinds.Return...) || call.Child("constructor") != nil ||
		f.Pack.IsTest(f.Path) && !lang.IsAsync(function) || function == nil && f.Pack.Follow.MakeAsync(f, nil) == nil {
		return nil
	}
	passedOn := f.IsDropped(call) || call.Parent.Field == "arguments" || call.Parent.Children[0].Is("[")
	p := lang.Propose("The result of "+name+" must be awaited.", lang.Awaited(f, call)...).
		Because(name+" is async, and the code uses what it returns as the finished value.").
		Unless(passedOn && !told, evidence.Invented, "The call may be meant to run while the code goes on.")
	if function != nil && !lang.IsAsync(function) {
		return inAsync(s, definition{f, function}, p)
	}
	return []lang.Proposal{p}
}
