package typescript

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
)

var syntaxPart = lang.Syntax{
	Lexicon: lex.Rules{LineComment: "//", Quotes: []string{`"`, `'`}, LongQuotes: []string{"`"}, Templates: true},
	Keywords: strings.Fields(`as async await break case catch class const continue default delete do else enum export extends false
		finally for from function if implements import in instanceof interface let new null of private protected public readonly
		return static super switch this throw true try type typeof undefined var void while yield`),
	Marks:         []string{";", ",", ":", ".", "=", "=>", ">", "<"},
	Labels:        strings.Fields("case default"),
	Continuations: strings.Fields("catch else finally while"),
	Clauses:       strings.Fields("for"),
	Unary:         strings.Fields("Boolean Number String isNaN parseFloat require"),
	Procedures:    strings.Fields("forEach"),
	Placeholder:   lang.Printf,

	ForeignIdioms: append([]lang.ForeignIdiom{
		lang.ConditionHabit,
		lang.Instead(`\b(def|func|fn) \w+\(`, "function", `This language writes "function".`),
		lang.Instead(`[\w)] ?(->)`, "=>", `An arrow is written "=>".`),
		lang.Instead(`^\s*((\w+) :=)`, "let $2 =", `A variable is declared with "let".`),
		lang.Instead(`^\s*(raise) `, "throw", `This language writes "throw".`),
	}, lang.BraceHabits...),
	Parse: parse,
}

var loaders = map[string]api.Loader{".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX}

func loaderOf(file string) api.Loader { return cmp.Or(loaders[path.Ext(file)], api.LoaderJSX) }

func parse(_ context.Context, _ lang.Site, file string, texts [][]byte) []lang.Parsed {
	verdicts := make([]lang.Parsed, len(texts))
	for i, text := range texts {
		for _, e := range api.Transform(string(text), api.TransformOptions{Loader: loaderOf(file), Sourcefile: file}).Errors {
			if e.Location != nil && verdicts[i].Errors == 0 {
				verdicts[i] = lang.Parsed{Errors: 1, Line: e.Location.Line, Column: e.Location.Column + 1}
			}
		}
	}
	return verdicts
}
