package rust

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var syntaxPart = lang.Syntax{
	Lexicon: lex.Rules{LineComment: "//", Quotes: []string{`'`}, LongQuotes: []string{`"`}, Characters: true, Lifetimes: true},
	Keywords: strings.Fields(`as async await break const continue crate dyn else enum extern false fn for if impl in let loop match
		mod move mut pub ref return self Self static struct super trait true type unsafe use where while`),
	Marks:         []string{";", ",", ":", ".", "=", "=>", "->", "::", "|", ">", "<"},
	Continuations: strings.Fields("else"),
	Unary:         strings.Fields("Err Ok Some drop"),
	Placeholder:   regexp.MustCompile(`\{(\d*)(?::[^{}]*)?\}`),

	ForeignIdioms: append([]lang.ForeignIdiom{
		lang.Instead(`\b(function|func|def) \w+`, "fn", `Rust writes "fn".`),
		lang.Instead(`^\s*(var) `, "let mut", `Rust writes "let mut".`),
		lang.Instead(`[\w\]](\+\+|(-)-);`, " += ${2}1", "Rust has no ++ or --."),
		lang.Instead(`(([=!]=)=)`, "$2", "Rust compares with two signs."),
		lang.Instead(`('([^'"\\]{2,})')`, `"$2"`, "A string stands in double quotes."),
		lang.Instead(`\bfn .*\)( ?:) `, " ->", `The type of a result follows "->".`),
	}, lang.BraceHabits...),
	Parse: parse,
	Slow:  true,
}

// expressionMacro matches the start of a call of the library's macros that take expressions.
var expressionMacro = regexp.MustCompile(`\b(?:(vec!)\[|(?:assert|assert_eq|assert_ne|e?print|e?println|format|panic|write|writeln)!\()`)

// parse has rustc read each text as a crate that is switched off as a whole.
func parse(ctx context.Context, site lang.Site, file string, texts [][]byte) []lang.Parsed {
	edition := cmp.Or(editionOf(site.Project, file), "2021")
	off := make([][]byte, len(texts))
	for i, text := range texts {
		off[i] = slices.Concat([]byte("#![cfg(any())]\n"), bytes.TrimPrefix(text, []byte(source.BOM)))
		// What a macro is given is not parsed until it is expanded, so these are read as a list or a call.
		for _, m := range expressionMacro.FindAllSubmatchIndex(off[i], -1) {
			if m[2] >= 0 {
				copy(off[i][m[2]:], "    ")
			} else {
				off[i][m[1]-2] = '_'
			}
		}
	}
	const each = `edition=$1; shift; for file; do
		rustc --edition "$edition" --crate-type lib --emit dep-info --error-format short "$file" || failed=1
	done; exit ${failed:-0}`
	verdicts := site.ParseBeside(ctx, file, off, readCompiler, "sh", "-c", each, "sh", edition)
	for i := range verdicts {
		verdicts[i].Line = max(verdicts[i].Line-1, 0)
	}
	return verdicts
}
