package golang

import (
	"fmt"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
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
	Tracer: tracer,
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

// With hasty, the compiler names every error and takes no pains. In hastyFlags that holds for the packages that the command names.
const (
	hasty      = "-e -N -l -dwarf=false"
	hastyFlags = "GOFLAGS=-vet=off '-ldflags=-s -w' '-gcflags=" + hasty + "'"
)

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
		Env:   []string{fmt.Sprintf("%s '-gcflags=%s=%s'", hastyFlags, importPath(t.Project, path.Dir(f.Path)), hasty)},
	}
	for _, file := range t.Files {
		if strings.Contains(string(t.Project.Read(file)), "darnShow(") {
			rig.Files[path.Join(path.Dir(file), "darn_trials_test.go")] = fmt.Appendf(nil, shower, packageName(t.Project, file))
		}
	}
	return rig
}
