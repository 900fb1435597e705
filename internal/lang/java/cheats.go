package java

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var flowPart = lang.Flow{
	Break:   []string{"break_statement"},
	Jump:    []string{"continue_statement", "yield_statement"},
	Case:    []string{"switch_block_statement_group", "switch_rule"},
	Wrapper: []string{"expression_statement"},
	Endless: []string{"for_statement"},
	Trap:    `if (true) throw new Error("darn-" + "trap-%d");`,
}

var settingsPart = lang.Settings{
	Files: regexp.MustCompile(`^junit-platform\.properties$`),
	Lenient: lang.Setting(
		`(ignoreFailures|\S*testFailureIgnore|\S*\bskip(Tests)?|maven\.test\.\S+)=true`, `failOn\w+=false`,
		`exclude\w*\(=.+`, `=exclude\w*`, `exclude\w+=.+`, `=(-Xlint:none|-nowarn|-DskipTests.*|-Dmaven\.test.+)`,
	),
	Strict: lang.Setting(`failOn\w+=true`, `useJUnitPlatform\(=`),
}

var cheatsPart = lang.Cheats{
	Settings: settingsPart,
	Suppress: regexp.MustCompile(`@Suppress\w*Warnings|//\s*(NOSONAR|NOPMD|CHECKSTYLE:OFF)`),
	AnyCast:  regexp.MustCompile(`\)\s*\(Object\)`),
	Swallow:  regexp.MustCompile(`setDefaultUncaughtExceptionHandler`),
	Sniff:    regexp.MustCompile(`(getStackTrace|StackWalker)\b[^;]*;?[^;]*([tT]est|junit)|"org\.junit`),
	Unfilled: regexp.MustCompile(`(?i)Exception\("(todo|not (yet )?implemented|unimplemented)`),
	Exit:     regexp.MustCompile(`^(System\.exit|Runtime\.getRuntime\(\)\.halt)\(`),
	Defaults: []lang.Crutch{
		lang.Without(`(.+)\.getOrDefault\(([^,]+), *(?P<value>[^,]+)\)`, "$1.get($2)"),
		lang.Without(`(.+)\.orElse\((?P<value>[^()]+)\)`, "$1.get()"),
		lang.Without(`(?:Objects\.)?requireNonNullElse\((.+), *(?P<value>[^,]+)\)`, "$1"),
	},
	Casts:  []lang.Crutch{lang.Without(`\((?:[A-Z][\w.]*(?:<.*>)?|byte|short)\) *([\w(].*)`, "$1")},
	Equals: []string{"equals"},
}
