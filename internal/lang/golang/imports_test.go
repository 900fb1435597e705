package golang

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

func TestAnImportGoesWhereGoimportsPutsIt(t *testing.T) {
	const above, below = "// Package a.\npackage a\n", "\nfunc  f( ) {}\n"
	site := lang.Site{Project: source.Open(t.TempDir()).With(map[string][]byte{"go.mod": []byte("module m\n")})}
	for _, c := range []struct{ old, spec, want string }{
		{"\nimport \"os\"\n", `"m/b"`, "\nimport (\n\t\"os\"\n\n\t\"m/b\"\n)\n"},
		{"", `"os"`, "\nimport \"os\"\n"},
		{"\nimport \"os\"\n", `"fmt"`, "\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n"},
		{"\nimport (\n\t\"os\" // why\n)\n", `b "x.org/c"`, "\nimport (\n\t\"os\" // why\n\n\tb \"x.org/c\"\n)\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := func(imports string) string { return strings.ReplaceAll(above+imports+below, "\n", newline) }
			f := Pack().Parse("a.go", []byte(text(c.old)))
			got, err := patch.Patch{addSpec(&lang.ErrorSite{Site: site, File: f}, c.spec)}.Apply(f.Path, f.Src)
			if err != nil || string(got) != text(c.want) {
				t.Errorf("%s: got %q, %v", c.spec, got, err)
			}
		}
	}
}
