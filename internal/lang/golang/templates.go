package golang

import (
	"context"
	"regexp"
	"strings"

	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "convert", Repair: convert, Doc: "Converts a value of the wrong type."},
		{Name: "redeclared", Repair: redeclared, Doc: "Assigns where `:=` declares nothing new."},
		{Name: "dropped-append", Repair: droppedAppend, Doc: "Keeps the slice that `append` returns."},
		{Name: "missing-result", Repair: missingResult, Doc: "Completes a `return` of a value and an error."},
		{Name: "nil-map", Repair: nilMap, Doc: "Makes a map that is written before it is made."},
		{Name: "null-access", Repair: nilPointer, InCallers: true, Doc: "Allocates a nil pointer, or returns early."},
	},
	IfZero:   "if %s == 0 {\n\treturn 0\n}",
	Constant: regexp.MustCompile(`^cannot assign to \w+ \((neither addressable|.*constant)`),
	Variable: map[string]string{"const": "var "},
}

// redeclared assigns where nothing new is declared.
func redeclared(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if signs := s.OnLine(":="); len(signs) > 0 && s.Says(`^no new variables|^non-name .* on left side`) != nil {
		return []lang.Proposal{lang.Propose("Nothing new is declared here.", s.Replace(signs[0], "="))}
	}
	return nil
}

// droppedAppend keeps the slice that append returns.
func droppedAppend(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if call := s.Node().Up(); s.Says(`^append\(.* is not used`) != nil && call.Is("call_expression") {
		return []lang.Proposal{lang.Propose("append returns the longer slice.", s.Before(call, call.Child("arguments").Part(0).Text()+" = "))}
	}
	return nil
}

// missingResult adds the nil error that a good result goes with, or the zero that goes with an error.
func missingResult(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m, returns := s.Says(`(?s)^not enough return values.*have \(([^,]+)\).*want \(([^,]+), error\)`), s.OnLine("return_statement")
	switch {
	case m == nil || len(returns) == 0:
		return nil
	case m[1] == "error":
		return []lang.Proposal{lang.Propose("An error is returned with a zero value.", s.Before(returns[0].Part(0), zero(m[2])+", "))}
	}
	return []lang.Proposal{lang.Propose("A good result is returned with a nil error.", s.After(returns[0], ", nil"))}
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
