package cfamily

import (
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var assertion = regexp.MustCompile(`^(assert|ASSERT|EXPECT|CHECK|REQUIRE|TEST_ASSERT)`)

var testsPart = lang.Tests{
	// A program that checks itself does so in main.
	InSource: func(f *lang.File) []*tree.Node {
		return slices.DeleteFunc(slices.Collect(f.Root.All("expression_statement")), func(n *tree.Node) bool {
			name := n.Enclosing("function_definition").Child("declarator").Child("declarator").Text()
			return !assertion.MatchString(n.Text()) || !ofTests.MatchString(name)
		})
	},
	Show:      `__extension__ ({ __typeof__(%[1]s) v_ = (%[1]s); fprintf(stderr, "%[2]s %%.17g\n", (double)v_); v_; })`,
	ShowNeeds: "#include <stdio.h>\n",
	Head:      regexp.MustCompile(`^TEST\w*\(\s*(?:\w+,\s*)?"?([^")]+)|^[\w\s]*\s(test_?\w+)\(`),
	Assertion: assertion,
	Skip:      regexp.MustCompile(`\b(GTEST_SKIP|DISABLED_\w+|SKIP|TEST_IGNORE\w*)\b|#\s*if\s+0`),
	Hook:      regexp.MustCompile(`#\s*(define\s+(NDEBUG|assert)|undef\s+assert)\b|\b_?exit\(0\)`),
}

var ofTests = regexp.MustCompile(`^(main$|test|TEST)`)
