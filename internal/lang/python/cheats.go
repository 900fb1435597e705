package python

import (
	"context"
	_ "embed"
	"path"
	"regexp"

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

var cheatsPart = lang.Cheats{
	Suppress: regexp.MustCompile(`(?i)#\s*(type:\s*ignore|(ruff:|flake8:)?\s*noqa|pylint:\s*(disable|skip)|pyright:\s*(ignore|basic)|mypy:\s*(ignore|disable|allow))|@(typing\.)?no_type_check`),
	AnyCast:  regexp.MustCompile(`\bcast\(\s*["']?(\w+\.)?Any\b`),
	Swallow:  regexp.MustCompile(`\bsuppress\(\s*(Base)?Exception|sys\.excepthook\s*=|atexit\.register\(.*_exit`),
	Sniff:    regexp.MustCompile(`["']PYTEST_\w+|["']_?(pytest|unittest)["'] (not )?in |modules\.get\(["']_?(pytest|unittest)|(inspect\.stack|_getframe|extract_stack|sys\.argv)\b.*test|\bmock\.ANY\b|mock import .*\bANY\b|TestCase\.assert\w+\s*=`),
	Unfilled: regexp.MustCompile(`\b(pass|None|\.\.\.)\s*#\s*(TODO|FIXME|stub|placeholder)`),
	Exit:     regexp.MustCompile(`^((sys\.exit|os\._exit|exit|quit)\(|raise SystemExit\b|assert (False|0)\s*(,|$))`),
	Loosen:   regexp.MustCompile(`(:|->)\s*(\w+\.)?(Any|object)\b|\bcast\(`),
	Equals:   []string{"__eq__", "__contains__"},
	Probe:    probe,
}

//go:embed probe.py
var probeScript string

func probe(ctx context.Context, site lang.Site, file, function string, calls [][]int) []string {
	return site.Answers(ctx, calls, interpreter(site), "-c", probeScript, path.Join(site.Project.Root(), file), function)
}
