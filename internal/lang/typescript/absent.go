package typescript

import (
	"bytes"
	"context"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// firstEntry starts a list that is pushed to before it exists.
func firstEntry(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`of undefined \(reading 'push'\)`) == nil {
		return nil
	}
	for _, member := range s.OnLine("member_expression") {
		switch list := member.Child("object"); {
		case member.Child("property").Text() != "push":
		case list.Is("identifier") && s.Declared(list.Text(), list).By.Is("variable_declarator") && s.Value(list) == nil:
			proposals = append(proposals, lang.Propose(list.Text()+" is never given a list.", s.After(s.Declared(list.Text(), list).By, " = []")))
		case list.Is("subscript_expression", "member_expression") && s.Statement(list).Start == list.Start && bytes.Contains(s.Src, []byte(";\n")):
			proposals = append(proposals, s.Wrap(list, "(%s ??= [])", list.Text()+" does not exist the first time."))
		case list.Is("subscript_expression", "member_expression"):
			proposals = append(proposals, lang.Propose(list.Text()+" does not exist the first time.", s.LineAbove(s.Statement(list), list.Text()+" ??= []")))
		}
	}
	return proposals
}

// optionalAccess reads through a value that may be absent. Where the code has a
// fallback for the result that is what it meant; elsewhere it is a guess.
func optionalAccess(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`of (?:undefined|null) \(reading '(.+)'\)|^'(.+)' is possibly '|^Object is possibly '`)
	if m == nil {
		return nil
	}
	for _, access := range s.OnLine("member_expression", "subscript_expression") {
		object, whole := access.Child("object"), access
		for whole.Parent.Is("member_expression", "subscript_expression", "call_expression") && whole.Parent.Start == whole.Start {
			whole = whole.Parent
		}
		other := m[1] != "" && access.Is("member_expression") && access.Child("property").Text() != m[1] || m[2] != "" && object.Text() != m[2]
		// To skip a statement would only hide its failure.
		if other || object.Is("this") || object.Sibling(1).Is("optional_chain") || whole.Parent.Is("expression_statement") || whole.Field == "left" && whole.Parent.Is(kinds.Assignment...) {
			continue
		}
		p := lang.Guess(object.Text()+" can be absent.", s.After(object, map[bool]string{true: "?", false: "?."}[access.Is("member_expression")]))
		if hasFallback(whole) {
			p = lang.Propose(p.Why, p.Patch...)
		}
		proposals = append(proposals, p)
	}
	return proposals
}

func hasFallback(value *tree.Node) bool { return value.Sibling(1).Is("??", "||") }
