package java

import (
	"cmp"
	"context"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var firstValues = map[string]string{
	"int": "0", "long": "0", "double": "0", "boolean": "false", "String": `""`, "StringBuilder": "new StringBuilder()",
	"Map": "new HashMap<>()", "HashMap": "new HashMap<>()", "List": "new ArrayList<>()",
	"ArrayList": "new ArrayList<>()", "Set": "new HashSet<>()",
}

func typeName(n *tree.Node) string {
	if n.Is("generic_type") {
		n = n.Part(0)
	}
	return n.Text()
}

// uninitialised gives a first value to a variable that is used without one.
func uninitialised(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m := s.Says(`variable (\w+) might not have been initialized|because "(?:\w+\.)?(\w+)" is null`)
	if m == nil {
		return nil
	}
	d := s.Declared(m[1]+m[2], s.Node())
	value := firstValues[typeName(d.By.Up().Child("type"))]
	if value == "" || !d.By.Is("variable_declarator") || d.By.Child("value") != nil {
		return nil
	}
	return []lang.Proposal{lang.Propose(d.Name.Text()+" is used before it has a value.", s.After(d.By, " = "+value)).
		Despite(evidence.Invented, "The edit makes up a first value.")}
}

// nullAccess counts from 0 in a map, or else returns early for a null parameter.
func nullAccess(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Type != "NullPointerException" {
		return nil
	}
	for _, call := range s.OnLine("method_invocation") {
		object := call.Child("object")
		if call.Child("name").Text() == "get" && call.Parent.Is("binary_expression") && s.Says(`return value of \S+Map\.get`) != nil {
			rename, zero := s.Replace(call.Child("name"), "getOrDefault"), s.After(call.Child("arguments").Part(-1), ", 0")
			proposals = append(proposals, lang.Propose(object.Text()+" has no such entry the first time.", rename, zero).
				Despite(evidence.Invented, "The edit makes up a first value, and an unknown key is no longer an error."))
		}
		result := s.Function(call).Child("type")
		if s.Declared(object.Text(), call).By.Is("formal_parameter") && result != nil && !result.Is("void_type") {
			value := map[string]string{"integral_type": "0", "floating_point_type": "0", "boolean_type": "false"}[result.Kind]
			guard := s.LineAbove(s.Statement(call), "if ("+object.Text()+" == null) {", "    return "+cmp.Or(value, "null")+";", "}")
			proposals = append(proposals, lang.Propose(object.Text()+" can be null.", guard).Despite(evidence.Symptom, lang.GuardsNull))
		}
	}
	return proposals
}
