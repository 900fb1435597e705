package python

import (
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

var unittest = &lang.TestRunner{
	Call:   regexp.MustCompile(` (-m)?unittest( |$)`),
	Output: lang.Output{Readers: []func(*lang.Transcript){readUnittest}},
	Alone: func(call script.Call, t lang.TestRun) []string {
		// A fixture is no test. Without a star, a pattern would match the start of longer names too.
		if fixture.MatchString(t.Failure.Test) {
			return nil
		}
		return lang.Appended(call, "-k", "*"+t.Failure.Test)
	},
	Some: func(call script.Call, _, names []string) []string {
		return lang.Appended(call, strings.Fields("-k "+strings.Join(names, " -k "))...)
	},
	Untyped: true,
	Sniff:   regexp.MustCompile(`["']_?unittest["'] (not )?in |modules\.get\(["']_?unittest|TestCase\.assert\w+\s*=`),
}

var (
	unittestHead  = regexp.MustCompile(`^(?:ERROR|FAIL): (\w+) \(([\w.]+)\)`)
	fixture       = regexp.MustCompile(`\.(setUp|tearDown)(Class|Module)$`)
	unittestRan   = regexp.MustCompile(`^Ran (\d+) tests? in `)
	unittestCount = regexp.MustCompile(`(failures|errors|skipped)=(\d+)`)
)

// unittestID gives the id as Python 3.11 prints it; before that it lacked the method.
func unittestID(m []string) string { return strings.TrimSuffix(m[2], "."+m[1]) + "." + m[1] }

func readUnittest(t *lang.Transcript) {
	t.Each(unittestHead, func(_ int, m []string) {
		if !strings.Contains(m[2], "_FailedTest") {
			t.Test(unittestID(m), diag.Failed)
		}
	})
	t.Each(unittestRan, func(i int, m []string) {
		passed := lang.Number(m[1])
		for _, count := range unittestCount.FindAllStringSubmatch(t.Line(i+2), -1) {
			passed -= lang.Number(count[2])
		}
		t.Passed += max(passed, 0) // each subtest that fails is counted
	})
}
