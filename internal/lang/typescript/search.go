package typescript

import (
	_ "embed"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var searchNodes = lang.SearchNodes{
	Variable: "identifier",
	Effect:   "expression_statement",
	Boolean:  []string{"true", "false"},
	Unary:    []string{"unary_expression"},
	Step:     []string{"update_expression"},
	List:     []string{"arguments", "array", "array_pattern"},
	ForEach:  []string{"for_in_statement"},
	Switch:   []string{"switch_statement"},
	Header:   []string{"parenthesized_expression"},
	Binding:  []string{"assignment_expression"},
	Declaration: []string{
		"lexical_declaration", "variable_declaration", "function_declaration",
		"generator_function_declaration", "class_declaration", "abstract_class_declaration",
		"interface_declaration", "type_alias_declaration", "enum_declaration",
	},
	Hoisted: []string{"variable_declaration"},
	Static: []string{
		"formal_parameters", "type_annotation", "type_arguments", "decorator", "array_type", "generic_type",
	},
}

var searchPart = lang.Search{
	Nodes: searchNodes,
	And:   "&&", Or: "||", Not: "!", If: "if (%s) {\n\t%s\n}", End: ";", Null: "== null",
	Wrappers: []string{
		"number Math.abs(%s)", "number Math.floor(%s)", "text %s.toLowerCase()", "text %s.toUpperCase()",
		"text %s.trim()", "list,text %s.length", "list,text %s.slice(1)", "list %s.reverse()",
		"list %s.sort((a, b) => a - b)", "list [...new Set(%s)]", "text Number(%s)", "number Math.round(%s)",
		"list,text %[1]s.slice(0, %[2]s)", "list,text %[1]s.slice(%[2]s)",
	},
	Steps: []string{
		"number %s++", "number %s--", "list %s.sort((a, b) => a - b)", "list %s.reverse()", "list %[1]s.push(%[2]s)",
		"number,text %[1]s += %[2]s", "number %[1]s = %[2]s",
	},
	Miscount:  regexp.MustCompile(`^RangeError: (Maximum call stack|Invalid (array|string) length|Invalid count)`),
	Length:    lang.OneLength("%s.length"),
	Operators: []string{"**", "??", "===", "!=="},
	Lists:     regexp.MustCompile(`^(new )?(Array|Map|Set)\b|\[\]$`),
	Texts:     regexp.MustCompile(`^[sS]tring`),
	Numbers:   regexp.MustCompile(`^number|\.length$`),
	Incidental: regexp.MustCompile(`^(\w+\.)*(console\.(debug|info|warn|error|trace)|` +
		`(log|logger)\.\w+|debug|deprecate|sleep|new \w*Error)\(`),
	Nothing:        "undefined",
	AnonymousTests: true,
	Builder:        regexp.MustCompile(`^(npx )?(tsc( -[bp] \S+| -b| --build)?|tsup.*|esbuild.*|babel.*|vite build.*)$`),
	Trials: lang.Trials{
		Pick: "globalThis.process.darnPick(%d, %d)", Choice: "(%s ? (%s) : (%s))", MaxSize: 1 << 20, Equip: equip,
		Fixed: regexp.MustCompile(`^super\(`), // the compiler sets the fields after it, and looks for it in no branch
		Probe: ";globalThis.process.darnProbe(%d, () => %s);", Expect: "assert.deepStrictEqual(%s, %s);",
	},
	Tracer: tracer,
}

var (
	//go:embed trials.cjs
	trialsScript []byte

	declaresTest = regexp.MustCompile(`^(test|it)(\.(only|concurrent)|\.each\b(?s:.*))?$|^\(.*\? (test|it)\b.* : (test|it)\b.*\)$`)
	hashBang     = regexp.MustCompile(`\A(\x{FEFF})?(#!.*\n)?`)
)

// unchecked turns the type checker off for a file.
func unchecked(src []byte) []byte {
	at := len(hashBang.Find(src))
	return slices.Concat(src[:at], []byte("// @ts-nocheck\n"), src[at:])
}

// preloading returns a rig in which each process of Node begins with one of darn's scripts.
func preloading(t lang.TestRun, name string, script []byte) lang.Rig {
	preload := strconv.Quote(path.Join(t.Project.Root(), lang.RigDir, name))
	return lang.Rig{
		Files: map[string][]byte{path.Join(lang.RigDir, name): script},
		Env:   []string{"NODE_OPTIONS=" + os.Getenv("NODE_OPTIONS") + " --require " + preload},
	}
}

// equip hands each test's function to the rig, which calls it once for each candidate.
func equip(t lang.TestRun, f *lang.File) lang.Rig {
	// What fails while the code is loaded is tried by running the program again.
	loads := t.Failure.Test != "" || t.Report.TimedOut || t.Report.Count(diag.Passed) > 0
	rig := preloading(t, "trials.cjs", trialsScript)
	rig.Files[f.Path] = unchecked(f.Ticked("globalThis.process.darnTick();"))
	for _, file := range t.Project.Files() {
		if !isTest(file) || t.Pack.Grammar(file) == "" || file == f.Path {
			continue
		}
		test := t.Pack.Parse(file, t.Project.Read(file))
		var edits patch.Patch
		for call := range test.Root.All("call_expression") {
			args := call.Child("arguments").Parts()
			at := slices.IndexFunc(args, func(n *tree.Node) bool {
				return n != args[0] && (n.Is("identifier") || n.Is(kinds.Function...))
			})
			// One that takes a callback is not done when it returns.
			if at > 0 && declaresTest.MatchString(call.Child("function").Text()) &&
				!strings.Contains(args[at].Child("parameters", "parameter").Text(), "done") {
				edits = append(edits, test.Before(args[at], "globalThis.process.darnTest("), test.After(args[at], ")"))
			}
		}
		for call := range test.Root.All("call_expression") {
			if hook := call.Child("arguments").Part(0); call.Child("function").Text() == "beforeEach" && edits != nil &&
				hook.Is(kinds.Function...) && hook.Child("parameters", "parameter").First("identifier") == nil {
				edits = append(edits, test.Before(hook, "globalThis.process.darnHook("), test.After(hook, ")"))
			}
		}
		if src, err := edits.Apply(file, test.Src); err == nil && edits != nil && loads {
			rig.Files[file], rig.Env = unchecked(src), append(rig.Env[:1], "DARN_TESTS=1")
		}
	}
	return rig
}
