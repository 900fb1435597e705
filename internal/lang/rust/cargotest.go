package rust

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

var cargoTest = &lang.TestRunner{
	Call:   lang.Called(`cargo (\+\S+ )?test`),
	Silent: regexp.MustCompile(` --(no-run|list)( |$)`),
	Output: lang.Output{Readers: []func(*lang.Transcript){readTests}},
	Alone: func(call []string, test string) []string {
		switch {
		case strings.Contains(test, " "):
			return nil
		case slices.Contains(call, "--"):
			return []string{test}
		}
		return []string{"--", test}
	},
	Some: func(call script.Call, _, names []string) []string {
		if slices.Contains(call.Args, "--") {
			return lang.Appended(call, names...)
		}
		return lang.Appended(call, append([]string{"--"}, names...)...)
	},
	GoOn: func(call []string) []string {
		if slices.Contains(call, "--") || slices.Contains(call, "--no-fail-fast") {
			return nil
		}
		return []string{"--no-fail-fast"}
	},
	Snapshots: []lang.Fixer{{Call: "cargo test", Env: "INSTA_UPDATE=always UPDATE_EXPECT=1"}},
}

var (
	testLine    = regexp.MustCompile(`^test (.+?)(?: \(line \d+\))?(?: - should panic)? \.\.\. (ok|FAILED|ignored)|^(\S+) --- (FAILED)$`)
	testSummary = regexp.MustCompile(`^test result: (.*)`)
	outcomes    = map[string]diag.Outcome{"ok": diag.Passed, "FAILED": diag.Failed, "ignored": diag.Skipped}
)

func readTests(t *lang.Transcript) {
	t.Each(testLine, func(_ int, m []string) { t.Test(m[1]+m[3], outcomes[m[2]+m[4]]) })
	t.Each(testSummary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") })
}
