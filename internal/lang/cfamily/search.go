package cfamily

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var searchNodes = lang.SearchNodes{
	Variable:    "identifier",
	Effect:      "expression_statement",
	Boolean:     []string{"true", "false"},
	Unary:       []string{"unary_expression"},
	Cast:        []string{"cast_expression"},
	Step:        []string{"update_expression"},
	Slice:       []string{"subscript_argument_list"},
	List:        []string{"argument_list", "initializer_list"},
	ForEach:     []string{"for_range_loop"},
	Switch:      []string{"switch_statement"},
	Header:      []string{"parenthesized_expression", "condition_clause"},
	Pattern:     []string{"declaration"},
	Binding:     []string{"assignment_expression"},
	Declaration: []string{"declaration", "alias_declaration", "using_declaration"},
	Static:      []string{"parameter_list", "template_argument_list"},
}

var searchPart = lang.Search{
	Nodes: searchNodes,
	And:   "&&", Or: "||", Not: "!", If: "if (%s) {\n\t%s\n}", End: ";",
	Wrappers: []string{"number abs(%s)", "text %s.substr(1)", "text %[1]s.substr(%[2]s)"},
	Steps: []string{
		"number %s++", "number %s--", "list sort(%[1]s.begin(), %[1]s.end())",
		"list,text reverse(%[1]s.begin(), %[1]s.end())", "list %[1]s.push_back(%[2]s)", "number,text %[1]s += %[2]s",
		"number %[1]s -= %[2]s",
	},
	Truths: []string{"bool", "_Bool", "int"},
	// An index out of range and a null pointer end alike.
	Miscount: regexp.MustCompile(`Segmentation fault|Floating point exception|std::(out_of_range|length_error|bad_alloc)`),
	Length:   lang.OneLength("%s.size()"),
	Lists:    regexp.MustCompile(`^(std::)?(vector|map|set|list)|\[\]$`),
	Texts:    regexp.MustCompile(`^(std::)?string`),
	Numbers:  regexp.MustCompile(`^(u?int\d*(_t)?\b|long|char$|size_t|float|double)|\.(size|length)\(\)$`),
	Incidental: regexp.MustCompile(`^(\w+(\.|->|::))*((?i:log|debug)(_\w+)?|` +
		`perror|u?sleep|reserve|[mc]alloc|realloc|free)\(|^fprintf\(stderr`),
	Builder: regexp.MustCompile(`.`), // a runner builds nothing, and any program may
	Trials: lang.Trials{
		Pick: "darn_pick(%d, %d)", MaxSize: 120 << 10, Equip: equip, Fixed: regexp.MustCompile(`^[^{(=]*\bconst(expr|eval)\b`),
		Probe: `DARN_PROBE(%d, %s);`, Expect: "assert(%s == %s);",
	},
	Tracer: tracer,
}

// picker goes at the top of the file, which may be a header that is included twice.
const picker = `#ifndef DARN_PICK
#define DARN_PICK
static int darn_pick(int first, int end);
#define DARN_DEFINE
#endif
`

// definition goes at the end of the file, where its headers cannot get ahead of the file's feature macros.
const definition = `
#ifdef DARN_DEFINE
#undef DARN_DEFINE
#include <stdio.h>
#include <stdlib.h>
static int darn_pick(int first, int end) {
	static int picked = -1;
	static char met[1 << 16];
	FILE *reached;
	if (picked < 0 && getenv("DARN_PICK")) picked = atoi(getenv("DARN_PICK"));
	if (picked < 0 && (picked = system("bash \"$DARN_RIG/drive.sh\" $PPID >/dev/null 2>&1")) != 0) exit(1);
	if (picked == 0 && !met[first & 0xffff] && getenv("DARN_REACHED") && (reached = fopen(getenv("DARN_REACHED"), "a"))) {
		fprintf(reached, "darn@ %d %d\n", first, end);
		fclose(reached);
	}
	met[first & 0xffff] = 1;
	return picked;
}
#endif
`

// prober prints numbers, and in C++ also strings and what can be gone through.
const prober = `#include <stdio.h>
#ifdef __cplusplus
#include <string>
static std::string darn_show(const std::string &s, int) { return '"' + s + '"'; }
template <class T> static auto darn_show(const T &v, int) -> decltype(std::to_string(v)) { return std::to_string(v); }
template <class T> static std::string darn_show(const T &, ...) { return "?"; }
template <class T> static auto darn_show(const T &all, long) -> decltype(all.begin(), std::string()) {
	std::string s;
	for (const auto &v : all) s += (s.empty() ? "" : ", ") + darn_show(v, 0);
	return "{" + s + "}";
}
#define DARN_PROBE(n, ...) try { fprintf(stderr, "darn? %d %s\n", n, darn_show(__VA_ARGS__, 0).c_str()); } catch (...) {}
#else
#define DARN_PROBE(n, ...) fprintf(stderr, "darn? %d %g\n", n, (double)(__VA_ARGS__))
#endif
`

func equip(t lang.TestRun, f *lang.File) lang.Rig {
	rig := lang.Rig{Files: map[string][]byte{}, Env: []string{"CCC_OVERRIDE_OPTIONS=#+-ferror-limit=0"}}
	for _, file := range append(slices.Clone(t.Files), f.Path) {
		src := t.Project.Read(file)
		probed := bytes.Contains(src, []byte("DARN_PROBE("))
		if probed {
			src = slices.Concat([]byte(prober), src)
		}
		if file == f.Path {
			rig.Files[file] = unwarned(file, slices.Concat([]byte(picker), src, []byte(definition)))
		} else if probed {
			rig.Files[file] = unwarned(file, src)
		}
	}
	return rig
}

// unwarned returns a file such that no flag makes the compiler warn of it. Only an included file can say so, so it includes itself.
func unwarned(file string, src []byte) []byte {
	const format = `#ifndef %[1]s
#define %[1]s
#include %[2]q
#undef %[1]s
#else
#pragma GCC system_header
%[3]s
#endif
`
	src = bytes.Replace(src, []byte(source.BOM), nil, 1)
	return fmt.Appendf(nil, format, fmt.Sprintf("DARN_IN_%x", crc32.ChecksumIEEE([]byte(file))), path.Base(file), src)
}
