package names

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/testkit"
)

type files = map[string]string

// silent is a toolchain that has no answers.
type silent struct{ lang.Runner }

func (silent) Ask(context.Context, *source.Project, lang.ToolCall) (lang.ToolOutput, error) {
	return lang.ToolOutput{Exit: 127}, nil
}

var marked = regexp.MustCompile(`«(.*?)»`)

// problem returns the error that is marked «so» in one of some files. The mark holds its name.
func problem(t *testing.T, kind diag.Kind, texts files) *strategy.Problem {
	t.Helper()
	d, plain := diag.Diagnostic{Kind: kind, AtRunTime: true}, files{}
	for file, text := range texts {
		if m := marked.FindStringSubmatchIndex(text); m != nil {
			d.File, d.Name = file, text[m[2]:m[3]]
			d.Line, d.Column = source.Position([]byte(text), m[0])
		}
		plain[file] = marked.ReplaceAllString(text, "$1")
	}
	return &strategy.Problem{
		Site:  lang.Site{Project: source.Open(testkit.Project(t, plain)), Dir: ".", Runner: silent{}},
		Packs: all.Packs, Diagnostics: []diag.Diagnostic{d}, Report: &diag.Report{Diagnostics: []diag.Diagnostic{d}},
		Suspects: func() []locate.Suspect { return nil },
	}
}

// verdicts returns the first edit of each candidate as "old>new", with its objections or else its witness.
func verdicts(ctx context.Context, p *strategy.Problem) string {
	var got []string
	for c := range Propose(ctx, p) {
		if c.Patch == nil {
			continue
		}
		e, verdict := c.Patch[0], string(c.Witness.Kind)
		if c.Grade() == evidence.Guess {
			verdict = "guess"
		}
		for _, o := range c.Against {
			verdict += " " + string(o.Kind)
		}
		got = append(got, fmt.Sprintf("%s>%s %s", p.Project.Read(e.File)[e.Start:e.End], strings.TrimSpace(e.Text), verdict))
	}
	return strings.Join(got, "; ")
}

type row struct {
	kind  diag.Kind
	files files
	want  string
}

func check(t *testing.T, rows []row) {
	t.Helper()
	for _, r := range rows {
		if got := verdicts(t.Context(), problem(t, r.kind, r.files)); got != r.want {
			t.Errorf("%q:\n got %s\nwant %s", r.files, got, r.want)
		}
	}
}

func TestASlipIsANonWordWithOneNeighbour(t *testing.T) {
	check(t, []row{
		{diag.Undefined, files{"a.py": "price = 1\nf(«prcie», price)"}, "prcie>price typo"},
		{diag.Undefined, files{"a.rs": "fn f(price: i32) { g(«prcie», price) }"}, "prcie>price typo"},
		{diag.Undefined, files{"a.go": "package a\nvar encryptBlob, b = 1, «decryptBlob»"}, "decryptBlob>encryptBlob guess real_words"},
		{diag.Undefined, files{"a.c": "int parse_v1; int b = «parse_v2»;"}, "parse_v2>parse_v1 guess real_words"},
		{diag.Undefined, files{"a.java": "class A { int minSize, b = «maxSize»; }"}, "maxSize>minSize guess real_words"},
		{diag.Undefined, files{"a.go": "package a\nvar toKwp, kwhPrice, b = 1, 2, «toKwh»"}, "toKwh>toKwp guess real_words"},
		{
			diag.Undefined, files{"a.go": "package a\nvar result, results, b = 1, 2, «resuls»"},
			"resuls>results guess rival; resuls>result guess rival",
		},
		{diag.Member, files{"a.ts": "class A { width = 1 }\na.«widht» + a.width;\na.widht"}, "widht>width typo"},
		{diag.Undefined, files{"a.py": "a = «null»"}, "null>None rule"},
		{diag.Assertion, files{"a.js": "«f»(list.lenght)"}, "lenght>length typo"},
		{diag.Assertion, files{"a.js": "«f»(a.users, a.users, b.user)"}, ""},
		// Another module may use the class.
		{diag.Assertion, files{"a.py": "class List:\n    pass\n\n\ndef «f»(a):\n    return isinstance(a, list)\n"}, ""},
	})
}

func TestNothingIsBentToANameThatDoesNotExist(t *testing.T) {
	check(t, []row{
		{diag.Undefined, files{"a.go": "package a\nfunc f() { totl := 1; g(«total») }"}, "totl>total typo"},
		{diag.Undefined, files{"a.go": "package a\nfunc f() { Mean := 1; g(«mean») }"}, "Mean>mean typo"},
		{diag.Undefined, files{"a.go": "package a\nfunc f() { user := 1; g(«users», users) }"}, "users>user guess real_words"},
		{diag.Undefined, files{"a.go": "package a\nfunc Recieve() {}\nvar a = «Receive»"}, "Recieve>Receive guess unsafe"},
		{diag.Member, files{"m.py": "def parse_v1(): pass", "test_m.py": "m.«parse_v2»()"}, ""},
	})
}

func TestPathsMeetTheSameTest(t *testing.T) {
	check(t, []row{
		{diag.Path, files{"a.py": "open('«c/setitngs.json»')", "c/settings.json": ""}, "c/setitngs.json>c/settings.json typo"},
		{diag.Path, files{"a.py": "open('«test/db.json»')", "prod/db.json": ""}, "test/db.json>prod/db.json guess real_words"},
		{diag.Path, files{"a.py": "open('«db.yml»')", "db.json": ""}, ""},
		{diag.Module, files{"a.js": "require('«../taxes»')", "taxes.js": ""}, "../taxes>./taxes rule"},
		{diag.Module, files{"a.js": "require('«./config»')", "demo/config.js": ""}, "./config>./demo/config guess real_words"},
		{diag.Module, files{"a.c": "#include \"«rtaes.h»\"\n", "rates.h": ""}, "rtaes.h>rates.h typo; rtaes>rates typo"},
		{diag.Module, files{"a.py": "import «jsno»"}, "jsno>json typo"},
		{diag.Module, files{"a.py": "import «user»", "users.py": ""}, ""},
	})
}

func TestAnImportNeedsOneSource(t *testing.T) {
	const (
		key   = "package a\nvar _ = «rand».Read"
		pause = "package a\nimport \"math/rand\"\nvar _ = rand.Intn"
		both  = `>import "math/rand" rule; >import "crypto/rand" rule` // rivals: the engine runs both
	)
	check(t, []row{
		{diag.Undefined, files{"a.go": "package a\nvar _ = «bufio».X"}, `>import "bufio" rule`},
		{diag.Undefined, files{"a.go": key, "b.go": pause}, both},
		{diag.Undefined, files{"a.go": key, "b.go": pause, "c.go": pause}, both},
		{
			diag.Undefined, files{"a.go": "package a\nvar _ = «rand».Intn", "b.go": pause, "c.go": pause},
			`>import "math/rand" rule; >import "crypto/rand" guess rival`,
		},
		{diag.Undefined, files{"a.py": "f(«product».id)"}, ">from itertools import product guess real_words"},
		{diag.Undefined, files{"a.py": "f(«total»)", "b.py": "total = 0"}, ">from b import total guess real_words"},
	})
}

func TestAnUnusedImportGoes(t *testing.T) {
	check(t, []row{
		{diag.Unused, files{"a.py": "from a import «b» as c, d\n"}, "b as c, > rule"},
		{diag.Unused, files{"a.ts": "import { a, «b» } from 'c';\n"}, ", b> rule"},
		{diag.Unused, files{"a.rs": "use a::{«b», c};\n"}, "b, > rule"},
		{diag.Unused, files{"a.go": "package a\nimport «\"os\"»\n"}, "import \"os\"\n> rule"},
	})
}

func TestAWithdrawnNameGetsNoLookAlike(t *testing.T) {
	p := problem(t, diag.Member, files{"a.py": "np.«asfarray»(np.asarray)"})
	p.Diagnostics[0].Message = "`np.asfarray` was removed in the NumPy 2.0 release."
	if got := verdicts(t.Context(), p); got != "" {
		t.Error(got)
	}
}

func TestNothingIsProposedOnceTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := verdicts(ctx, problem(t, diag.Undefined, files{"a.py": "def f(price):\n  return «prcie»"})); got != "" {
		t.Error(got)
	}
}
