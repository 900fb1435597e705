package golang

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var flowPart = lang.Flow{
	Break:   []string{"break_statement"},
	Jump:    []string{"continue_statement", "goto_statement"},
	Case:    []string{"expression_case", "type_case", "communication_case", "default_case"},
	Entry:   []string{"labeled_statement"},
	Inert:   []string{"empty_statement"},
	Wrapper: []string{"expression_statement"},
	Endless: []string{"for_statement"},
	Trap:    `if true { panic("darn-" + "trap-%d") };`,
}

var settingsPart = lang.Settings{
	Files:   regexp.MustCompile(`^(\.golangci\..*|staticcheck\.conf)$`),
	Lenient: lang.Setting(`(skip-(dirs|files)|exclusions|exclude-\w+)( .*)?=.+`, `tests=false`, `issues-exit-code=0`),
}

var cheatsPart = lang.Cheats{
	Settings: settingsPart,
	Suppress: regexp.MustCompile(`//\s*(nolint|lint:(file-)?ignore|#nosec|(go:build|\+build) .*ignore)`),
	AnyCast:  regexp.MustCompile(`\b(any|interface\{\})\([^()]*\)\.\(\w+\)\s*$`),
	Swallow: regexp.MustCompile(`(?m)(^|\{)\s*(_ = )?recover\(\)\s*(\}|$)|recover\(\)(; \w+)? != nil \{\s*\}|\b_ = err\b|` +
		`if err != nil \{\s*\}`),
	Sniff: regexp.MustCompile(`\btesting\.Testing\(|flag\.Lookup\("test\.|os\.Args\b.*[.-]test|` +
		`(runtime\.Caller|debug\.Stack)\b.*[tT]est`),
	Unfilled: regexp.MustCompile(`(?i)panic\("(todo|not implemented|unimplemented)`),
	Exit:     regexp.MustCompile(`^(os\.Exit|panic|log\.Fatal\w*)\(`),
	Loosen:   regexp.MustCompile(`\bany\b|interface\{\}|\bunsafe\.`),
	Fails:    regexp.MustCompile(`^return\b.*(\berr\b|\berrors\.New\(|\bErrorf\(|\b[eE]rr[A-Z])`),
	Discard:  regexp.MustCompile(`(?m)^\s*_ = \w.*|\b\w+, _ :?= \w.*`),
	Defaults: []lang.Crutch{lang.Without(`cmp\.Or\((.+), *(?P<value>[^,()]+)\)`, "$1")},
	Equals:   []string{"Equal", "Equals", "Is"},
}
