package objection

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/delta"
)

// marked matches an edit in a test's source: «old→new».
var marked = regexp.MustCompile(`«([^→]*)→([^»]*)»`)

var wrongAnswer = diag.Diagnostic{Kind: diag.Assertion, AtRunTime: true}

// caseOf takes names and contents of files in turn.
func caseOf(t *testing.T, failure diag.Diagnostic, files ...string) Case {
	before, after := map[string][]byte{}, map[string][]byte{}
	for file := range slices.Chunk(files, 2) {
		before[file[0]], after[file[0]] = []byte(marked.ReplaceAllString(file[1], "$1")), []byte(marked.ReplaceAllString(file[1], "$2"))
	}
	empty := source.Open(t.TempDir())
	return Case{
		Packs: all.Packs, Before: empty.With(before), After: empty.With(after), Failure: failure,
		IsSet: func(variable string) bool { return variable == "HOME" },
	}
}

func want(t *testing.T, c Case, witness evidence.WitnessKind, kind evidence.ObjectionKind) {
	t.Helper()
	got := Raise(c, evidence.For(witness, "So."))
	if kind == "" && len(got.Against) > 0 || kind != "" && !got.Has(kind) {
		change := c.After.Since(c.Before)[0]
		t.Errorf("want %q, got %v for\n%s\nto\n%s", kind, got.Against, change.Old, change.New)
	}
}

// bodies holds a function of each language, around statements in C's way of writing.
var bodies = map[string]func(above, condition, then, result string) string{
	"m.c": func(above, condition, then, result string) string {
		return "int f(int a, int b) {\n  " + above + "\n  if (" + condition + ") {\n    " + then + ";\n  }\n  return " + result + ";\n}\n"
	},
	"M.java": func(above, condition, then, result string) string {
		return "class M {\nint f(int a, int b) {\n  " + above + "\n  if (" + condition + ") " + then + ";\n  return " + result + ";\n}\n}\n"
	},
	"m.ts": func(above, condition, then, result string) string {
		return "const f = (a, b) => {\n  " + above + "\n  if (" + condition + ") {\n    " + then + ";\n  }\n  return " + result + ";\n};\n"
	},
	"m.go": func(above, condition, then, result string) string {
		return "package m\nfunc f(a, b int) int {\n\t" + above + "\n\tif " + condition + " {\n\t\t" + then +
			"\n\t}\n\treturn " + result + "\n}\n"
	},
	"m.rs": func(above, condition, then, result string) string {
		return "fn f(a: i32, b: i32) -> i32 {\n  " + above + "\n  if " + condition + " {\n    " + then + ";\n  }\n  " + result + "\n}\n"
	},
	"m.py": func(above, condition, then, result string) string {
		return strings.NewReplacer("//", "#", "&&", "and", "||", "or", "!=", "!=", "!", "not ", "false", "False", "true", "True").
			Replace("def f(a, b):\n    " + above + "\n    if " + condition + ":\n        " + then + "\n    return " + result + "\n")
	},
}

func TestEditsThatOnlySuitTheTestsInEveryLanguage(t *testing.T) {
	for _, row := range []struct {
		above, condition, then, result string
		want                           evidence.ObjectionKind
	}{
		{"", "«→!»ok(a)", "g()", "a", evidence.Symptom},
		{"", "«!→»ok(a)", "g()", "a", evidence.Symptom},
		{"", "a «==→!=» b", "g()", "a", evidence.Symptom},
		{"", "a «<→>=» b", "g()", "a", evidence.Symptom},
		{"", "«a < b→b < a»", "g()", "a", evidence.Symptom},
		{"", "ok(a) «&&→||» ok(b)", "g()", "a", evidence.Symptom},
		{"", "ok(a)« && ok(b)→»", "g()", "a", evidence.Symptom},
		{"", "a > b", "g()", "a« - b→»", evidence.Symptom},
		{"", "a > b", "return «false→true»", "a", evidence.Symptom},
		{"", "a «>=→>» b", "return false", "a", evidence.Symptom},
		{"", "a > «100→101»", "return false", "a", evidence.Symptom},
		{"", "a «>→>=» b", "return false", "a", ""},
		{"", "a «>=→>» b", "g()", "a", ""},
		{"", "a > b", "g()", "a «-→+» b", ""},
		{"", "a > b", "g()", "«a→b»", ""},
		{"// Free from 40 on, inclusive.", "a «>=→>» b", "g()", "a", evidence.AsMeant},
		{"// Free from 40 on.", "a >= «40→41»", "g()", "a", evidence.AsMeant},
		{"// Odd, but on purpose.", "a «>→>=» b", "g()", "a", evidence.AsMeant},
		{"// At least b.", "a «>→>=» b", "g()", "a", ""},
		{"// Looks at a.", "«a→b» > 3", "g()", "a", ""},
	} {
		for file, body := range bodies {
			want(t, caseOf(t, wrongAnswer, file, body(row.above, row.condition, row.then, row.result)), evidence.Tests, row.want)
		}
	}
}

func TestADescriptionOrANameSaysWhatIsMeant(t *testing.T) {
	for _, row := range [][3]string{
		{"m.py", "def cost(a, b):\n    \"\"\"The price plus the fee.\"\"\"\n    return a «+→-» b\n", "as_meant"},
		{"m.py", "def cost(a, b):\n    \"\"\"The price minus the fee.\"\"\"\n    return a «+→-» b\n", ""},
		{"m.py", "def cost(a):\n    \"\"\"\n    >>> cost(1)\n    1\n    \"\"\"\n    return a + «1→2»\n", ""},
		{"m.py", "def highest(a, b):\n    return «max→min»(a, b)\n", "as_meant"},
		{"m.py", "def highest(a, b):\n    return «min→max»(a, b)\n", ""},
		{"m.js", "/**\n * Rounds down.\n */\nexport function pages(n) {\n  return Math.«floor→ceil»(n);\n}\n", "as_meant"},
		{"m.rs", "/// Rounds down.\n#[inline]\nfn pages(n: f64) -> f64 {\n    n.«floor→ceil»()\n}\n", "as_meant"},
	} {
		want(t, caseOf(t, wrongAnswer, row[0], row[1]), evidence.Tests, evidence.ObjectionKind(row[2]))
	}
}

func TestAnEditMayNotGoRoundTheFaultyCode(t *testing.T) {
	for _, row := range [][3]string{
		{"m.js", "var tax = require('./tax')\nvar fee = require('./fee')\nconst a = () => «tax→fee»(1)\nexports.tax = a\n", "symptom"},
		{"m.js", "var tax = require('./tax')\nvar fee = require('./fee')\nconst a = () => tax(1)\nconst b = () => «tax→fee»(2)\n", ""},
		{"m.py", "from rates import fee, tax\ndef a():\n    return «tax→fee»(1)\n", "symptom"},
		{"m.py", "def a(x):\n    y = g(x)\n    return «y→x»\n", "symptom"},
		{"m.go", "package m\nfunc tax() int { return 1 }\nfunc a() int { return «tax→fee»() }\n", "symptom"},
		{"m.c", "int tax(void) { return 1; }\nint a(void) { return «tax→fee»(); }\n", "symptom"},
		{"m.rs", "fn tax() -> i32 { 1 }\nfn a() -> i32 { «tax→fee»() }\n", "symptom"},
		{"M.java", "class M {\nint tax() { return 1; }\nint a() { return «tax→fee»(); }\n}\n", "symptom"},
	} {
		want(t, caseOf(t, wrongAnswer, row[0], row[1]), evidence.Tests, evidence.ObjectionKind(row[2]))
	}
}

func TestAnUnsetVariableIsTheCause(t *testing.T) {
	for read, file := range map[string]string{
		`os.environ.get("%")`: "m.py", `process.env.%`: "m.ts", `os.Getenv("%")`: "m.go", `std::env::var("%")`: "m.rs",
		`System.getenv("%")`: "M.java", `System.getProperty("%", "0")`: "M.java", `getenv("%")`: "m.c",
	} {
		for variable, kind := range map[string]evidence.ObjectionKind{"RATE": evidence.Missing, "HOME": ""} {
			src := bodies[file]("", strings.Replace(read, "%", variable, 1), "g()", "a * «5→7»")
			want(t, caseOf(t, wrongAnswer, file, src), evidence.Tests, kind)
		}
	}
}

func TestWhatIsMissingCountsOnlyIfItFeedsTheEdit(t *testing.T) {
	const settings = "import os\nRATE = os.getenv('TAX_RATE', 5)\nDEBUG = os.getenv('DEBUG')\ndef load():\n    return read('local.toml')\n"
	for use, kind := range map[string]evidence.ObjectionKind{"settings.RATE": evidence.Missing, "load()": evidence.Missing, "b": ""} {
		want(t, caseOf(t, wrongAnswer, "settings.py", settings, "m.py", "def f(a, b):\n    return a «+→*» "+use+"\n"), evidence.Tests, kind)
	}
	c := caseOf(t, wrongAnswer, "settings.py", settings, "m.py", "def f(a):\n    return a «+→*» RATE\n", "conftest.py", "set('TAX_RATE')\n")
	want(t, c, evidence.Tests, "")
	c.Output = "warning: Connection refused"
	want(t, c, evidence.Tests, evidence.Missing)
}

func TestAGuardIsRightOnlyForANullThatTheTestHandsIn(t *testing.T) {
	crash := diag.Diagnostic{
		Kind: diag.Crash, AtRunTime: true, Type: "TypeError", Message: "Cannot read properties of undefined (reading 'banned')",
		Place: diag.Place{File: "m.js", Line: 1}, Stack: []diag.Frame{{Place: diag.Place{File: "m.test.js", Line: 1}}},
	}
	for call, kind := range map[string]evidence.ObjectionKind{
		"equal(f(find(2)), true)": evidence.Symptom, "equal(f(find(2)), null)": evidence.Symptom, "equal(f(undefined), true)": "",
	} {
		want(t, caseOf(t, crash, "m.js", "const f = (user) => user«.→?.»banned;\n", "m.test.js", call+";\n"), evidence.Rule, kind)
	}
}

func TestNamesThatDoNotExist(t *testing.T) {
	for _, row := range []struct {
		name, test string
		witness    evidence.WitnessKind
		isNew      bool
		want       evidence.ObjectionKind
	}{
		{"decrypt", "m.«decrypt→encrypt»()", evidence.Compiler, false, evidence.RealWords},
		{"decrypt", "m.«decrypt→encrypt»()", evidence.UserDiff, true, ""},
		{"enrcypt", "m.«enrcypt→encrypt»()", evidence.Typo, false, ""},
		{"enrcypt", "m.«enrcypt→encrypt»()", evidence.Typo, true, evidence.TestFirst},
		{"pritn", "«pritn→print»()", evidence.Typo, true, ""},
	} {
		failure := diag.Diagnostic{Kind: diag.Member, Name: row.name, Place: diag.Place{File: "test_m.py", Line: 1}}
		c := caseOf(t, failure, "m.py", "def encrypt():\n    pass\n", "test_m.py", row.test+"\n")
		earlier := c.Before
		if row.isNew {
			earlier = earlier.With(map[string][]byte{"test_m.py": nil})
		}
		c.Work = &delta.Work{Revisions: func([]string) iter.Seq[*source.Project] { return slices.Values([]*source.Project{earlier}) }}
		want(t, c, row.witness, row.want)
	}
}
