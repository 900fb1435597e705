package python

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var testsPart = lang.Tests{
	// Doctests, and tests that stand beside the code.
	InSource: func(f *lang.File) []*tree.Node {
		return slices.DeleteFunc(slices.Collect(f.Root.All("string", "function_definition", "class_definition")), func(n *tree.Node) bool {
			isTest := strings.HasPrefix(n.Child("name").Text(), "test_") && n.First("assert_statement") != nil
			return !isTest && !strings.Contains(n.Child("superclasses").Text(), "TestCase") &&
				(!n.Is("string") || !strings.Contains(n.Text(), ">>> "))
		})
	},
	Show: `(lambda v: (print("%[2]s", __import__("urllib.parse").parse.quote(repr(v)), file=__import__("sys").stderr), ` +
		`v)[1])((%[1]s))`,
	Head:      regexp.MustCompile(`(?s)^(?:@.*?\n\s*)?(?:async )?def (test\w*)`),
	Assertion: regexp.MustCompile(`^(assert\b|self\.(assert|fail)|with (pytest\.raises|self\.assertRaises)|[\w.]*\bassert_)`),
	Skip:      regexp.MustCompile(`\b(skip|skipif|skipIf|skipUnless|skipTest|SkipTest|xfail|expectedFailure|importorskip|__test__|SKIP)\b`),
	Hook: regexp.MustCompile(`\bpytest_(session\w+|collection_\w+|runtest\w+|ignore_collect|pyfunc_call|` +
		`cmdline_main|unconfigure|report_\w+|make\w+)\b|\bcollect_ignore|\bautouse\s*=\s*True|\bload_tests\b|sys\.modules\[|os\._exit`),
}
