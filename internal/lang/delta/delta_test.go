package delta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/delta"
)

func TestWhatADiffMeans(t *testing.T) {
	for _, c := range []struct{ file, old, now, want string }{
		{"a.go", "package a\ntype T struct {\n\tA int\n\tB int\n}\n", "package a\ntype T struct {\n\tC int\n\tD int\n}\n", "A>C B>D"},
		{"a.go", "package a\ntype T struct{ A int }\n", "package a\ntype U struct{ B int }\n", "T>U A>B"},
		{
			"a.go", "package a\ntype T struct {\n\tNDiff, NSame int\n}\n",
			"package a\ntype T struct {\n\tNumDiff, NumSame int\n}\n", "NDiff>NumDiff NSame>NumSame",
		},
		{
			"a.h", "#define CFP 1\n\n#define iscfp(o) (tag(o) == CFP)\n",
			"#define LCF 1\n\n#define islcf(o) (tag(o) == LCF)\n", "CFP>LCF iscfp>islcf",
		},
		{"A.java", "@interface Adapt { int value(); }", "@interface Adapter { int value(); }", "Adapt>Adapter"},
		{"a.go", "package a\nfunc f(a, b int) {}\n", "package a\nfunc f(b int, c string, a int) {}\n", "f[1 -1 0]"},
		{"a.go", "package a\nfunc f(a int) {}\n", "package a\nfunc f(n int, more ...int) {}\n", "a>n"},
		{"a.py", "def load(path):\n    return open(path).read()\n", "def save(db, row):\n    db.add(row)\n    db.commit()\n", "-load"},
		{"a.py", "def total(xs):\n    # a sub_total\n    return sum(xs)\n", "def totl(xs):\n    # a sub_total\n    return sum(xs)\n", ""},
		{"a.py", "def gahter(x):\n    return x\n", "def gather(x):\n    return x\n", "gahter>gather"},
		{"a.py", "def gather(x):\n    return x\n", "def gahter(x):\n    return x\n", "gather>gahter?"},
		{"a.py", "WAIT_SECONDS = 5\n", "WAIT_SECS = 5\n", "WAIT_SECONDS>WAIT_SECS"},
		{"a.py", "def is_valid(a, b):\n    return a.size > b\n", "def is_invalid(a, b):\n    return a.size <= b\n", "is_valid>is_invalid!"},
		{"a.go", "package a\nfunc waitSeconds(c C) int { return c.n }\n", "package a\nfunc waitMillis(c C) int { return c.n * 1000 }\n",
			"waitSeconds>waitMillis!"},
		{"a.py", "def f():\n    return 1\n\n\ndef g():\n    return 2\n", "def f(:\n    return 1\n\n\ndef g():\n    return 2\n", ""},
		{"a.rs", "enum E {\n    A,\n}\n", "enum E {\n    A,\n    B,\n}\n", "+B"},
		{
			"A.java", "class A { void f(int a) {} void f(int a, int b) {} }",
			"class A { void f(int a) {} void f(int b, int a) {} }", "f[1 0]",
		},
		{"a.ts", "export const f = (a: number) => a;\n", "export const f = async (a: number) => a;\n", "f[0]"},
	} {
		project := source.Open(t.TempDir())
		d := delta.Read(all.Packs, project.With(map[string][]byte{c.file: []byte(c.old)}),
			project.With(map[string][]byte{c.file: []byte(c.now)}))
		var got []string
		for _, r := range d.Renames {
			got = append(got, r.Old.Name+">"+r.New.Name+map[bool]string{true: "?"}[r.Doubtful]+map[bool]string{true: "!"}[d.Revalued(r)])
		}
		for _, s := range d.Signatures {
			got = append(got, fmt.Sprint(s.Callee(), s.From))
		}
		for _, s := range d.Added {
			got = append(got, "+"+s.Name)
		}
		for _, s := range d.Removed {
			got = append(got, "-"+s.Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}
