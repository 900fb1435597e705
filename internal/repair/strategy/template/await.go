package template

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// makeAsync returns the edit that puts "async" after a function's other modifiers.
func makeAsync(f *lang.File, function *tree.Node) patch.Edit {
	if function.Is("method_definition") {
		function = function.Child("name")
	}
	return f.Before(function, "async ")
}

// missingAsync marks a function that awaits.
func missingAsync(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if !s.Pack.Templates.Async || s.Says(`await|reserved word`) == nil {
		return nil
	}
	for _, n := range s.OnLine("await") {
		if function := s.Function(n); function != nil && !lang.IsAsync(function) {
			return []lang.Proposal{lang.Propose("A function that awaits must be async.", makeAsync(s.File, function))}
		}
	}
	return nil
}

// missingAwait awaits a call whose promise is used in place of its result.
func missingAwait(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !s.Pack.Templates.Async {
		return nil
	}
	told := s.Says(`Promise|[Cc]oroutine|'await'`) != nil
	if !told && !s.Error.AtRunTime {
		return nil
	}
	for _, call := range feeding(s) {
		defined := definitions(s, callee(s.File, call).Text())
		if slices.ContainsFunc(defined, func(d definition) bool { return lang.IsAsync(d.node) }) || told && len(defined) == 0 {
			proposals = append(proposals, await(s.File, call)...)
		}
		// A wrong result may come from within the function that is called.
		for _, d := range defined {
			for inner := range d.node.All(s.Pack.Kinds.Call...) {
				if s.Error.AtRunTime && lang.IsAsync(d.node) && slices.ContainsFunc(definitions(s, callee(d.File, inner).Text()), func(d definition) bool { return lang.IsAsync(d.node) }) {
					proposals = append(proposals, await(d.File, inner)...)
				}
			}
		}
	}
	return proposals
}

func await(f *lang.File, call *tree.Node) []lang.Proposal {
	function, next := f.Function(call), call.Sibling(2).Text()
	if call.Parent.Is("await_expression", "await", "return_statement") || call.Is("new_expression") || next == "then" || next == "catch" || f.Pack.IsTest(f.Path) && !lang.IsAsync(function) {
		return nil
	}
	edits := lang.Awaited(f, call)
	if function != nil && !lang.IsAsync(function) {
		edits = append(edits, makeAsync(f, function))
	}
	return []lang.Proposal{lang.Propose("The result of "+callee(f, call).Text()+" must be awaited.", edits...)}
}
