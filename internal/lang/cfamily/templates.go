package cfamily

import (
	"bytes"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "indirection", Repair: indirection, Doc: "Adds or drops one level of pointer."},
		{Name: "assigned-value", Repair: assignedValue, Doc: "Compares where a value is assigned to, and copies where an array is."},
		{Name: "not-an-integer", Repair: notAnInteger, Doc: "Mends a float where only an integer will do."},
		{Name: "redeclared", Repair: declaredTwice, Doc: "Assigns where a variable is declared a second time."},
		{Name: "argument-count", Repair: argumentCount, Doc: "Drops an argument too many, or passes a missing one."},
		{Name: "definition-in-header", Repair: definitionInHeader, On: []diag.Kind{diag.Link},
			Doc: "Lets several files include a header that defines a function or a variable."},
		{Name: "include-cycle", Repair: includeCycle, Doc: "Declares a type ahead, where two headers include each other."},
		{Name: "ambiguous-name", Repair: ambiguousName, Doc: "Names the project's own, where `using namespace std` brings a second."},
		{Name: "missing-tag", Repair: missingTag, Doc: "Writes `struct` before the name of one."},
	},
	Statement: "expression_statement",
	Constant:  regexp.MustCompile(`of read-only variable|const-qualified type`),
	Variable:  map[string]string{"const": ""},
}

// declaredTwice makes an assignment of a second declaration, or drops one that says nothing new.
func declaredTwice(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name, declaration := s.Node(), s.Node().Enclosing("declaration")
	if s.Says(`^(redeclaration|redefinition) of|redeclared as different kind|^conflicting (types for|declaration)`) == nil ||
		declaration == nil || name.Parent.Is("function_declarator") {
		return nil
	}
	why, declarator := name.Text()+" is declared already.", name
	for declarator.Parent != declaration {
		declarator = declarator.Parent
	}
	switch alone := !declarator.Sibling(1).Is(",") && !declarator.Sibling(-1).Is(","); {
	case alone && declarator.Is("init_declarator"):
		return []lang.Proposal{lang.Guess(why, patch.Edit{File: s.Path, Start: declaration.Start, End: name.Start})}
	case !alone && !declarator.Is("init_declarator"):
		return []lang.Proposal{lang.Guess(why, s.Remove(declarator))}
	}
	return nil
}

// argumentCount drops a last argument that the function does not take, or passes
// the variable that a missing parameter is named after.
func argumentCount(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`too (many|few) arguments to function '(?:.* )?(\w+)`)
	for _, call := range s.OnLine("call_expression") {
		arguments := call.Child("arguments").Parts()
		if m == nil || call.Child("function").Text() != m[2] || len(arguments) == 0 {
			continue
		}
		if m[1] == "many" {
			proposals = append(proposals, lang.Propose(m[2]+" takes fewer arguments.", s.Remove(arguments[len(arguments)-1])).
				Despite(evidence.Symptom, "The edit deletes an argument, which the function may be meant to take."))
			continue
		}
		for i, parameter := range s.Declared(m[2], call).Name.Up().Child("parameters").Parts() {
			name := parameter.Child("declarator").First("identifier").Text()
			if s.Declared(name, call).Name == nil || slices.ContainsFunc(arguments, func(n *tree.Node) bool { return n.Text() == name }) {
				continue
			}
			edit := s.After(arguments[len(arguments)-1], ", "+name)
			if i < len(arguments) {
				edit = s.Before(arguments[i], name+", ")
			}
			// The last is the likeliest to be forgotten.
			proposals = slices.Insert(proposals, 0, lang.Guess(m[2]+" also takes "+name+".", edit))
		}
	}
	return proposals
}

// missingTag writes "struct" before the name of one, as C needs.
func missingTag(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if name := s.Named(); name != nil && s.Error.Kind == diag.Undefined && bytes.Contains(s.Src, []byte("struct "+s.Error.Name)) {
		return []lang.Proposal{lang.Propose("In C, "+name.Text()+" is written `struct "+name.Text()+"`.", s.Before(name, "struct ")).
			Because("The file has a struct of this very name, and no other type.")}
	}
	return nil
}
