package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readTracebacks, readMypy, readRuff},
	Install: install,
}

var meanings = lang.Meanings{
	lang.Means(diag.Syntax, `^(SyntaxError|IndentationError|TabError|syntax|invalid-syntax|E999):`),
	lang.Means(diag.Undefined, `^NameError: (?:global )?name '(?P<name>[^']+)'|`+
		`^UnboundLocalError: .*? variable '(?P<name>[^']+)'|^NameError: .*free variable '(?P<name>[^']+)'`),
	lang.Means(diag.Undefined, "^name-defined: Name \"(?P<name>[^\"]+)\"|^F821: Undefined name `(?P<name>[^`]+)`"),
	lang.Means(diag.Crash, `^AttributeError: 'NoneType' object has no attribute '(?P<name>\w+)'`),
	lang.Means(diag.Member, `^AttributeError: (?:module |type object )?'(?P<owner>[^']+)'(?: object)? has no attribute '(?P<name>[^']+)'`),
	lang.Means(diag.Export, `^ImportError: cannot import name '(?P<name>[^']+)' from '(?P<owner>[^']+)'|`+
		`^attr-defined: Module "(?P<owner>[^"]+)" has no attribute "(?P<name>[^"]+)"`),
	lang.Means(diag.Member, `^attr-defined: "?(?P<owner>[\w.]+).*? has no attribute "(?P<name>[^"]+)"`),
	lang.Means(diag.Module, `^ModuleNotFoundError: No module named '(?P<name>[^']+)'|^import-not-found: .*named "(?P<name>[^"]+)"`),
	lang.Means(diag.Path, `^FileNotFoundError: .*directory: '(?P<name>[^']+)'`),
	lang.Means(diag.Unused, "^F401: `(?P<name>[^`]+)`|^F841: Local variable `(?P<name>[^`]+)`"),
	lang.Means(diag.Assertion, `^(AssertionError|Failed):`),
}

// distributions names the packages that are installed under another name than they are imported by.
var distributions = map[string]string{
	"yaml": "PyYAML", "PIL": "Pillow", "cv2": "opencv-python", "sklearn": "scikit-learn", "bs4": "beautifulsoup4",
	"dateutil": "python-dateutil", "dotenv": "python-dotenv", "jwt": "PyJWT", "attr": "attrs",
}

func install(project *source.Project, d diag.Diagnostic) string {
	top, rest, _ := strings.Cut(d.Name, ".")
	own := slices.ContainsFunc(project.Files(), func(file string) bool { return strings.HasSuffix("/"+file, "/"+top+"/__init__.py") })
	switch {
	case own && rest != "":
		return ""
	case project.Read("uv.lock") != nil:
		return "uv sync"
	case project.Read("poetry.lock") != nil:
		return "poetry install"
	case own:
		return "python3 -m pip install -e ."
	case distributions[top] != "":
		top = distributions[top]
	}
	return "python3 -m pip install " + top
}

var (
	mypyLine    = regexp.MustCompile(`^(\S.*?\.pyi?):(\d+)(?::(\d+))?(?::\d+:\d+)?: error: (.*?)(?:  \[([\w-]+)\])?$`)
	mypyNote    = regexp.MustCompile(`^\S.*?: note: `)
	mypyOffer   = regexp.MustCompile(`maybe "(\w+)"`)
	ruffConcise = regexp.MustCompile(`^(\S.*?\.pyi?):(\d+):(\d+): ([A-Z]+\d+|invalid-syntax|SyntaxError):? (?:\[\*\] )?(.*)`)
	ruffHeading = regexp.MustCompile(`^(?:error\[)?([A-Z]+\d+|invalid-syntax)(?:\])?:? (?:\[\*\] )?(.*)`)
	ruffArrow   = regexp.MustCompile(`^\s*--> (.+\.pyi?):(\d+):(\d+)$`)
	noModule    = regexp.MustCompile(`^\S*python[\d.]*: No module named (\S+)`)
)

func readMypy(t *lang.Transcript) {
	t.Each(mypyLine, func(i int, m []string) {
		d := diag.Diagnostic{
			Place: lang.At(m[1], m[2], m[3]), Tool: "mypy", Kind: diag.Type, Type: m[5], Code: m[5],
			Message: m[4], Detail: t.Detail(i, mypyNote),
		}
		if offer := mypyOffer.FindStringSubmatch(m[4]); offer != nil {
			d.Hints = offer[1:]
		}
		t.Add(lang.Finding{Diagnostic: d, At: i}, meanings)
	})
}

func readRuff(t *lang.Transcript) {
	add := func(i int, at diag.Place, code, message string) {
		d := diag.Diagnostic{Place: at, Tool: "ruff", Kind: diag.Lint, Type: code, Code: code, Message: message}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.Runes}, meanings)
	}
	t.Each(ruffConcise, func(i int, m []string) { add(i, lang.At(m[1], m[2], m[3]), m[4], m[5]) })
	t.Each(ruffArrow, func(i int, m []string) {
		if heading := ruffHeading.FindStringSubmatch(t.Line(i - 1)); heading != nil {
			add(i, lang.At(m[1], m[2], m[3]), heading[1], heading[2])
		}
	})
}
