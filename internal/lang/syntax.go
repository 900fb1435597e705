package lang

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
)

// Syntax is what the syntax strategy needs of a language.
type Syntax struct {
	Lexicon  lex.Rules
	Keywords []string
	// Marks holds the punctuation, beside brackets, that people leave out.
	Marks []string
	// Directives holds the words of the preprocessor, if there is one.
	Directives []string
	// Labels holds the words that begin a line which may stand left of its block, Continuations those
	// that carry a statement on after its block, and Clauses those whose round brackets hold semicolons.
	Labels, Continuations, Clauses []string
	// Unary holds the library's functions that nearly always get one argument, and Procedures those that give no value.
	Unary, Procedures []string
	// Placeholder matches a place for a value in a format. Its first group, if not empty, names the value.
	Placeholder *regexp.Regexp
	// Offside is true if indentation makes the blocks.
	Offside       bool
	ForeignIdioms []ForeignIdiom
	// Parse asks an exact parser about versions of a file. It returns nil if
	// there is none to ask.
	Parse func(ctx context.Context, site Site, file string, texts [][]byte) []Parsed
	// Slow is true if Parse takes milliseconds for each text, so that it should
	// see only those that the grammar favours.
	Slow bool
}

// Placeholders counts the values that a string asks for, if it is a format.
func (s *Syntax) Placeholders(literal string) (count int) {
	named := map[string]bool{}
	for _, m := range s.Placeholder.FindAllStringSubmatch(strings.NewReplacer("%%", "", "{{", "").Replace(literal), -1) {
		if name := append(m, "")[1]; name == "" || !named[name] {
			named[name] = true
			count++
		}
	}
	return count
}

// Printf matches a placeholder of the printf family.
var Printf = regexp.MustCompile(`%[-+#0]*\d*(?:\.\d+)?[a-mo-zA-Z]`)

// Parsed is a parser's verdict on one text.
type Parsed struct {
	Errors       int
	Line, Column int // of the first
	// Others counts the errors that are not of syntax, if the parser is a compiler.
	Others int
	// Idle counts the statements that such a compiler finds to have no effect.
	Idle int
}

// A ForeignIdiom is a way of writing that belongs to another language, or to none.
type ForeignIdiom struct {
	// Pattern is matched against one line. Its group "at", or else its first, is what is replaced.
	Pattern *regexp.Regexp
	With    string // may name the pattern's groups
	Why     string
}

// Instead makes a ForeignIdiom.
func Instead(pattern, with, why string) ForeignIdiom {
	return ForeignIdiom{regexp.MustCompile(pattern), with, why}
}

// BraceHabits holds the habits that no language with braces shares.
var BraceHabits = []ForeignIdiom{
	Instead(`\b(elif|elsif|elseif)\b`, "else if", `This language writes "else if".`),
	Instead(`\s(and)\s`, "&&", `This language writes "&&".`),
	Instead(`\s(or)\s`, "||", `This language writes "||".`),
	// "!" binds more tightly than "not", so it replaces only one that stands before a single value.
	Instead(`\b(not )[\w.]*(?:\([^()]*\))?\s*(?:[){;]|&&|\|\||and\b|or\b|$)`, "!", `This language writes "!".`),
	Instead(`(?:^|\s)(#) `, "//", `A comment begins with "//".`),
	Instead(`(=<|< =)`, "<=", `The operator is "<=".`),
	Instead(`(> =)`, ">=", `The operator is ">=".`),
	Instead(`(<>|! =)`, "!=", `The operator is "!=".`),
	Instead(`(= =)`, "==", `The operator is "==".`),
}

// ConditionHabit puts back the brackets that some languages do without.
var ConditionHabit = Instead(
	`\b(?:if|while|switch) +(([^\s({][^{]*?|\(.*\) *(?:&&|\|\||[<>=!]=?) *[^{]*?))\s*(?:\{.*)?$`,
	"($2)", "A condition stands in brackets.")

// ParseBeside runs a compiler on versions of a file, which are laid beside it
// and named at the end of its arguments. read is the compiler's reader.
func (s Site) ParseBeside(ctx context.Context, file string, texts [][]byte, read func(*Transcript), argv ...string) []Parsed {
	files, index := map[string][]byte{}, map[string]int{}
	for i, text := range texts {
		name := fmt.Sprintf("darn_%d%s", i, path.Ext(file))
		files[path.Join(path.Dir(file), name)], index[name] = text, i
		argv = append(argv, name)
	}
	answer, err := s.Runner.Ask(ctx, s.Project.With(files), ToolCall{Argv: argv, Dir: path.Dir(file), Env: []string{"LC_ALL=C.UTF-8"}})
	t := &Transcript{Lines: answer.Lines()}
	if read(t); err != nil || answer.Exit != 0 && len(t.Findings) == 0 {
		return nil
	}
	verdicts := make([]Parsed, len(texts))
	for _, f := range t.Findings {
		if f.File == "" && len(f.Stack) > 0 {
			f.Place = f.Stack[0].Place
		}
		i, ok := index[f.File]
		switch v := &verdicts[i]; {
		case f.Kind == diag.Module:
			return nil // it stopped before it had read the text
		case !ok:
		case f.Kind == diag.Lint:
			v.Idle++
		case f.Kind != diag.Syntax:
			v.Others++
		case v.Errors == 0:
			v.Errors, v.Line, v.Column = 1, f.Line, f.Column
		default:
			v.Errors++
		}
	}
	return verdicts
}
