package script

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

func TestACommandIsFollowedToItsTools(t *testing.T) {
	project := source.Open(testkit.Project(t, map[string]string{
		"Makefile": "\ufeffGO ?= go\r\nall: lint\r\nlint: web\r\n\t@$(GO) vet \\\r\n\t  ./...\r\nweb:\r\n\tcd " +
			"web && npm run check\r\nclean:\r\n\trm -rf out\r\n",
		"web/package.json": `{"scripts": {"precheck": "./fmt.sh", "check": "run-s lint:*", "lint:js": "eslint .", "other": "tsc"}}`,
		"web/fmt.sh":       "ls *.js | xargs prettier --check\n",
	}))
	var got []string
	for _, call := range Calls(project, ".", "make") {
		got = append(got, call.Dir+": "+call.Feed+strings.Join(call.Words, " "))
	}
	for want, reached := range map[string]bool{".: go vet ./...": true, "web: eslint .": true,
		"web: ls *.js | xargs prettier --check": true, "web: tsc": false, ".: rm -rf out": false} {
		if slices.Contains(got, want) != reached {
			t.Errorf("%q: the calls are %q", want, got)
		}
	}
}

func FuzzMakefile(f *testing.F) {
	f.Add("A = $(A) $(A)\nall: all\n\t$(A) $$x $(shell ls)\n")
	f.Fuzz(func(t *testing.T, text string) {
		if found := parseMakefile(".", text).reached(nil); len(found) == 0 || len(found) > maxScripts {
			t.Errorf("it reaches %d rules", len(found))
		}
	})
}
