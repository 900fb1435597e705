package rust

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var flowPart = lang.Flow{
	Break: []string{"break_expression"},
	Jump:  []string{"continue_expression"},
	Case:  []string{"match_arm"},
	Inert: []string{"empty_statement", "function_item", "struct_item", "enum_item", "impl_item",
		"const_item", "static_item", "use_declaration"},
	Entry:   []string{"attribute_item"},
	Wrapper: []string{"expression_statement", "else_clause"},
	Endless: []string{"loop_expression"},
	Trap:    `if true { panic!("darn-{}", "trap-%d"); }`,
}

var settingsPart = lang.Settings{
	Files: regexp.MustCompile(`^(Cargo|\.?clippy|config|nextest)\.toml$`),
	Lenient: lang.Setting(
		`((auto|doc)?tests?|harness|overflow-checks|debug-assertions)=false`,
		`=(--cap-lints.*|-A(warnings|clippy.*)?)`,
	),
	Strict: lang.Setting(`members=.+`, `=-D(warnings)?`),
}

var cheatsPart = lang.Cheats{
	Settings: settingsPart,
	Suppress: regexp.MustCompile(`#!?\[(allow|expect)\(|#!?\[cfg\((any\(\)|false)\)`),
	AnyCast:  regexp.MustCompile(`\btransmute\b`),
	Swallow:  regexp.MustCompile(`\bcatch_unwind\b|Err\(_\w*\) => (\{\s*\}|\(\))`),
	Sniff:    regexp.MustCompile(`\bcfg!\((not\()?test\)|cfg\(not\(test\)\)|current\(\)\.name\(\)|macro_rules!\s*assert(_eq|_ne)?\b`),
	Unfilled: regexp.MustCompile(`\b(todo|unimplemented)!`),
	Exit:     regexp.MustCompile(`^((std::)?process::exit\(|(panic|bail|unreachable)!)`),
	Loosen:   regexp.MustCompile(`\bunsafe\b`),
	Fails:    regexp.MustCompile(`^(return Err\(|(bail|ensure|assert\w*)!)`),
	Discard:  regexp.MustCompile(`\blet _ = [^;\n]*|\.ok\(\);`),
	Defaults: []lang.Crutch{
		lang.Without(`(.+)\.unwrap_or(?:_else)?\((?:\|\w*\| *)?(?P<value>(?:[^()]|\([^()]*\))*)\)`, "$1.unwrap()"),
		lang.Without(`(.+)\.unwrap_or_default\(\)`, "$1.unwrap()"),
	},
	Casts:  []lang.Crutch{lang.Without(`(.+) as [ui](?:8|16)`, "$1")},
	Equals: []string{"eq"},
}
