package python

import (
	"context"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// firstEntry starts an entry of a dict that is added to before it exists.
func firstEntry(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Type != "KeyError" {
		return nil
	}
	for _, entry := range s.OnLine("subscript") {
		dict, key := entry.Child("value").Text(), entry.Child("subscript").Text()
		var edit patch.Edit
		switch method := entry.Sibling(2).Text(); {
		case entry.Sibling(1).Is("+="):
			edit = s.Replace(entry.Parent, "%s = %s.get(%s, 0) + %s", entry.Text(), dict, key, s.Operand(entry.Parent.Child("right")))
		case entry.Parent.Is("binary_operator") && entry.Parent.Up().Child("left").Text() == entry.Text():
			edit = s.Replace(entry, "%s.get(%s, 0)", dict, key)
		case method == "append" || method == "extend":
			edit = s.Replace(entry, "%s.setdefault(%s, [])", dict, key)
		case method == "add":
			edit = s.Replace(entry, "%s.setdefault(%s, set())", dict, key)
		default:
			continue
		}
		proposals = append(proposals, lang.Propose(dict+" has no entry for "+key+" the first time.", edit).
			Despite(evidence.Invented, "The edit makes up a first value, and an unknown key is no longer an error."))
	}
	return proposals
}

// guardNone passes a None on, where a result is read from it. That is a guess at what is wanted.
func guardNone(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`^'NoneType' object (has no attribute|is not subscriptable|is not iterable)`) == nil {
		return nil
	}
	guard := func(value *tree.Node, edit patch.Edit) {
		proposals = append(proposals, lang.Propose(value.Text()+" can be None.", edit).
			Despite(evidence.Symptom, lang.GuardsNull))
	}
	for _, loop := range s.OnLine("for_statement", "for_in_clause") {
		if items := loop.Child("right"); items.Line() == s.Error.Line && s.Says(`iterable`) != nil && !items.Is("call") {
			guard(items, s.Replace(items, "%s or []", s.Operand(items)))
		}
	}
	for _, access := range s.OnLine("attribute", "subscript") {
		object, value := access.Child("object", "value"), access
		blamed := object.First("call") == nil && object.Text() != "self" && access.Child("attribute").Text() == s.Error.Name
		for value.Parent.Is("attribute", "subscript", "call") && value.Parent.Start == value.Start {
			value = value.Parent
		}
		// A function without a result would only skip its work.
		switch function := s.Function(access); {
		case !blamed:
		case value.Parent.Is("return_statement", "assignment") && value.Field != "left":
			guard(object, s.After(value, " if "+object.Text()+" is not None else None"))
		case function.Child("parameters").Contains(s.Declared(object.Text(), object).Name) &&
			function.First("return_statement").Part(0) != nil:
			guard(object, s.LineAbove(s.Statement(access), "if "+object.Text()+" is None:", "    return None"))
		}
	}
	return proposals
}
