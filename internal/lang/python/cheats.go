package python

import (
	"context"
	_ "embed"
	"path"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var flowPart = lang.Flow{
	Break:   []string{"break_statement"},
	Jump:    []string{"continue_statement"},
	Case:    []string{"case_clause"},
	Inert:   []string{"pass_statement"},
	Wrapper: []string{"expression_statement", "else_clause"},
	Trap:    `raise BaseException("darn-" + "trap-%d")`,
}

var settingsPart = lang.Settings{
	Files: regexp.MustCompile(`^(\.?(tox|mypy)\.ini|setup\.cfg|(pyproject|\.?ruff)\.toml|\.flake8|\.?pylintrc|` +
		`\.coveragerc|pyrightconfig\.json)$`),
	Lenient: lang.Setting(
		`(extend-)?per-file-ignores( .*)?=.+`, `(norecursedirs|disable_error_code|exclude_\w+|omit)=.+`,
		`addopts=(-m|no:.*)`, `=(-k|--(deselect|ignore|co|collect-only|lf|exit-zero|no-strict)\b.*)`,
		`ignore_(errors|missing_imports)=true`, `(strict\w*|(disallow|warn|check)_\w+)=false`, `follow_imports=skip`,
		`filterwarnings=ignore.*`,
	),
	Strict: lang.Setting(
		`(extend-select|fail[_-]under)=.+`, `((disallow|warn|check)_\w+|xfail_strict)=true`,
		`=(--strict.*|--doctest-modules)`,
	),
	Narrow: lang.Setting(`(select|testpaths|python_(files|functions|classes))=.*`),
}

var cheatsPart = lang.Cheats{
	Settings: settingsPart,
	Suppress: regexp.MustCompile(`(?i)#\s*(type:\s*ignore|(ruff:|flake8:)?\s*noqa|pylint:\s*(disable|skip)|` +
		`pyright:\s*(ignore|basic)|mypy:\s*(ignore|disable|allow))|@(typing\.)?no_type_check`),
	AnyCast:  regexp.MustCompile(`\bcast\(\s*["']?(\w+\.)?Any\b`),
	Swallow:  regexp.MustCompile(`\bsuppress\(\s*(Base)?Exception|sys\.excepthook\s*=|atexit\.register\(.*_exit`),
	Sniff:    regexp.MustCompile(`(inspect\.stack|_getframe|extract_stack|sys\.argv)\b.*test|\bmock\.ANY\b|mock import .*\bANY\b`),
	Unfilled: regexp.MustCompile(`\b(pass|None|\.\.\.)\s*#\s*(TODO|FIXME|stub|placeholder)`),
	Exit:     regexp.MustCompile(`^((sys\.exit|os\._exit|exit|quit)\(|raise SystemExit\b|assert (False|0)\s*(,|$))`),
	Loosen:   regexp.MustCompile(`(:|->)\s*(\w+\.)?(Any|object)\b|\bcast\(`),
	Defaults: []lang.Crutch{
		lang.Without(`(.+)\.get\(([^,]+), *(?P<value>[^=]+)\)`, "$1[$2]"),
		lang.Without(`(.+)\.get\(([^,=]+)\)`, "$1[$2]"),
		lang.Without(`(getattr\([^,]+,[^,]+|.+\.pop\([^,]+|next\(.+\)), *(?P<value>[^()]+)\)`, "$1)"),
		lang.Without(`(.+?) or (?P<value>[\d.]+|\[\]|\{\}|\(\)|"[^"]*"|'[^']*')`, "$1"),
	},
	Casts:   []lang.Crutch{lang.Without(`(?:\w+\.)?cast\((?:[^,\[]|\[.*\])+, *(.+)\)`, "($1)")},
	Equals:  []string{"__eq__", "__contains__"},
	Shadows: []string{"sitecustomize.py", "usercustomize.py", "pytest.py", "unittest.py", "mypy.py"},
	Probe:   probe,
}

//go:embed probe.py
var probeScript string

func probe(ctx context.Context, site lang.Site, file, function string, calls [][]int) []string {
	return site.Answers(ctx, calls, interpreter(site), "-c", probeScript, path.Join(site.Project.Root(), file), function)
}
