package golang

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var searchNodes = lang.SearchNodes{
	Variable:    "identifier",
	Effect:      "expression_statement",
	Boolean:     []string{"true", "false"},
	Unary:       []string{"unary_expression"},
	Step:        []string{"inc_statement", "dec_statement"},
	Slice:       []string{"slice_expression"},
	List:        []string{"argument_list", "expression_list", "literal_value"},
	Values:      []string{"expression_list"},
	ForEach:     []string{"range_clause"},
	Declaration: []string{"short_var_declaration", "var_declaration", "const_declaration", "type_declaration"},
	Static:      []string{"parameter_list", "type_arguments", "array_type", "generic_type"},
}

var searchPart = lang.Search{
	Nodes: searchNodes,
	And:   "&&", Or: "||", Not: "!", If: "if %s {\n\t%s\n}", Null: "== nil", Casts: []string{"float64(%s)"},
	Wrappers: []string{
		"number math.Abs(%s)", "text strings.ToLower(%s)", "text strings.ToUpper(%s)", "text strings.TrimSpace(%s)",
		"list,text %s[1:]", "list,text %[1]s[:%[2]s]", "list,text %[1]s[%[2]s:]",
	},
	Steps: []string{
		"number %s++", "number %s--", "list sort.Ints(%s)", "list slices.Sort(%s)",
		"list %[1]s = append(%[1]s, %[2]s)", "number,text %[1]s += %[2]s", "number %[1]s -= %[2]s",
		"number %[1]s = %[2]s",
	},
	Truths:     []string{"bool"},
	Miscount:   regexp.MustCompile(`runtime error: .*(out of range|divide by zero)|stack overflow|test timed out`),
	Length:     lang.OneLength("len(%s)"),
	Lists:      regexp.MustCompile(`^(map\[|make\()`),
	Texts:      regexp.MustCompile(`^string`),
	Numbers:    regexp.MustCompile(`^(u?int\d*\b|rune|byte|float|len\(\w+\)$)`),
	Incidental: regexp.MustCompile(`^(\w+\.)*((s?log|logger)\.\w+|panic|errors\.New|Errorf|Sleep|Grow)\(|^make\((map|\[\].*, 0,)`),
	TestImport: regexp.MustCompile(`(?m)^\s*(import )?"testing"\s*$`),
	Trials: lang.Trials{
		Pick: "darnPick(%d, %d)", Harness: regexp.MustCompile(`\.test$`), Aborted: "\ngoroutine ", MaxSize: 200 << 10, Equip: equip,
		Probe:  "func() { defer func() { _ = recover() }(); println(\"darn?\", %d, darnShow(%s)) }()",
		Expect: "if got := %s; !reflect.DeepEqual(got, %s) { t.Error(got) }",
	},
	Cover: cover,
}

const picker = `package %s

import (darnos "os"; darnexec "os/exec"; darnconv "strconv"; darnsync "sync"; darnatomic "sync/atomic")

var (darnOnce darnsync.Once; darnPicked int; darnReached *darnos.File; darnMet [1 << 16]int32)

func darnPick(first, end int) int {
	darnOnce.Do(func() {
		var err error
		drive := darnexec.Command("bash", darnos.Getenv("DARN_RIG")+"/drive.sh", darnconv.Itoa(darnos.Getpid()))
		if darnPicked, err = darnconv.Atoi(darnos.Getenv("DARN_PICK")); err == nil && darnPicked == 0 {
			darnReached, _ = darnos.OpenFile(darnos.Getenv("DARN_REACHED"), darnos.O_WRONLY|darnos.O_APPEND, 0)
		} else if err != nil && drive.Run() != nil {
			darnos.Exit(1)
		}
	})
	if darnReached != nil && darnatomic.SwapInt32(&darnMet[uint16(first)], 1) == 0 {
		_, _ = darnReached.WriteString("darn@ " + darnconv.Itoa(first) + " " + darnconv.Itoa(end) + "\n")
	}
	return darnPicked
}
`

const shower = `package %s

import "fmt"

func darnShow(values ...interface{}) string {
	if text := fmt.Sprint(values...); len(values) > 1 || text == "[]" {
		return text
	}
	return fmt.Sprintf("%%#v", values[0])
}
`

func equip(t lang.TestRun, f *lang.File) lang.Rig {
	// A candidate that loses a return must not sink the others.
	var ends patch.Patch
	for function := range f.Root.All(kinds.Function...) {
		if body := function.Child("body"); function.Child("result") != nil && strings.Contains(body.Text(), "darnPick(") {
			ends = append(ends, patch.Insert(f.Path, body.End-1, `;panic("no return")`))
		}
	}
	src, _ := ends.Apply(f.Path, f.Src) // insertions do not overlap
	helper := fmt.Appendf(nil, picker, f.Root.First("package_clause").Part(0).Text())
	rig := lang.Rig{
		Files: map[string][]byte{f.Path: src, path.Join(path.Dir(f.Path), "darn_trials.go"): helper},
		// The compiler must name every error, and need not take pains.
		Env: []string{"GOFLAGS=-vet=off '-gcflags=-e -N -l -dwarf=false' '-ldflags=-s -w'"},
	}
	for _, file := range t.Files {
		if strings.Contains(string(t.Project.Read(file)), "darnShow(") {
			rig.Files[path.Join(path.Dir(file), "darn_trials_test.go")] = fmt.Appendf(nil, shower, packageName(t.Project, file))
		}
	}
	return rig
}

// maxCovered is how many passing tests are run for coverage.
const maxCovered = 150

// cover builds the failing package's tests once, and runs them one at a time. A
// test that panics or hangs leaves no profile, so its stack stands for one.
func cover(t lang.TestRun) lang.Rig {
	pkg, _, _ := strings.Cut(t.Failure.Test, "::")
	names := map[diag.Outcome][]string{}
	ids := slices.Sorted(maps.Keys(t.Report.Tests))
	for _, id := range ids {
		name, ok := strings.CutPrefix(id, pkg+"::")
		next, _ := slices.BinarySearch(ids, id+"/")
		group := next < len(ids) && strings.HasPrefix(ids[next], id+"/")
		if outcome := t.Report.Tests[id]; ok && !group {
			names[outcome] = append(names[outcome], "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
		}
	}
	tests := `$("$T/tests" -test.list '^Test')`
	if passed := names[diag.Passed]; len(names[diag.Failed]) > 0 && t.Failure.Type != "panic" {
		chosen := names[diag.Failed][:min(len(names[diag.Failed]), maxCovered/5)]
		for i := 0; i < len(passed); i += 1 + len(passed)/maxCovered {
			chosen = append(chosen, passed[i])
		}
		tests = shell.Join(chosen...)
	}
	module := t.Project.Above(t.Files[0], "go.mod")
	return lang.Rig{Line: `T=$DARN_RIG; cd ` + shell.Join(path.Dir(t.Files[0])) + ` &&
go test -c -vet=off -coverpkg=` + shell.Join(importPath(t.Project, module)+"/...") + ` -o "$T/tests" >&2 &&
for test in ` + tests + `; do
	rm -f "$T/profile"
	"$T/tests" -test.run "^${test#^}$" -test.timeout 5s -test.coverprofile "$T/profile" >"$T/out" 2>&1 && echo @@ pass || echo @@ fail
	sed -nE 's/^(.*):([0-9]+)\.[0-9]+,([0-9]+)\.[0-9]+ [0-9]+ [1-9][0-9]*$/\1:\2-\3 1/p' "$T/profile" ||
		sed -nE 's/^\t(.*\.go):([0-9]+).*/\1:\2-\2 1/p' "$T/out"
	[ $SECONDS -lt 40 ] || break
done`}
}
