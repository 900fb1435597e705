package cfamily

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var flowPart = lang.Flow{
	Break:   []string{"break_statement"},
	Jump:    []string{"continue_statement", "goto_statement"},
	Case:    []string{"case_statement"},
	Entry:   []string{"labeled_statement", "preproc_if", "preproc_ifdef"},
	Inert:   []string{"preproc_def", "preproc_function_def", "preproc_call"},
	Wrapper: []string{"expression_statement", "else_clause", "condition_clause"},
	Endless: []string{"for_statement"},
	Trap:    `{ __builtin_printf("darn-%%s%%*s\n", "trap-%d", 1 << 14, ""); __builtin_abort(); }`, // the padding flushes the stream
}

var settingsPart = lang.Settings{
	Files: regexp.MustCompile(`^((GNUm|M|m)akefile|.*\.mk|CMakeLists\.txt|.*\.cmake|\.clang-tidy)$`),
	Lenient: lang.Setting(
		`=(-w|-Wno-.+|-fpermissive|-DNDEBUG)`,
		`=(WILL_FAIL|DISABLED|(PASS|SKIP)_REGULAR_EXPRESSION|SKIP_RETURN_CODE)`, `\.IGNORE=`,
	),
	Strict: lang.Setting(`=(-Werror.*|-Wall|-Wextra|-fsanitize.+)`, `add_test\(=.*`, `enable_testing\(=`),
}

var cheatsPart = lang.Cheats{
	Settings: settingsPart,
	Suppress: regexp.MustCompile(`#\s*pragma\s+(\w+\s+diagnostic\s+(ignored|warning)|GCC system_header|` +
		`warning\s*\(\s*disable)|\bNOLINT|#\s*if\s+(0|false)\b`),
	Swallow: regexp.MustCompile(`\bsignal\(\s*SIG(ABRT|SEGV|FPE)|\bset_terminate\(`),
	Sniff: regexp.MustCompile(`#\s*(define\s+(NDEBUG|assert)|undef\s+assert)\b|getenv\("(CTEST|GTEST)|` +
		`#\s*if.*\b(UNIT_?TESTS?|TESTING|GTEST\w*)\b`),
	Unfilled: regexp.MustCompile(`(?i)_error\("(todo|not implemented|unimplemented)`),
	Exit:     regexp.MustCompile(`^(std::)?(_?exit|_Exit|abort)\(`),
	Loosen:   regexp.MustCompile(`\(\s*void\s*\*\s*\)|\b(reinterpret|const)_cast\b`),
	Fails:    regexp.MustCompile(`^return +(-1|-?E[A-Z]+|\w*(ERR|FAIL|INVALID)\w*);`),
	Discard:  regexp.MustCompile(`\(void\) *\w[^;\n]*;`),
	Defaults: []lang.Crutch{lang.Without(`(.+)\.value_or\((?P<value>[^()]*)\)`, "$1.value()")},
	Casts:    []lang.Crutch{lang.Without(`\([\w ]+\*+\) *([\w(&].*)`, "$1")},
	Equals:   []string{"operator=="},
}
