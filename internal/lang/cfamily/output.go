package cfamily

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readCompiler, readLinker, readCMake, readFailures, readOwnChecks},
	// With these, gcc and clang print their suggested edits, through any build tool.
	Env: func([]diag.Diagnostic) []string {
		return []string{
			"GCC_EXTRA_DIAGNOSTIC_OUTPUT=fixits-v1",
			"CCC_OVERRIDE_OPTIONS=" + strings.TrimSpace("# "+strings.TrimPrefix(os.Getenv("CCC_OVERRIDE_OPTIONS"), "#")) +
				" +-fdiagnostics-parseable-fixits",
		}
	},
	Added: regexp.MustCompile(`^fix-it:"`),
	Install: func(s lang.Site, d diag.Diagnostic) *diag.Environment {
		if slices.ContainsFunc(s.Project.Files(), func(file string) bool { return path.Base(file) == path.Base(d.Name) }) {
			return nil
		}
		return lang.NotInstalled(d.Name, "install the development package that has "+d.Name+" (on Debian: apt-file search "+d.Name+")")
	},
}

var meanings = lang.Meanings{
	lang.Means(diag.Module, `^\w+: (?P<name>\S+): No such file or directory|^\w+: '(?P<name>[^']+)' file not found`),
	lang.Means(diag.Syntax, `^\w+: (expected |missing terminating|stray '|unterminated|empty character constant|`+
		`invalid suffix|extraneous |invalid preprocessing|#include expects|'else' without|unable to find (numeric|`+
		`string) literal|a function-definition is not allowed|function definition is not allowed|too many decimal|`+
		`exponent has no|invalid digit|unexpected character|extended character|character <U\+|found ':' in nested|`+
		`a label can only|.* statement not within|.* label not within|.* not within a loop|qualified-id in declaration)`),
	lang.Means(diag.Member, `^\w+: '(?P<owner>[^']+)'.* has no member named '(?P<name>\w+)'|`+
		`^\w+: '(?P<name>\w+)' is not a member of '(?P<owner>[^']+)'|^\w+: no (?:member|type|`+
		`template) named '(?P<name>\w+)' in (?:namespace )?'(?P<owner>[^']+)'|`+
		`^\w+: '(?P<name>\w+)' in namespace '(?P<owner>\w+)' does not name`),
	// Another header of the library may have declared the name, and no more.
	lang.Means(diag.Member, `^\w+: '(?P<owner>std)::(?P<name>\w+)' has not been declared|`+
		`^\w+: (?:[^']*|.*has initializer but )incomplete type.*?'[^']*?\b(?P<owner>std)::(?:__\w+::)?(?:basic_)?(?P<name>\w+)|`+
		`^\w+: \w+ '(?:const )?(?P<owner>std)::(?P<name>\w+)[^']*' has (?:initializer but )?incomplete type|`+
		`^\w+: implicit instantiation of undefined template '(?P<owner>std)::(?:basic_)?(?P<name>\w+)|`+
		`(?s)^\w+: field '\w+' has incomplete type '(?P<owner>std)::(?P<name>\w+)`),
	lang.Means(diag.Undefined, `^\w+: '(?P<name>\w+)' (undeclared|was not declared|has not been declared|`+
		`does not name a type)|^\w+: (use of undeclared identifier|unknown type name|implicit declaration of function|`+
		`call to undeclared (library )?function|no template named) '(?P<name>\w+)'`),
	lang.Means(diag.Unused, `^\w+: unused variable '(?P<name>\w+)'`),
}

var (
	compilerLine = regexp.MustCompile(`^(\S.*?\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|tcc)):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)`)
	compilerMore = regexp.MustCompile(`^(\s|fix-it:|\S+: note: |In file included)`)
	requiredFrom = regexp.MustCompile(`^(\S.*?):(\d+):(\d+): +(?:required from|note: in instantiation of|note: in expansion of)`)
	gccExcerpt   = regexp.MustCompile(`^\s*\d+ \| `)
	fixIt        = regexp.MustCompile(`^fix-it:(".*"):\{(\d+):(\d+)-(\d+):(\d+)\}:(".*")$`)
	plainQuotes  = strings.NewReplacer("‘", "'", "’", "'")

	linkerLine = regexp.MustCompile("^(?:\\S*ld\\S*: )?(?:([^:(]+):(\\d+)?)?.*?" +
		"(undefined reference to [`']|multiple definition of [`']|undefined symbol: )([^'(]+)")
	noLibrary = regexp.MustCompile(`ld\S*: (?:error: )?(?:cannot find|unable to find library) -l(\w+)`)
	cmakeLine = regexp.MustCompile(`^CMake Error at (.+):(\d+)(?: \((\w+)\))?:$`)
	cmakeMore = regexp.MustCompile(`^(\s|$)`)
)

func readCompiler(t *lang.Transcript) {
	t.Each(compilerLine, func(i int, m []string) {
		more := t.After(i, compilerMore)
		d := diag.Diagnostic{
			Tool: "cc", Kind: diag.Type, Type: "CompileError", Message: plainQuotes.Replace(m[4]),
			Detail: plainQuotes.Replace(strings.Join(more, "\n")),
			Stack:  []diag.Frame{{Place: lang.At(m[1], m[2], m[3])}}, Suggested: suggestions(more),
		}
		// An error in a library's template or macro is its user's.
		for _, line := range slices.Concat(t.Lines[max(i-12, 0):i], more) {
			if from := requiredFrom.FindStringSubmatch(line); from != nil {
				d.Stack = append(d.Stack, diag.Frame{Place: lang.At(from[1], from[2], from[3])})
			}
		}
		f := lang.Finding{Diagnostic: d, At: i, Unit: lang.Display}
		if !gccExcerpt.MatchString(t.Line(i+1)) ||
			slices.ContainsFunc(t.Lines[i:min(i+200, len(t.Lines))],
				func(line string) bool { return strings.HasSuffix(line, " generated.") }) {
			f.Unit = lang.Bytes // clang
		}
		t.Add(f, meanings)
	})
}

// suggestions reads the first group of suggested edits, whose columns are bytes.
func suggestions(lines []string) []diag.Suggestion {
	var list []diag.Suggestion
	for _, line := range lines {
		m := fixIt.FindStringSubmatch(line)
		if m == nil && list != nil {
			break
		}
		if m == nil {
			continue
		}
		file, _ := strconv.Unquote(m[1])
		if text, err := strconv.Unquote(m[6]); err == nil {
			list = append(list, diag.Suggestion{From: lang.At(file, m[2], m[3]), To: lang.At(file, m[4], m[5]), Text: text})
		}
	}
	return list
}

func readLinker(t *lang.Transcript) {
	t.Each(linkerLine, func(i int, m []string) {
		d := diag.Diagnostic{
			Place: lang.At(m[1], m[2], ""), Tool: "ld", Kind: diag.Link, Type: "LinkError", Name: m[4],
			Message: strings.TrimRight(m[3], "`'") + m[4],
		}
		t.Add(lang.Finding{Diagnostic: d, At: i}, nil)
	})
	t.Each(noLibrary, func(_ int, m []string) {
		t.Fault = &diag.Environment{
			Cause: "The library lib" + m[1] + " is not installed.",
			Cure:  "install its development package (on Debian: apt-file search lib" + m[1] + ".so)",
		}
	})
}

func readCMake(t *lang.Transcript) {
	t.Each(cmakeLine, func(i int, m []string) {
		d := diag.Diagnostic{
			Place: lang.At(m[1], m[2], ""), Tool: "cmake", Kind: diag.Type, Type: "CMakeError",
			Message: strings.TrimSpace(t.Line(i + 1)), Detail: t.Detail(i, cmakeMore),
		}
		if m[3] == "find_package" || strings.HasPrefix(d.Message, "Could NOT find") {
			t.Fault = &diag.Environment{
				Cause: "CMake says: " + strings.Join(strings.Fields(t.Line(i+1)+t.Line(i+2)), " "),
				Cure:  "install that package, or set CMAKE_PREFIX_PATH to where it is",
			}
		}
		t.Add(lang.Finding{Diagnostic: d, At: i}, nil)
	})
}
