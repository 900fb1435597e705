package cfamily

import (
	"context"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var syntaxPart = lang.Syntax{
	Lexicon: lex.Rules{LineComment: "//", Quotes: []string{`"`, `'`}, Characters: true, Directives: true},
	Keywords: strings.Fields(`auto bool break case catch char class const constexpr continue default delete do double else enum extern
		false float for goto if inline int long namespace new nullptr private protected public return short signed sizeof static
		struct switch template this throw true try typedef typename union unsigned using virtual void while`),
	Marks:         []string{";", ",", ":", ".", "=", "->", ">", "<"},
	Directives:    strings.Fields("define elif else endif error if ifdef ifndef include line pragma undef warning"),
	Labels:        strings.Fields("case default private protected public"),
	Continuations: strings.Fields("catch else while"),
	Clauses:       strings.Fields("for"),
	Unary:         strings.Fields("abs atoi ceil fabs floor free malloc puts round sqrt strlen to_string tolower toupper"),
	Procedures:    strings.Fields("exit free perror"),
	Placeholder:   lang.Printf,

	ForeignIdioms: append([]lang.ForeignIdiom{
		lang.ConditionHabit,
		lang.Instead(`(=>)`, ">=", `The operator is ">=".`),
		lang.Instead(`(([=!]=)=)`, "$2", "C compares with two signs."),
		lang.Instead(`[(,] *\w+((?:\[\w*\])*\[\](?:\[\w*\])*) *[,)]`, "", "An array is passed by its name alone."),
		lang.Instead(`\( *('([^'"]{2,})') *[,)]`, `"$2"`, "A string stands in double quotes."),
		lang.Instead(`\belse( *\([^{]*\)) *\{`, " if$1", `A condition after "else" needs its "if".`),
		lang.Instead(`^\s*# *include *(<? *([\w./]+) *>?)\s*$`, "<$2>", "A header's name stands in angle brackets."),
	}, lang.BraceHabits...),
	Parse: parse,
	Slow:  true,
}

var (
	compilerName = regexp.MustCompile(`^(cc|gcc|clang)(-\d+)?$`)
	noEffect     = regexp.MustCompile(`unused-(value|label)|empty-body|useless type name|does not declare anything`)
)

// parse knows only C. To parse C++ takes about as long as to compile it, so
// there the trial is the parser.
func parse(ctx context.Context, site lang.Site, file string, texts [][]byte) []lang.Parsed {
	if path.Ext(file) != ".c" {
		return nil
	}
	root := site.Project.Root()
	read := func(t *lang.Transcript) {
		readCompiler(t)
		for i, f := range t.Findings {
			if noEffect.MatchString(f.Message) {
				t.Findings[i].Kind = diag.Lint
			}
		}
	}
	return site.ParseBeside(ctx, file, texts, read, site.Program(compilerName, "cc"), "-fsyntax-only",
		"-I", root, "-I", path.Join(root, "include"), "-Werror", "-Wformat", "-Wunused-value", "-Wunused-label", "-Wempty-body")
}
