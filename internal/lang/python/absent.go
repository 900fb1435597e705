package python

import (
	"context"

	"github.com/darn/darn/internal/lang"
)

// firstEntry starts an entry of a dict that is added to before it exists.
func firstEntry(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Type != "KeyError" {
		return nil
	}
	for _, entry := range s.OnLine("subscript") {
		dict, key := entry.Child("value").Text(), entry.Child("subscript").Text()
		why := dict + " has no entry for " + key + " the first time."
		switch method := entry.Sibling(2).Text(); {
		case entry.Sibling(1).Is("+="):
			proposals = append(proposals, lang.Propose(why, s.Replace(entry.Sibling(1), "= %s.get(%s, 0) +", dict, key)))
		case entry.Parent.Is("binary_operator") && entry.Parent.Up().Child("left").Text() == entry.Text():
			proposals = append(proposals, lang.Propose(why, s.Replace(entry, "%s.get(%s, 0)", dict, key)))
		case method == "append" || method == "extend":
			proposals = append(proposals, lang.Propose(why, s.Replace(entry, "%s.setdefault(%s, [])", dict, key)))
		case method == "add":
			proposals = append(proposals, lang.Propose(why, s.Replace(entry, "%s.setdefault(%s, set())", dict, key)))
		}
	}
	return proposals
}

// guardNone passes a None on, where a result is read from it. That is a guess at what is wanted.
func guardNone(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`^'NoneType' object (has no attribute|is not subscriptable|is not iterable)`) == nil {
		return nil
	}
	for _, loop := range s.OnLine("for_statement", "for_in_clause") {
		if items := loop.Child("right"); items.Line() == s.Error.Line && s.Says(`iterable`) != nil && !items.Is("call") {
			proposals = append(proposals, lang.Guess(items.Text()+" can be None, which is taken as empty.", s.After(items, " or []")))
		}
	}
	for _, access := range s.OnLine("attribute", "subscript") {
		object, value := access.Child("object", "value"), access
		blamed := object.First("call") == nil && object.Text() != "self" && access.Child("attribute").Text() == s.Error.Name
		why := object.Text() + " can be None; None is a guess for the result then."
		for value.Parent.Is("attribute", "subscript", "call") && value.Parent.Start == value.Start {
			value = value.Parent
		}
		// A function without a result would only skip its work.
		switch function := s.Function(access); {
		case !blamed:
		case value.Parent.Is("return_statement", "assignment") && value.Field != "left":
			proposals = append(proposals, lang.Guess(why, s.After(value, " if "+object.Text()+" is not None else None")))
		case function.Child("parameters").Contains(s.Declared(object.Text(), object).Name) && function.First("return_statement").Part(0) != nil:
			proposals = append(proposals, lang.Guess(why, s.LineAbove(s.Statement(access), "if "+object.Text()+" is None:", "    return None")))
		}
	}
	return proposals
}
