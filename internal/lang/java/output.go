package java

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readJavac, readReports},
	Install: func(s lang.Site, d diag.Diagnostic) *diag.Environment {
		folder := "/" + strings.ReplaceAll(d.Name, ".", "/") + "/"
		if strings.HasPrefix(d.Name, "java.") ||
			slices.ContainsFunc(s.Project.Files(), func(file string) bool { return strings.Contains("/"+file, folder) }) {
			return nil
		}
		fault := lang.NotInstalled(d.Name, "add the library that has "+d.Name+" to the build's dependencies or the class path")
		if departed.MatchString(d.Name) {
			fault.Cause = d.Name + " left the JDK in Java 11."
		}
		return fault
	},
}

// departed matches the packages that JEP 320 took out.
var departed = regexp.MustCompile(`^(javax\.(xml\.(bind|ws|soap)|jws|activation|rmi\.CORBA)|org\.omg)\b`)

var meanings = lang.Meanings{
	lang.Means(diag.Syntax, `^CompileError: (.* expected$|illegal (start|character|line end|escape)|not a statement|`+
		`unclosed |reached end of file|empty character literal|'\w+' without '|orphaned |`+
		`variable declaration not allowed here|invalid method declaration|array dimension missing|`+
		`malformed |class, method, or field|.* expected\n|expected )`),
	lang.Means(diag.Member, `(?s)cannot find symbol.*symbol: +\w+ (?P<name>[\w$]+).*location: +(?:variable \S+ of type|`+
		`package) (?P<owner>[\w.$\[\]]+)`),
	lang.Means(diag.Undefined, `(?s)cannot find symbol.*symbol: +\w+ (?P<name>[\w$]+)(?:.*location: +\w+ (?P<owner>[\w.$\[\]]+))?`),
	lang.Means(diag.Undefined, `^CompileError: package (?P<name>\w+) does not exist`),
	lang.Means(diag.Undefined, `(?s)reference to (?P<name>\w+) is ambiguous.*both (?:class|interface|enum|record) `),
	lang.Means(diag.Module, `^CompileError: package (?P<name>\S+) does not exist`),
	lang.Means(diag.Export, `^CompileError: (?P<name>\w+)\S* (?:has private access|is not public) in (?P<owner>[\w.]+)`),
	lang.Means(diag.Path, `^(?:NoSuchFileException|FileNotFoundException): (?P<name>\S+)`),
	lang.Means(diag.Assertion, `^(Assertion\w*Error|ComparisonFailure):`),
}

var (
	javacLine = regexp.MustCompile(`^\s*(\S.*\.java):(\d+): (?:error|warning): (.*)`)
	javacMore = regexp.MustCompile(`^\s+[^\s/]`)
	mavenLine = regexp.MustCompile(`^\[(?:ERROR|WARNING)\] (\S.*\.java):\[(\d+),(\d+)\] (?:error: )?(.*)`)
	mavenMore = regexp.MustCompile(`^(\[ERROR\] )?\s+\S`)
	noLibrary = regexp.MustCompile(`Could not create local repository|Could not resolve (dependencies for project \S+|` +
		`all \w+ for configuration \S+)|Plugin \S+ or one of its dependencies could not be resolved`)
)

func readJavac(t *lang.Transcript) {
	add := func(i int, at diag.Place, unit lang.Unit, message, detail string) {
		d := diag.Diagnostic{Place: at, Tool: "javac", Kind: diag.Type, Type: "CompileError", Message: message, Detail: detail}
		warning := strings.HasPrefix(t.Lines[i], "[WARNING]") || strings.Contains(t.Lines[i], ": warning: ")
		if warning {
			d.Kind = diag.Lint
		}
		if !strings.HasPrefix(message, "warnings found and") {
			t.Add(lang.Finding{Diagnostic: d, At: i, Unit: unit, Warning: warning}, meanings)
		}
	}
	t.Each(javacLine, func(i int, m []string) {
		// The source line and a caret follow. Gradle repeats all three, indented.
		at, indent := lang.At(m[1], m[2], ""), strings.Index(m[0], m[1])
		at.Column = max(strings.IndexByte(t.Line(i+2), '^')+1-indent, 0)
		more := t.After(i+2, javacMore)
		if end := slices.IndexFunc(more, javacLine.MatchString); end >= 0 {
			more = more[:end]
		}
		add(i, at, lang.UTF16, m[3], strings.Join(more, "\n"))
	})
	t.Each(mavenLine, func(i int, m []string) { add(i, lang.At(m[1], m[2], m[3]), lang.Display, m[4], t.Detail(i, mavenMore)) })
	t.Each(noLibrary, func(_ int, m []string) {
		t.Fault = &diag.Environment{
			Cause: "The build says: " + strings.TrimRight(m[0], ":.") + ".",
			Cure:  "fetch the dependencies once: mvn dependency:go-offline, or gradle dependencies",
		}
	})
}
