package java

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
)

var syntaxPart = lang.Syntax{
	Lexicon: lex.Rules{LineComment: "//", Quotes: []string{`"`, `'`}, LongQuotes: []string{`"""`}, Characters: true},
	Keywords: strings.Fields(`abstract assert boolean break byte case catch char class continue default do double else enum extends
		false final finally float for if implements import instanceof int interface long new null package private protected public
		record return short static super switch synchronized this throw throws true try var void while`),
	Marks:         []string{";", ",", ":", ".", "=", "->", ">", "<"},
	Labels:        strings.Fields("case default"),
	Continuations: strings.Fields("catch else finally while"),
	Clauses:       strings.Fields("for try"),
	Procedures:    strings.Fields("print printf println"),
	Placeholder:   lang.Printf,

	ForeignIdioms: append([]lang.ForeignIdiom{
		lang.ConditionHabit,
		lang.Instead(`[\w)] ?(=>)`, "->", `An arrow is written "->".`),
		lang.Instead(`(([=!]=)=)`, "$2", "Java compares with two signs."),
		lang.Instead(`('([^'"\\]{2,})')`, `"$2"`, "A string stands in double quotes."),
		lang.Instead(`\bfor \(.* (in|of) `, ":", `Java writes ":" in a loop over a collection.`),
		lang.Instead(`\b(const) `, "final", `Java writes "final".`),
	}, lang.BraceHabits...),
	Parse: func(ctx context.Context, site lang.Site, file string, texts [][]byte) []lang.Parsed {
		return site.ParseBeside(ctx, file, texts, readJavac, "javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-Xmaxerrs", "9999",
			"-XDshould-stop.ifError=PARSE", "-XDshould-stop.ifNoError=PARSE")
	},
	Slow: true,
}
