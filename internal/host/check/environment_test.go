package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// The texts are what the tools printed in a copy or a bind view.
func TestADependencyThatAViewCannotDownloadIsNamed(t *testing.T) {
	const cargoWarns = "warning: failed to write cache, path: /home/u/.cargo/registry/index/index/.cache/it/oa/itoa, error: Permission denied (os error 13)\n"
	project := source.Open(testkit.Project(t, map[string]string{"main.go": "package main\nimport \"github.com/spf13/pflag\"\n"}))
	for _, c := range []struct{ output, cure string }{
		{
			"main.go:2:8: open /home/u/go/pkg/mod/cache/download/github.com/spf13/pflag/@v/v1.0.5.lock: permission denied\n",
			"go mod download",
		},
		{
			cargoWarns + "error: failed to create directory `/home/u/.cargo/registry/cache/index`\n\nCaused by:\n  Permission denied (os error 13)\n",
			"cargo fetch",
		},
		{"[ERROR] Could not create local repository at /home/u/.m2/repository -> [Help 1]\n", "mvn dependency:go-offline"},
		{cargoWarns + "error: could not compile `shop`\n", ""},
		{"main.go:2:8: open data/prices.csv: permission denied\n", ""},
	} {
		out, cure := &capture{}, ""
		fmt.Fprint(out, c.output)
		report := Command{Line: "make", Dir: ".", Packs: all.Packs}.Read(project, out.lines(),
			func(string) [][]byte { return nil }, sandbox.Outcome{Exit: 1})
		if report.Environment != nil {
			cure = report.Environment.Cure
		}
		if !strings.Contains(cure, c.cure) || (cure == "") != (c.cure == "") {
			t.Errorf("%s: the cure is %q, want %q", c.output, cure, c.cure)
		}
	}
}
