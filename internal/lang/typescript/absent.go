package typescript

import (
	"bytes"
	"context"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
)

// firstEntry starts a list that is pushed to before it exists.
func firstEntry(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`of undefined \(reading 'push'\)`) == nil {
		return nil
	}
	for _, member := range s.OnLine("member_expression") {
		var edit patch.Edit
		list := member.Child("object")
		switch d := s.Declared(list.Text(), list); {
		case member.Child("property").Text() != "push":
			continue
		case list.Is("identifier") && d.By.Is("variable_declarator") && s.Value(list) == nil:
			edit = s.After(d.By, " = []")
		case !list.Is("subscript_expression", "member_expression"):
			continue
		case s.Statement(list).Start == list.Start && bytes.Contains(s.Src, []byte(";\n")):
			edit = s.Replace(list, "(%s ??= [])", list.Text())
		default:
			edit = s.LineAbove(s.Statement(list), list.Text()+" ??= []")
		}
		proposals = append(proposals, lang.Propose(list.Text()+" does not exist the first time.", edit).
			Despite(evidence.Invented, "The edit makes up an empty list, and another may be meant."))
	}
	return proposals
}

// optionalAccess reads through a value that may be absent.
func optionalAccess(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`of (?:undefined|null) \(reading '(.+)'\)|^'(.+)' is possibly '|^Object is possibly '`)
	if m == nil {
		return nil
	}
	for _, access := range s.OnLine("member_expression", "subscript_expression") {
		object, whole, mark := access.Child("object"), access, "?."
		for whole.Parent.Is("member_expression", "subscript_expression", "call_expression") && whole.Parent.Start == whole.Start {
			whole = whole.Parent
		}
		if access.Is("member_expression") {
			mark = "?"
		}
		other := m[1] != "" && mark == "?" && access.Child("property").Text() != m[1] || m[2] != "" && object.Text() != m[2]
		// To skip a statement would only hide its failure.
		skips := s.IsDropped(whole) || whole.Field == "left" && whole.Parent.Is(kinds.Assignment...)
		if !other && !skips && !object.Is("this") && !object.Sibling(1).Is("optional_chain") {
			proposals = append(proposals, lang.Propose(object.Text()+" can be absent.", s.After(object, mark)).
				Despite(evidence.Symptom, lang.GuardsNull))
		}
	}
	return proposals
}
