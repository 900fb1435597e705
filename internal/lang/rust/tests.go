package rust

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var testsPart = lang.Tests{
	InSource:  inSource,
	Compares:  lang.Sides(`(?m)^ +left: (.*)\n +right: (.*)`),
	Head:      regexp.MustCompile(`(?s)^(?:#\[.*?)?#\[(?:\w+::)?(?:test|rstest|test_case)\b.*?\bfn (\w+)`),
	Assertion: regexp.MustCompile(`^(debug_|prop_)?assert\w*!`),
	Skip:      regexp.MustCompile(`#\[(ignore|should_panic|cfg\()|\b(no_run|compile_fail)\b`),
	Hook:      regexp.MustCompile(`process::exit\(|macro_rules!\s*assert`),
}

var (
	marksTest = regexp.MustCompile(`^#\[(cfg\(test\)|(\w+::)?test\b|rstest)`).MatchString
	docCheck  = regexp.MustCompile(`^//[/!].*\bassert\w*!`).MatchString
)

// inSource returns each item that is marked as a test, with all its attributes,
// and the assertions in the documentation.
func inSource(f *lang.File) (tests []*tree.Node) {
	for n := range f.Root.All("attribute_item", "line_comment") {
		switch {
		case len(tests) > 0 && n.Start < tests[len(tests)-1].End:
		case docCheck(n.Text()):
			tests = append(tests, n)
		case marksTest(n.Text()):
			for n.Sibling(-1).Is("attribute_item") {
				n = n.Sibling(-1)
			}
			for ; n != nil; n = n.Sibling(1) {
				if tests = append(tests, n); !n.Is("attribute_item") && !n.IsComment() {
					break
				}
			}
		}
	}
	return tests
}
