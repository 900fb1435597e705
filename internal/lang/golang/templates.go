package golang

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "convert", Repair: convert, On: []diag.Kind{diag.Type},
			Doc: "Converts a value of the wrong type."},
		{Name: "format-verb", Repair: formatVerb, On: []diag.Kind{diag.Type, diag.Lint},
			Doc: "Makes a format agree with the values that follow it."},
		{Name: "redeclared", Repair: redeclared, On: []diag.Kind{diag.Type, diag.Syntax},
			Doc: "Assigns where `:=` declares nothing new."},
		{Name: "dropped-append", Repair: droppedAppend, On: []diag.Kind{diag.Type},
			Doc: "Keeps the slice that `append` returns."},
		{Name: "missing-result", Repair: missingResult, On: []diag.Kind{diag.Type},
			Doc: "Completes a `return` of a value and an error."},
		{Name: "nil-map", Repair: nilMap, On: []diag.Kind{diag.Crash},
			Doc: "Makes a map that is written before it is made."},
		{Name: "null-access", Repair: nilPointer, InCallers: true, On: []diag.Kind{diag.Crash},
			Doc: "Allocates a nil pointer, or returns early."},
	},
	Statement: "expression_statement",
	Receiver:  receiver,
	IfZero:    "if %s == 0 {\n\treturn 0\n}",
	Constant:  regexp.MustCompile(`^cannot assign to \w+ \((neither addressable|.*constant)`),
	Variable:  map[string]string{"const": "var "},
}

// receiver leaves it to the compiler to say whether the member is one of the receiver's type.
func receiver(f *lang.File, name *tree.Node) string {
	isMember := func(n *tree.Node) bool { return n.Is("field_identifier") }
	if !slices.ContainsFunc(f.Uses(name.Text(), f.Root), isMember) {
		return ""
	}
	return name.Enclosing("method_declaration").Child("receiver").First("identifier").Text()
}

// redeclared assigns where nothing new is declared.
func redeclared(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	signs := s.OnLine(":=")
	if len(signs) == 0 || s.Says(`^no new variables|^non-name .* on left side`) == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("Nothing new is declared here.", s.Replace(signs[0], "=")).
		Because("The left side exists in this scope, so the statement can only assign to it.")}
}

// droppedAppend keeps the slice that append returns.
func droppedAppend(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	call := s.Node().Up()
	if s.Says(`^append\(.* is not used`) == nil || !call.Is("call_expression") {
		return nil
	}
	slice := call.Child("arguments").Part(0)
	variable := slice.First("identifier")
	d := s.Declared(variable.Text(), call)
	isCopy := (d.By.Is("range_clause") || d.By.Is("parameter_declaration") && !d.By.Child("type").Is("pointer_type")) &&
		!slices.ContainsFunc(s.Uses(variable.Text(), d.Scope), func(n *tree.Node) bool { return n.Start > call.End })
	return []lang.Proposal{lang.Propose("append returns the longer slice.", s.Before(call, slice.Text()+" = ")).
		Because("The statement appends to "+slice.Text()+", which in Go takes this assignment.").
		Unless(isCopy, evidence.Symptom, variable.Text()+" is a copy that nothing reads afterwards, so the new item is still lost.")}
}

// missingResult adds the nil error that a good result goes with, or the zero that goes with an error.
func missingResult(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m, returns := s.Says(`(?s)^not enough return values.*have \(([^,]+)\).*want \(([^,]+), error\)`), s.OnLine("return_statement")
	if m == nil || len(returns) == 0 {
		return nil
	}
	statement := returns[0]
	value, function := statement.Part(0), s.Function(statement)
	if m[1] == "error" {
		check := statement.Enclosing("if_statement").Child("condition").Text()
		maker := value.Part(0).Child("function").Text()
		failed := check == value.Text()+" != nil" || maker == "errors.New" || maker == "fmt.Errorf"
		return []lang.Proposal{lang.Propose("An error is returned with a zero value.", s.Before(value, zero(m[2])+", ")).
			Because("The error is not nil here, so callers do not read the value beside it.").
			Unless(!failed, evidence.Invented, "The error may be nil, and then the zero passes for a result.")}
	}
	unchecked := len(s.Uses("err", function)) > 0 && !statement.Parent.Part(-2).Is("if_statement")
	return []lang.Proposal{lang.Propose("A good result is returned with a nil error.", s.After(statement, ", nil")).
		Because("The function has come to its end with a result, and has no error to report.").
		Unless(unchecked || statement.Parent != function.Child("body"), evidence.Invented,
			"The edit reports success where the code may have failed.")}
}

func zero(kind string) string {
	switch {
	case kind == "string":
		return `""`
	case kind == "bool":
		return "false"
	case isNumeric(kind):
		return "0"
	case strings.ContainsAny(kind[:1], "*[") || strings.HasPrefix(kind, "map[") || kind == "error" || kind == "any":
		return "nil"
	}
	return kind + "{}"
}
