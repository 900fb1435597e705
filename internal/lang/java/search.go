package java

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
)

var searchPart = lang.Search{
	And: "&&", Or: "||", Not: "!", If: "if (%s) {\n\t%s\n}", End: ";", Length: "%s.size()", Null: "== null",
	Wrappers: []string{"number Math.abs(%s)", "text %s.toLowerCase()", "text %s.toUpperCase()", "text %s.trim()", "text %s.substring(1)", "text %[1]s.substring(%[2]s)", "list %[1]s.subList(0, %[2]s)"},
	Steps:    []string{"number %s++", "number %s--", "list %s.sort(null)", "list Collections.reverse(%s)", "list %[1]s.add(%[2]s)", "number,text %[1]s += %[2]s", "number %[1]s -= %[2]s"},
	Runner:   regexp.MustCompile(`^(\./)?(mvnw?|gradlew?) .*\b(test|verify|check)\b`),
	Trials: lang.Trials{
		// A method holds 64 KiB of code.
		Pick: "DarnTrials.pick()", MaxSize: 90 << 10, Equip: equip,
		Probe:  `try { System.out.println("darn? %d " + java.util.Arrays.deepToString(new Object[] {%s}).replaceAll("^.|.$", "")); } catch (RuntimeException | StackOverflowError darnError) { }`,
		Expect: `assertEquals("%[2]s", String.valueOf(%[1]s));`,
	},
}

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
	return lang.Rig{
		Files: map[string][]byte{f.Path: slices.Concat(t.Pack.Parse(f.Path, src).Ticked("DarnTrials.tick();"), []byte("\n"), picker)},
		Env:   []string{"DARN_TEST=" + t.Failure.Test, "JDK_JAVAC_OPTIONS=-Xmaxerrs 10000 -nowarn --should-stop=ifError=FLOW", "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto"},
	}
}
