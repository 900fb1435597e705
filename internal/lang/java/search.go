package java

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var searchNodes = lang.SearchNodes{
	Variable: "identifier",
	Effect:   "expression_statement",
	Boolean:  []string{"true", "false"},
	Unary:    []string{"unary_expression"},
	Cast:     []string{"cast_expression"},
	Step:     []string{"update_expression"},
	List:     []string{"argument_list", "array_initializer"},
	ForEach:  []string{"enhanced_for_statement"},
	Switch:   []string{"switch_expression", "switch_rule", "switch_block_statement_group"},
	Header:   []string{"parenthesized_expression"},
	Binding:  []string{"instanceof_expression", "assignment_expression"},
	Declaration: []string{
		"local_variable_declaration", "class_declaration", "record_declaration", "enum_declaration",
		"interface_declaration",
	},
	Static: []string{"formal_parameters", "type_arguments", "annotation", "array_type", "generic_type"},
}

var searchPart = lang.Search{
	Nodes: searchNodes,
	And:   "&&", Or: "||", Not: "!", If: "if (%s) {\n\t%s\n}", End: ";", Null: "== null",
	Wrappers: []string{
		"number Math.abs(%s)", "text %s.toLowerCase()", "text %s.toUpperCase()", "text %s.trim()",
		"text %s.substring(1)", "text %[1]s.substring(%[2]s)", "list %[1]s.subList(0, %[2]s)",
	},
	Steps: []string{
		"number %s++", "number %s--", "list %s.sort(null)", "list Collections.reverse(%s)", "list %[1]s.add(%[2]s)",
		"number,text %[1]s += %[2]s", "number %[1]s -= %[2]s",
	},
	Truths:   []string{"boolean", "Boolean"},
	Miscount: regexp.MustCompile(`^[\w.]*(OutOfBounds|Arithmetic|NegativeArraySize|StackOverflow|OutOfMemory)\w+:`),
	Length:   length,
	Lists:    regexp.MustCompile(`^(new )?(Array|Hash|Linked|Tree)?(List|Map|Set)\b|\[\]$`),
	Texts:    regexp.MustCompile(`^String`),
	Numbers:  regexp.MustCompile(`^(int\b|Integer|long|char$|byte|float|double)|\.(length|(size|length)\(\))$`),
	Incidental: regexp.MustCompile(`^(\w+\.)*((?i:log|logger)\.\w+|sleep|ensureCapacity)\(|` +
		`^new (\w+(Exception|Error)\(|(StringBuilder|ArrayList|Hash\w+)(<.*>)?\(\d)`),
	TestImport: regexp.MustCompile(`(?m)^import (static )?org\.junit`),
	Trials: lang.Trials{
		// A method holds 64 KiB of code.
		Pick: "DarnTrials.pick(%d, %d)", MaxSize: 90 << 10, Equip: equip, Fixed: regexp.MustCompile(`^(super|this)\(`),
		Probe: `try { System.out.println("darn? %d " + java.util.Arrays.deepToString(new Object[] {%s}).replaceAll("^.|.$", "")); } ` +
			`catch (RuntimeException | StackOverflowError darnError) { }`,
		Expect: `assertEquals("%[2]s", String.valueOf(%[1]s));`,
	},
	Tracer: tracer,
}

func length(written string) string {
	switch {
	case written == "String":
		return "%s.length()"
	case strings.HasSuffix(written, "]"):
		return "%s.length"
	}
	return "%s.size()"
}

const quickStart = "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto"

// deepStack is for the compiler in Maven's process. Less optimised, it overflows the usual stack on a long chain of calls.
const deepStack = "-Xss16m"

//go:embed DarnTrials.java
var picker []byte

// equip puts the helper into the file itself, since the build may name each file that it compiles.
func equip(t lang.TestRun, f *lang.File) lang.Rig {
	// A candidate that loses a return must not sink the others.
	var ends patch.Patch
	for method := range f.Root.All("method_declaration") {
		if body := method.Child("body"); !method.Child("type").Is("void_type") && strings.Contains(body.Text(), "DarnTrials.") {
			ends = append(ends, f.Before(body, "{ if (true) "), f.After(body, ` throw new Error("no return"); }`))
		}
	}
	src, _ := ends.Apply(f.Path, f.Src) // insertions do not overlap
	rig := lang.Rig{
		Files: map[string][]byte{f.Path: slices.Concat(t.Pack.Parse(f.Path, src).Ticked("DarnTrials.tick();"), []byte("\n"), picker)},
		Env: []string{
			"DARN_TEST=" + t.Failure.Test,
			"JDK_JAVAC_OPTIONS=-Xmaxerrs 10000 -nowarn --should-stop=ifError=FLOW",
			quickStart, "MAVEN_OPTS=" + deepStack,
		},
	}
	tests := announcing(t)
	if maps.Copy(rig.Files, tests); len(tests) > 0 {
		rig.Env = append(rig.Env, "DARN_TESTS=1")
	}
	return rig
}

var marksTest = regexp.MustCompile(`@([\w.]+\.)?(Parameterized|Repeated)?Test\b`)

// announcement says which test begins, and leaves its instance and arguments where the helper of any package finds them.
const announcement = `System.getProperties().put("darn.call", new Object[] {this%s}); ` +
	`System.setProperty("darn.test", "%s#" + System.nanoTime());`

// announcing returns the files of tests, changed so that each test says as it begins which it is.
func announcing(t lang.TestRun) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range t.Project.Files() {
		if !t.Pack.IsTest(file) || t.Pack.Grammar(file) == "" {
			continue
		}
		f := t.Pack.Parse(file, t.Project.Read(file))
		var edits patch.Patch
		for method := range f.Root.All("method_declaration") {
			if body := method.Child("body"); body != nil && marksTest.MatchString(method.Part(0).Text()) {
				var args strings.Builder
				for _, param := range lang.ParamList(method).Parts() {
					if name := param.Child("name"); name != nil {
						args.WriteString(", " + name.Text())
					}
				}
				edits = append(edits, patch.Insert(file, body.Start+1, fmt.Sprintf(announcement, args.String(), lang.NameOf(method))))
			}
		}
		if src, err := edits.Apply(file, f.Src); err == nil && edits != nil {
			files[file] = src
		}
	}
	return files
}
