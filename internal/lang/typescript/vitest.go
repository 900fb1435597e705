package typescript

import (
	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var vitest = &lang.TestRunner{
	Programs:  []string{"vitest"},
	Call:      called(`vitest(\.mjs)?`),
	Silent:    regexp.MustCompile(` (list|--passWithNoTests|--reporter)\b`),
	Output:    lang.Output{Readers: []func(*lang.Transcript){readVitest}},
	Alone:     byName,
	Some:      inFiles,
	Untyped:   true,
	Rigging:   []string{"--testTimeout=3600000"},
	Snapshots: []lang.Fixer{{Call: "vitest", Last: "--update"}},
	Settings:  regexp.MustCompile(`^vite(st)?\.(config|workspace)\.`),
	Sniff:     regexp.MustCompile(`\bVITEST\w*|typeof vi\b`),
}

// vitestInSource guards the tests in a file of source.
const vitestInSource = "import.meta.vitest"

var (
	vitestFail    = regexp.MustCompile(`^ FAIL  (?:\|?[\w-]+\|? +)?(\S+ > .*|\S+ \[ .* \])$`)
	vitestSummary = regexp.MustCompile(`^\s*Tests +(\d+ (?:passed|failed|skipped|todo).*)`)
)

func readVitest(t *lang.Transcript) {
	t.Each(vitestFail, func(i int, m []string) { record(t, i, m[1], diag.Failed) })
	t.Each(vitestSummary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") })
}
