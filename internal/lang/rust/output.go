package rust

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readCompiler, readPanics},
	Decode:  decodeMessage,
	Install: func(_ lang.Site, d diag.Diagnostic) *diag.Environment {
		if strings.Contains(d.Detail, "cargo add") || d.Code == "E0463" {
			return lang.NotInstalled(d.Name, "cargo add "+d.Name)
		}
		return nil
	},
}

// In these patterns a quote stands for a backquote.
func means(kind diag.Kind, pattern string) lang.Meaning {
	return lang.Means(kind, strings.ReplaceAll(pattern, `"`, "`"))
}

var meanings = lang.Meanings{
	means(diag.Undefined, `^\w+: cannot find (?:module or crate|macro|derive macro|attribute|value|function|type|trait|`+
		`struct, variant or union type|function, tuple struct or tuple variant|`+
		`tuple struct or tuple variant) "(?P<name>\w+)" in this scope`),
	means(diag.Undefined, `^E0659: "(?P<name>\w+)" is ambiguous`),
	means(diag.Undefined, `^E0433: .*(?:undeclared type|unlinked crate|crate or module) "(?P<name>\w+)"`),
	means(diag.Member, `^E04\d\d: .*(?:cannot|could not) find .*?"(?P<name>\w+)" in (?:module |crate |enum )?"(?P<owner>[^"]+)"`),
	means(diag.Member, `^E0599: no .*? named "(?P<name>\w+)" found for .*?"(?P<owner>[^"]+)"|`+
		`^E0609: no field "(?P<name>\w+)" on type "(?P<owner>[^"]+)"|^E0560: \w+ "(?P<owner>[^"]+)" has no field named "(?P<name>\w+)"`),
	means(diag.Export, `^E0603: .*? "(?P<name>\w+)" is private|^E0616: field "(?P<name>\w+)" of \w+ "(?P<owner>[^"]+)"|`+
		`^E0624: .*? "(?P<name>\w+)" is private`),
	means(diag.Export, `(?s)^E0432: .*no "(?P<name>\w+)" in (?:"(?P<owner>[^"]+)"|the root)`),
	means(diag.Module, `^E0432: unresolved import "(?:crate::|self::|super::)?(?P<name>\w+)|`+
		`^E0583: file not found for module "(?P<name>\w+)"|^E0463: can't find crate for "(?P<name>\w+)"`),
	means(diag.Unused, `^\w+: unused (?:imports?|variable): "(?P<name>[^"]+)"`),
	means(diag.Lint, `(?s)^CompileError: .*(clippy|#\[(deny|warn)\(|-D warnings)`),
	means(diag.Path, `^CompileError: couldn't read "?(?P<name>[^:"]+)`),
	means(diag.Type, `^CompileError: (.*format string|.*arguments? never used|multiple unused formatting|`+
		`invalid reference to positional|there is no argument named|literal out of range|this (operation|arithmetic)|lifetime may not)`),
	// The parser's errors have no code, but for a few.
	means(diag.Syntax, `^(CompileError|E0758|E0762|E0763|E0765|E0766|E0586|E0178):`),
	means(diag.Assertion, `^panic: assertion`),
}

var (
	errorLine  = regexp.MustCompile(`^(?:error|warning)(?:\[(E\d+)\])?: (.*)`)
	diffLine   = regexp.MustCompile(`^Diff in (.+\.rs)(?::| at line )(\d+):$`)
	errorBody  = regexp.MustCompile(`^(\s|\d|help|note|\.\.\.)`)
	arrow      = regexp.MustCompile(`^\s*--> (.+\.rs):(\d+):(\d+)$`)
	rewritten  = regexp.MustCompile(`(?m)^ *\d+ [+|~] .*`)
	word       = regexp.MustCompile(`[A-Za-z_]\w*`)
	shortLine  = regexp.MustCompile(`^(\S.*\.rs):(\d+):(\d+): error(?:\[(E\d+)\])?: (.*)`)
	noCrate    = regexp.MustCompile("^error: (no matching package named `[^`]+` found|failed to (?:get|download) .*)")
	noDownload = regexp.MustCompile(`^error: failed to (?:create directory|open) .*/(?:registry/(?:cache|src|index)|git/db)\b`)

	panicLine = regexp.MustCompile(`^thread '(.*?)'(?: \(\d+\))? (?:panicked at (.+):(\d+):(\d+):|has overflowed its stack)$`)
	// rerunLine follows the tests of a target, and exampleHead leads what a documentation test has printed.
	rerunLine   = regexp.MustCompile("^error: (?:doc)?test failed, to rerun pass `(?:-p \\S+ )?(--[^`]+)`")
	exampleHead = regexp.MustCompile(`^---- ((\S+) -.*?) \(line (\d+)\) stdout ----$`)
	panicBody   = regexp.MustCompile(`^(\s+(left|right)|[^n\s]|n[^o])`)
)

func readCompiler(t *lang.Transcript) {
	add := func(i int, at diag.Place, code, message string) {
		d := diag.Diagnostic{
			Place: at, Tool: "rustc", Kind: diag.Type, Type: cmp.Or(code, "CompileError"), Code: code,
			Message: message, Detail: t.Detail(i, errorBody),
		}
		// A similar name is shown in place, in a line of its own.
		if _, help, ok := strings.Cut(d.Detail, "\nhelp: "); ok {
			for _, line := range rewritten.FindAllString(help, -1) {
				d.Hints = append(d.Hints, slices.DeleteFunc(word.FindAllString(line, -1),
					func(w string) bool { return slices.Contains(word.FindAllString(t.Line(i+3), -1), w) })...)
			}
		}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.Runes, Warning: strings.HasPrefix(t.Lines[i], "warning")}, meanings)
	}
	t.Each(diffLine, func(i int, m []string) { t.Unformatted(i, "rustfmt", lang.At(m[1], m[2], "")) })
	t.Each(errorLine, func(i int, m []string) {
		if at := arrow.FindStringSubmatch(t.Line(i + 1)); at != nil {
			add(i, lang.At(at[1], at[2], at[3]), m[1], m[2])
		}
	})
	t.Each(shortLine, func(i int, m []string) { add(i, lang.At(m[1], m[2], m[3]), m[4], m[5]) })
	t.Each(noDownload, func(int, []string) {
		t.Fault = &diag.Environment{
			Cause: "A crate has not been downloaded, and Cargo's cache cannot be written from the scratch view.", Cure: "cargo fetch",
		}
	})
	t.Each(noCrate, func(_ int, m []string) {
		t.Fault = &diag.Environment{Cause: "Cargo says: " + m[1] + ".", Cure: "cargo fetch"}
	})
}

// decodeMessage reads Cargo's "--message-format json".
func decodeMessage(line []byte) (lang.Decoded, bool) {
	var m struct {
		Reason  string
		Message struct{ Rendered string }
	}
	if json.Unmarshal(line, &m) != nil || !strings.HasPrefix(m.Reason, "compiler-") {
		return lang.Decoded{}, false
	}
	return lang.Decode("", m.Message.Rendered), true
}

func readPanics(t *lang.Transcript) {
	targets, examples := map[int]string{}, map[int][]string{}
	t.Each(rerunLine, func(i int, m []string) { targets[i] = m[1] })
	t.Each(exampleHead, func(i int, m []string) { examples[i] = m })
	ends, heads := slices.Sorted(maps.Keys(targets)), slices.Sorted(maps.Keys(examples))
	t.Each(panicLine, func(i int, m []string) {
		d := diag.Diagnostic{Tool: "rust", Kind: diag.Crash, Type: "panic", Message: "stack overflow", AtRunTime: true}
		if m[2] != "" {
			d.Stack = []diag.Frame{{Place: lang.At(m[2], m[3], m[4])}}
			d.Message, d.Detail = t.Line(i+1), t.Detail(i+1, panicBody)
		}
		test := m[1]
		if next, _ := slices.BinarySearch(ends, i); next < len(ends) {
			d.Target = targets[ends[next]]
		}
		if next, _ := slices.BinarySearch(heads, i); next > 0 && d.Target == "--doc" {
			head := examples[heads[next-1]]
			test = head[1]
			// An example's own lines are counted in a program that rustdoc has made of it.
			if strings.HasPrefix(d.Message, "assertion") && (m[2] == head[2] || path.IsAbs(m[2])) {
				d.Stack = []diag.Frame{{Place: lang.At(head[2], head[3], "")}}
			}
		}
		switch t.Tests[test] {
		case diag.Passed:
			return // it was meant to panic
		case diag.Failed:
			d.Test = test
		}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.Runes}, meanings)
	})
}
