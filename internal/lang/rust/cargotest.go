package rust

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var cargoTest = &lang.TestRunner{
	Call:   lang.Called(`cargo (\+\S+ )?test`),
	Silent: regexp.MustCompile(` --(no-run|list)( |$)`),
	Output: lang.Output{Readers: []func(*lang.Transcript){readTests}},
	Alone:  alone,
	Some:   func(call script.Call, _, names []string) []string { return filtered(call, names...) },
	GoOn: func(call []string) []string {
		if slices.Contains(call, "--") || slices.Contains(call, "--no-fail-fast") {
			return nil
		}
		return []string{"--no-fail-fast"}
	},
	Snapshots: []lang.Fixer{{Call: "cargo test", Env: "INSTA_UPDATE=always UPDATE_EXPECT=1"}},
}

// filtered returns the words of a call for the tests whose names hold one of some texts.
func filtered(call script.Call, texts ...string) []string {
	if !slices.Contains(call.Args, "--") {
		texts = append([]string{"--"}, texts...)
	}
	return lang.Appended(call, texts...)
}

var choosesTargets = regexp.MustCompile(`^--(lib|doc|all-targets|(bin|example|test)s?|bench(es)?)(=|$)`).MatchString

// alone builds only the test's own target. It leaves the packages as they are, since they decide the features of dependencies.
func alone(call script.Call, t lang.TestRun) []string {
	// The id of a documentation test is "file - item", and rustdoc cuts a filter at its blanks.
	id := strings.Fields(strings.TrimSuffix(t.Failure.Test, " -"))
	words := filtered(call, id[max(len(id)-1, 0):]...)
	if at := slices.Index(call.Args, "test"); at > 0 && t.Failure.Target != "" && !slices.ContainsFunc(call.Args, choosesTargets) {
		return slices.Insert(words, at+1, shell.Join(strings.Fields(t.Failure.Target)...))
	}
	return words
}

var (
	testLine = regexp.MustCompile(`^test (.+?)(?: \(line \d+\))?(?: - should panic)? \.\.\. (ok|FAILED|ignored)|` +
		`^(\S+|\S+ -.*?)(?: \(line \d+\))? --- (FAILED)$`)
	testSummary = regexp.MustCompile(`^test result: (.*)`)
	outcomes    = map[string]diag.Outcome{"ok": diag.Passed, "FAILED": diag.Failed, "ignored": diag.Skipped}
)

func readTests(t *lang.Transcript) {
	t.Each(testLine, func(_ int, m []string) { t.Test(m[1]+m[3], outcomes[m[2]+m[4]]) })
	t.Each(testSummary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") })
}
