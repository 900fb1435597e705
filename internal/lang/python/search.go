package python

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var searchNodes = lang.SearchNodes{
	Variable:      "identifier",
	Effect:        "expression_statement",
	Boolean:       []string{"true", "false"},
	Unary:         []string{"unary_operator", "not_operator"},
	Slice:         []string{"slice"},
	List:          []string{"argument_list", "list", "tuple", "set", "expression_list", "pattern_list"},
	Values:        []string{"expression_list"},
	Comprehension: []string{"list_comprehension"},
	Generator:     []string{"for_in_clause"},
	ForEach:       []string{"for_statement", "for_in_clause"},
	Static:        []string{"parameters", "type", "decorator"},
}

var searchPart = lang.Search{
	Nodes: searchNodes,
	And:   "and", Or: "or", Not: "not ", If: "if %s:\n\t%s", Null: "is None",
	Wrappers: []string{
		"number abs(%s)", "text %s.lower()", "text %s.upper()", "text %s.strip()", "list,text set(%s)",
		"list sorted(%s)", "list,text len(%s)", "list,text %s[1:]", "list,text %s[:-1]", "list,text %s[::-1]",
		"number,text int(%s)", "number str(%s)", "list sum(%s)", "list list(%s)", "list,text %[1]s[:%[2]s]",
		"list,text %[1]s[%[2]s:]", "number round(%s)",
	},
	Steps: []string{
		"number %s += 1", "number %s -= 1", "list %s.sort()", "list %s.reverse()", "list %[1]s.append(%[2]s)",
		"number,text %[1]s += %[2]s", "number %[1]s = %[2]s",
	},
	Miscount:  regexp.MustCompile(`^(IndexError|ZeroDivisionError|RecursionError|OverflowError|MemoryError):`),
	Length:    lang.OneLength("len(%s)"),
	Operators: []string{"//", "//=", "**"},
	Range:     "range",
	Reserved:  []string{"self"},
	Lists:     regexp.MustCompile(`^(list|dict|set|List|Set|sorted\()`),
	Texts:     regexp.MustCompile(`^str\b`),
	Numbers:   regexp.MustCompile(`^(int\b|float|len\(\w+\)$|range\()`),
	Incidental: regexp.MustCompile(`^(\w+\.)*(_?(?i:log|logger|logging)\.\w+|` +
		`warn|sleep|\w+(Error|Exception|Warning)|(t\.|typing\.)?cast)\(`),
	Nothing:    "None",
	TestImport: regexp.MustCompile(`(?m)^import pytest\b`),
	Trials: lang.Trials{
		Pick: "darn_trials.pick(%d, %d)", Choice: "((%[2]s) if %[1]s else (%[3]s))", MaxSize: 1 << 20, Equip: equip,
		Probe: "darn_trials.probe(%d, lambda: %s)", Expect: "assert %s == %s",
		Branch: branch, Empty: "pass", WholeStatements: true,
	},
	Tracer: tracer,
}

func branch(indent, test, yes, no string) string {
	deeper := strings.NewReplacer("\n", "\n"+indent[:min(1, len(indent))]).Replace
	return "if " + test + ":" + deeper("\n"+indent+yes) + "\n" + indent + "else:" + deeper("\n"+indent+no)
}

//go:embed trials.py
var trialsScript []byte

// importing returns a rig in which some files import one of darn's modules.
func importing(t lang.TestRun, module string, script []byte, files ...string) lang.Rig {
	rig := lang.Rig{Files: map[string][]byte{lang.RigDir + "/" + module + ".py": script}}
	line := `__import__("sys").path.append(__import__("os").environ["DARN_RIG"]); import ` + module + "\n"
	for _, file := range files {
		src := t.Project.Read(file)
		// Only a docstring and what comes from __future__ must stand before it.
		at := len(src) - len(strings.TrimPrefix(string(src), source.BOM))
		if m := future.FindAllIndex(src, -1); m != nil {
			at = m[len(m)-1][1]
		} else if m := coding.FindIndex(src); m != nil {
			at = m[1]
		}
		rig.Files[file], _ = patch.Patch{patch.Insert(file, at, line)}.Apply(file, src) // the offset is within it
	}
	return rig
}

var (
	future = regexp.MustCompile(`(?m)^from __future__ import (\([^)]*\)|.*).*\n`)
	coding = regexp.MustCompile(`\A(#.*\n)?#.*coding[:=].*\n`)
)

func equip(t lang.TestRun, f *lang.File) lang.Rig {
	probed := slices.DeleteFunc(slices.Clone(t.Files), func(file string) bool {
		return !bytes.Contains(t.Project.Read(file), []byte("darn_trials."))
	})
	return importing(t, "darn_trials", trialsScript, append(probed, f.Path)...)
}
