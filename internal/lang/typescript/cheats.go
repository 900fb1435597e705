package typescript

import (
	"context"
	"fmt"
	"path"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var flowPart = lang.Flow{
	Break: []string{"break_statement"},
	Jump:  []string{"continue_statement"},
	Case:  []string{"switch_case", "switch_default"},
	Inert: []string{"empty_statement", "function_declaration", "generator_function_declaration",
		"interface_declaration", "type_alias_declaration"},
	Wrapper: []string{"expression_statement", "else_clause"},
	Trap:    `if (Date.now()) throw new Error("darn-" + "trap-%d");`,
}

var settingsPart = lang.Settings{
	Files: regexp.MustCompile(`^([tj]sconfig.*\.json|package\.json|biome\.jsonc?|eslint\.config\..*|` +
		`\.(eslint|oxlint)rc.*|\.(eslint|prettier)ignore)$`),
	Lenient: lang.Setting(
		`(\w*IgnorePatterns|moduleNameMapper|setupFiles\w*|globalSetup)( .*)?=.+`, `rules \S+=[01]`,
		`=--(passWithNoTests|ignore.*)`,
		`(no(Check|Resolve)|skipLibCheck|suppress\w+Errors|allow(Unreachable|Unused)\w+)=true`,
		`(passWithNoTests|dangerouslyIgnore\w+|transpileOnly)=true`,
		`(no(Implicit|Unused|Unchecked|Fallthrough)\w+|checkJs|diagnostics)=false`,
	),
	Strict: lang.Setting(
		`(no(Implicit|Unused|Unchecked|Fallthrough)\w+|exactOptional\w+|checkJs)=true`, `rules \S+=2`,
		`=\S*configs\.\w+`,
	),
	Narrow: lang.Setting(`(testMatch|testRegex|testNamePattern|roots)=.*`),
}

var cheatsPart = lang.Cheats{
	Settings: settingsPart,
	Suppress: regexp.MustCompile(`@ts-(ignore|nocheck|expect-error)|(eslint|oxlint)-disable|biome-ignore|/\*\s*eslint\s[^*]*(off|0)`),
	AnyCast:  regexp.MustCompile(`\bas\s+(any|never|unknown\s+as)\b|[=(,]\s*<any>`),
	Swallow: regexp.MustCompile(`\.catch\(\s*(\(\s*\w*\s*\)|\w+)\s*=>\s*(\{\s*\}|undefined|null|void 0)\s*\)|` +
		`\.catch\(function\s*\(\w*\)\s*\{\s*\}|\.on\(\s*["'](uncaughtException|unhandledRejection)`),
	Sniff: regexp.MustCompile(`\bnpm_lifecycle_event\b|NODE_ENV\W*\s*[!=]==?\s*["']test|typeof (it|describe|expect)\b|` +
		`(\.stack|process\.argv)\b.*test|\basymmetricMatch\b|\b(assert|console)\.(assert|ok|\w*[eE]qual)\s*=[^=]`),
	Unfilled: regexp.MustCompile(`(?i)throw new Error\(["'](todo|not implemented|unimplemented)`),
	Exit:     regexp.MustCompile(`^process\.exit\(`),
	Loosen:   regexp.MustCompile(`[:<|]\s*any\b|[\w)\]]![.;,)\[ ]`),
	Discard:  regexp.MustCompile(`(?m)^\s*void \w.*`),
	Defaults: []lang.Crutch{
		lang.Without(`(.+?)\s*\?\?\s*(?P<value>.+)`, "$1"),
		lang.Without(`(.+?)\s*\|\|\s*(?P<value>[\d.]+|\[\]|\{\}|"[^"]*"|'[^']*')`, "$1"),
		lang.Without(`(.+)\?\.(\w+)`, "$1.$2"),
		lang.Without(`(.+)\?\.(\[.+\]|\(.*\))`, "$1$2"),
	},
	Casts:    []lang.Crutch{lang.Without(`(.+) as (?:[^c].*|c[^o].*)`, "$1"), lang.Without(`(.*[\w)\]])!`, "$1")},
	Handlers: []lang.Crutch{lang.Without(`(.+)\.catch\((?:\(\w*\)|\w+) *=> *(?P<value>[^{].*)\)`, "$1")},
	Equals:   []string{"equals", "isEqual"},
	Probe:    probe,
}

// probe runs the file as CommonJS, with the calls at its end, where even a
// function that is not exported is in scope.
func probe(ctx context.Context, site lang.Site, file, function string, calls [][]int) []string {
	const harness = `
console.log("\n" + JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map((args) => {
  try { return String(JSON.stringify(%s(...args))); } catch { return "!"; }
})));`
	code := api.Transform(string(site.Project.Read(file))+fmt.Sprintf(harness, function),
		api.TransformOptions{Loader: loaderOf(file), Format: api.FormatCommonJS}).Code
	name := path.Join(path.Dir(file), "darn_probe.cjs")
	site.Project = site.Project.With(map[string][]byte{name: code})
	const limited = `require("vm").runInNewContext("load()", { load: () => require(process.argv[1]) }, { timeout: 5000 })`
	return site.Answers(ctx, calls, "node", "-e", limited, path.Join(site.Project.Root(), name))
}
