package python

import (
	"context"
	_ "embed"
	"encoding/json"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var syntaxPart = lang.Syntax{
	Lexicon: lex.Rules{LineComment: "#", Quotes: []string{`"`, `'`}, LongQuotes: []string{`"""`, `'''`}},
	Keywords: strings.Fields(`False None True and as assert async await break class continue def del elif else except finally
		for from global if import in is lambda nonlocal not or pass raise return try while with yield`),
	Marks:       []string{":", ",", ".", "="},
	Unary:       strings.Fields("abs bool chr float input int len list ord repr reversed set str tuple type"),
	Procedures:  strings.Fields("append extend print"),
	Placeholder: regexp.MustCompile(`\{(\w*)(?:[!:][^{}]*)?\}|%[-+#0]*\d*(?:\.\d+)?[dfirsx]`),

	Offside: true,
	ForeignIdioms: []lang.ForeignIdiom{
		lang.Instead(`(?:^|:)\s*print( +((?:[^\s(=#"']|"[^"]*"|'[^']*')(?:[^#"']|"[^"]*"|'[^']*')*?))\s*(?:#.*)?$`,
			"($2)", "print is a function."),
		lang.Instead(`^\s*(else if|elseif|elsif)\b`, "elif", `Python writes "elif".`),
		lang.Instead(`( ?&& ?)`, " and ", `Python writes "and".`),
		lang.Instead(`( ?\|\| ?)`, " or ", `Python writes "or".`),
		lang.Instead(`(! ?)[\w(]`, "not ", `Python writes "not".`),
		lang.Instead(`[\w\]](\+\+|(-)-);?\s*$`, " += ${2}1", "Python has no ++ or --."),
		lang.Instead(`(?:^|\s)(//) `, "#", `A comment begins with "#".`),
		lang.Instead(`(([=!]=)=)`, "$2", "Python compares with two signs."),
		lang.Instead(`(<>)`, "!=", `The operator is "!=".`),
		lang.Instead(`(=<)`, "<=", `The operator is "<=".`),
		lang.Instead(`(=>)`, ">=", `The operator is ">=".`),
		lang.Instead(`^\s*((?:let|var|const) +)\w+ *=`, "", "Python declares no variables."),
		lang.Instead(`\b(new +)\w+\(`, "", `Python has no "new".`),
		lang.Instead(`^\s*(function|func|fn) \w+`, "def", `Python writes "def".`),
		lang.Instead(`^\s*(catch)\b`, "except", `Python writes "except".`),
		lang.Instead(`^\s*(throw)\b`, "raise", `Python writes "raise".`),
		lang.Instead(`^\s*except [\w.]+(, *)[a-z]\w*:`, " as ", `An exception is named with "as".`),
	},
	Parse: parse,
}

//go:embed parse.py
var parseScript string

var interpreterName = regexp.MustCompile(`^python[\d.]*$`)

// interpreter returns the Python that the command most likely runs.
func interpreter(site lang.Site) string {
	if site.Project.Read(".venv/pyvenv.cfg") != nil {
		return site.Program(interpreterName, path.Join(site.Project.Root(), ".venv/bin/python"))
	}
	return site.Program(interpreterName, "python3")
}

func parse(ctx context.Context, site lang.Site, _ string, texts [][]byte) (verdicts []lang.Parsed) {
	input, _ := json.Marshal(texts) // bytes always can be
	answer, err := site.Ask(ctx, lang.ToolCall{Argv: []string{interpreter(site), "-I", "-S", "-c", parseScript}, Stdin: input})
	if err != nil || json.Unmarshal(answer.Stdout, &verdicts) != nil {
		return nil
	}
	return verdicts
}
