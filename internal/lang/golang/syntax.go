package golang

import (
	"context"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
)

var syntaxPart = lang.Syntax{
	Lexicon: lex.Rules{LineComment: "//", Quotes: []string{`"`, `'`}, LongQuotes: []string{"`"}, RawQuote: "`", Characters: true},
	Keywords: strings.Fields(`break case chan const continue default defer else fallthrough for func go goto if import
		interface map package range return select struct switch type var`),
	Marks:         []string{",", ";", ":", ".", "=", ":="},
	Labels:        strings.Fields("case default"),
	Continuations: strings.Fields("else"),
	Unary:         strings.Fields("byte cap close float64 int int64 len new panic rune string uint"),
	Procedures:    strings.Fields("Fatal Fatalf Print Printf Println panic print println"),
	Placeholder:   lang.Printf,

	ForeignIdioms: append([]lang.ForeignIdiom{
		lang.Instead(`^\s*(while)\b`, "for", `Go writes "for".`),
		lang.Instead(`^\s*(function|def|fn) `, "func", `Go writes "func".`),
		lang.Instead(`^\s*(let) `, "var", `Go writes "var".`),
		lang.Instead(`(=>)`, ">=", `The operator is ">=".`),
		lang.Instead(`(([=!]=)=)`, "$2", "Go compares with two signs."),
		lang.Instead(`('([^'"\\]{2,})')`, `"$2"`, "A string stands in double quotes."),
		lang.Instead(`^\s*for (\((.*)\)) \{`, "$2", "A for clause stands in no brackets."),
	}, lang.BraceHabits...),
	Parse: parse,
}

func parse(_ context.Context, _ lang.Site, file string, texts [][]byte) []lang.Parsed {
	verdicts := make([]lang.Parsed, len(texts))
	for i, text := range texts {
		_, err := parser.ParseFile(token.NewFileSet(), file, text, parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			// The errors after the first mostly follow from it.
			verdicts[i] = lang.Parsed{Errors: 1, Line: list[0].Pos.Line, Column: list[0].Pos.Column}
		}
	}
	return verdicts
}
