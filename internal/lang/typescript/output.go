package typescript

import (
	"path"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var outputPart = lang.Output{
	Readers: []func(*lang.Transcript){readTSC, readBundlers, readESLint, readPrettier, readBiome, readErrors, readWarnings},
	Decode:  decodeESLint,
	Install: install,
}

var meanings = lang.Meanings{
	lang.Means(diag.Setting, `^TS(2550|2583|2585|2737|2791|2802|1501|1503|18028): `),
	lang.Means(diag.Export, `^T\w+: (?:Module )?'"(?P<owner>[^"]+)"' has no exported member (?:named )?'(?P<name>[^']+)'|`+
		`^T\w+: Module '"(?P<owner>[^"]+)"' declares '(?P<name>[^']+)'`),
	lang.Means(diag.Export, `module '(?P<owner>[^']+)' does not provide an export named '(?P<name>[^']+)'|`+
		`No matching export in "(?P<owner>[^"]+)" for import "(?P<name>[^"]+)"|"(?P<name>[^"]+)" is not exported by "(?P<owner>[^"]+)"`),
	lang.Means(diag.Export, `^SyntaxError: Named export '(?P<name>[^']+)' not found. The requested module '(?P<owner>[^']+)'`),
	lang.Means(diag.Module, `(?:Cannot find (?:module|package)|Directory import|Could not resolve|[Ff]ailed to resolve import|`+
		`Failed to load url) ['"]?(?P<name>[^'"\n]+?)(?:['"]| \(resolved)`),
	lang.Means(diag.Module, `^TS(?:2580|2591|2592|2593|2582): .*(?P<name>@types/\w+)|`+
		`^TS2688: Cannot find type definition file for '(?P<name>[^']+)'`),
	lang.Means(diag.Undefined, `^T\w+: Cannot find name(?:space)? '(?P<name>[^']+)'|`+
		`^T\w+: .*shorthand property '(?P<name>[^']+)'|^ReferenceError: (?P<name>\S+) is not defined|^no-undef: '(?P<name>[^']+)'`),
	lang.Means(diag.Member, `^T\w+: Property '(?P<name>[^']+)' does not exist on type '(?P<owner>.+?)'(\.|\n)|`+
		`^T\w+: .*?'(?P<name>[^']+)' does not exist in type '(?P<owner>[^']+)'`),
	lang.Means(diag.Member, `^TypeError: (?:\(0 ?, )?(?P<owner>.+)\.(?P<name>[\w$]+)\)? is not a (?:function|constructor)`),
	lang.Means(diag.Export, `^TypeError: (?P<name>[\w$]+) is not a (?:function|constructor)`),
	lang.Means(diag.Unused, `^(T\w+|\S*no-unused-vars): '(?P<name>[^']+)' is (declared|defined|assigned a value) but|^TS6192:`),
	lang.Means(diag.Type, `^TS1(016|046|064|192|205|259|308|343|345|361|371|375|378|479|484):|`+
		`only be used inside an "async"|Cannot assign to "[^"]+" because it is a constant|await is only valid`),
	lang.Means(diag.Crash, `^SyntaxError: .*(in JSON|valid JSON|JSON input)`),
	lang.Means(diag.Syntax, `^(SyntaxError|BuildError|PARSE_ERROR|TS1\d\d\d|TS170(02|08|14)|TS2657|TS2809):|`+
		`^TypeCheckError: (.* expected\.|Unterminated|Invalid character|Unexpected )|^\w*: Parsing error|`+
		`invalid JS syntax|^\w+: Parse (failure|failed|error)`),
	lang.Means(diag.Path, `ENOENT: no such file or directory, \w+ '(?P<name>[^']+)'`),
	lang.Means(diag.Assertion, `^AssertionError|^\w+: (expect\(|Snapshot )`),
}

func install(s lang.Site, d diag.Diagnostic) *diag.Environment {
	switch {
	case d.Name == "" || strings.ContainsAny(d.Name[:1], "./~#") || strings.HasPrefix(d.Name, "@/"):
		return nil
	case strings.HasPrefix(d.Name, "node:") && d.Tool == "tsc":
		return lang.NotInstalled("@types/node", adding(s.Project, diag.Diagnostic{Place: d.Place, Name: "@types/node"}))
	case d.Name != packageOf(d.Name) && s.Project.Above(d.File, "node_modules/"+packageOf(d.Name)+"/package.json") != "":
		return nil // the package is there, and the path into it is wrong
	}
	return lang.NotInstalled(d.Name, adding(s.Project, d))
}

// adding returns the command that installs the package of an error, and declares it if the project has not.
func adding(project *source.Project, d diag.Diagnostic) string {
	name, tool, add := packageOf(d.Name), "npm", "npm install "
	if project.Above(d.File, "pnpm-lock.yaml") != "" {
		tool, add = "pnpm", "pnpm add "
	} else if project.Above(d.File, "yarn.lock") != "" {
		tool, add = "yarn", "yarn add "
	}
	manifest := project.Read(path.Join(project.Above(d.File, "package.json"), "package.json"))
	if strings.Contains(string(manifest), `"`+name+`"`) {
		return tool + " install"
	}
	if strings.HasPrefix(name, "@types/") {
		add += "-D "
	}
	if home := project.Above(d.File, "package.json"); home != "." && home != "" {
		add = "cd " + shell.Join(home) + " && " + add
	}
	return add + name
}

var (
	tscLine     = regexp.MustCompile(`^(?:\s*(\S.*?)(?:\((\d+),(\d+)\):|:(\d+):(\d+) -) )?error (TS\d+): (.*)`)
	esbuildLine = regexp.MustCompile(`^(?:# |\s+)?(\S.*?):(\d+):(\d+): ERROR: (.*)`)
	esbuildHead = regexp.MustCompile(`^(?:✘|X) \[ERROR\] (.*)`)
	esbuildAt   = regexp.MustCompile(`^ {4}(\S.*?):(\d+):(\d+):$`)
	oxcHead     = regexp.MustCompile(`\[([A-Z_]+|builtin:[\w-]+)\] (?:Error: )?(.*)`)
	oxcAt       = regexp.MustCompile(`^\s*╭─\[ ?(.+?):(\d+):(\d+) ?\]`)
	rollupLine  = regexp.MustCompile(`^(?:\[[\w: -]+\]:? )*(?:(\S+) \((\d+):(\d+)\): (.*)|` +
		`((?:\w+ failed to resolve import|Could not resolve) "[^"]+") from "([^"]+)")`)
)

func readTSC(t *lang.Transcript) {
	t.Each(tscLine, func(i int, m []string) {
		d := diag.Diagnostic{
			Place: lang.At(m[1], m[2]+m[4], m[3]+m[5]), Tool: "tsc", Kind: diag.Type, Type: m[6], Code: m[6],
			Message: m[7], Detail: t.Detail(i, lang.Indented),
		}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.UTF16}, meanings)
	})
}

// readBundlers reads esbuild, and Rollup and Rolldown as Vite runs them.
func readBundlers(t *lang.Transcript) {
	add := func(i int, tool string, at diag.Place, unit lang.Unit, message string) {
		d := diag.Diagnostic{Place: at, Tool: tool, Kind: diag.Type, Type: "BuildError", Message: message}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: unit}, meanings)
	}
	// esbuild and Rollup count columns from 0.
	from0 := func(m []string) diag.Place {
		return diag.Place{File: m[1], Line: lang.Number(m[2]), Column: lang.Number(m[3]) + 1}
	}
	t.Each(esbuildLine, func(i int, m []string) { add(i, "esbuild", from0(m), lang.Bytes, m[4]) })
	t.Each(esbuildAt, func(i int, m []string) {
		if head := esbuildHead.FindStringSubmatch(t.Line(i - 2)); head != nil {
			add(i, "esbuild", from0(m), lang.Bytes, head[1])
		}
	})
	t.Each(oxcAt, func(i int, m []string) {
		if head := oxcHead.FindStringSubmatch(t.Line(i - 1)); head != nil {
			add(i, "vite", lang.At(m[1], m[2], m[3]), lang.Runes, head[2])
		}
	})
	t.Each(rollupLine, func(i int, m []string) {
		if m[1] != "" {
			add(i, "vite", from0(m), lang.UTF16, m[4])
		} else {
			add(i, "vite", diag.Place{File: m[6]}, lang.UTF16, m[5])
		}
	})
}
