package merge_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/merge"
	"github.com/darn/darn/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

func conflicted(base, ours, theirs string) []byte {
	return []byte("<<<<<<< ours\n" + ours + "||||||| base\n" + base + "=======\n" + theirs + ">>>>>>> theirs\n")
}

func TestTextIsMergedOnlyWhereItsSidesAreIndependent(t *testing.T) {
	for _, c := range []struct{ name, file, base, ours, theirs, want string }{
		{"entries", "CHANGELOG.md", "# Log\n", "# Log\n## Next\n- a\n\n", "# Log\n## Next\n- b\n\n", "# Log\n## Next\n- a\n- b\n\n"},
		{"entries that end alike", "CHANGES.rst", "# Log\n", "# Log\n- a\n  new\n", "# Log\n- b\n  new\n", "# Log\n- a\n  new\n- b\n  new\n"},
		{"entries that begin alike", "NEWS", "# Log\n", "# Log\n- Add\n  a\n", "# Log\n- Add\n  b\n", "# Log\n- Add\n  a\n- Add\n  b\n"},
		{"an entry and a release", "CHANGELOG.md", "# Log\n", "# Log\n## 1.2.0\n", "# Log\n- b\n", ""},
		{"keys", "a.toml", "[t]\na = 1\n", "[t]\na = 1\nb = 2\n", "[t]\na = 1\nc = 3\n", "[t]\na = 1\nb = 2\nc = 3\n"},
		{"neighbours", "a.toml", "a = 1\nb = 2\n", "a = 3\nb = 2\n", "a = 1\nb = 4\n", "a = 3\nb = 4\n"},
		{"one key twice", "a.toml", "a = 1\n", "a = 1\nb = 2\n", "a = 1\nb = 3\n", ""},
		{"a key after a new table", "a.toml", "a = 1\n", "a = 1\n[t]\nb = 2\n", "a = 1\nc = 3\n", ""},
		{"one value", "a.yaml", "a: 1\n", "a: 2\n", "a: 3\n", ""},
		{"items", "a.yml", "on:\n- a\n", "on:\n- a\n- b\n", "on:\n- a\n- c\n", "on:\n- a\n- b\n- c\n"},
		{"steps", "a.yml", "steps:\n- a\n", "steps:\n- a\n- b\n", "steps:\n- a\n- c\n", ""},
		{"sums", "go.sum", "a 1\n", "a 1\nc 1\n", "a 1\nb 1\nc 1\n", "a 1\nb 1\nc 1\n"},
		{"one package twice", "requirements.txt", "a\n", "a\nb==1\n", "a\nb==2\n", ""},
		{
			"locked packages", "Cargo.lock", "v = 1\n", "v = 1\n\n[[package]]\nname = 'a'\n", "v = 1\n\n[[package]]\nname = 'b'\n",
			"v = 1\n\n[[package]]\nname = 'a'\n\n[[package]]\nname = 'b'\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := merge.Lines(c.file, conflicted(c.base, c.ours, c.theirs), nil)
			if (err != nil) != (c.want == "") || err == nil && string(got) != c.want {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestSidesAreMergedOnlyWhereTheyAreIndependent(t *testing.T) {
	for _, c := range []struct{ name, file, base, ours, theirs, want string }{
		{
			"imports", "a.go", "package a\n\nimport (\n\t\"os\"\n)\n", "package a\n\nimport (\n\t\"os\"\n\t\"io\"\n)\n",
			"package a\n\nimport (\n\t\"os\"\n\t\"fmt\"\n)\n", "package a\n\nimport (\n\t\"os\"\n\t\"fmt\"\n\t\"io\"\n)\n",
		},
		{
			"first of a list", "a.ts", "import { b } from 'm';\n", "import { a, b } from 'm';\n",
			"import { b, c } from 'm';\n", "import { a, b, c } from 'm';\n",
		},
		{
			"tests with their attributes", "a.rs", "fn a() {}\n", "fn a() {}\n#[test]\nfn b() {}\n",
			"fn a() {}\n#[test]\nfn c() {}\n", "fn a() {}\n#[test]\nfn b() {}\n#[test]\nfn c() {}\n",
		},
		{
			"methods", "A.java", "class A {\n  int a;\n}\n", "class A {\n  int a;\n  void b() {}\n}\n",
			"class A {\n  int a;\n  void c() {}\n}\n", "class A {\n  int a;\n  void b() {}\n  void c() {}\n}\n",
		},
		{"a removal beside an addition", "a.c", "int a;\nint b;\n", "int a;\n", "int a;\nint b;\nint c;\n", "int a;\nint c;\n"},
		{"one value", "a.py", "x = 1\n", "x = 2\n", "x = 3\n", ""},
		{"one call", "a.py", "f(1, 2)\n", "f(3, 2)\n", "f(1, 4)\n", ""},
		{"one name twice", "a.py", "a = 1\n", "a = 1\ndef f(): return 1\n", "a = 1\ndef f(): return 2\n", ""},
		{"changed and removed", "a.py", "a = 1\nb = 2\n", "a = 1\n", "a = 1\nb = 3\n", ""},
		{"numbered cases", "a.c", "enum e { A };\n", "enum e { A, B };\n", "enum e { A, C };\n", ""},
		{
			"statements at one place", "a.js", "function f() {\n  a();\n}\n", "function f() {\n  a();\n  b();\n}\n",
			"function f() {\n  a();\n  c();\n}\n", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := merge.File(all.Packs.For(c.file), c.file, conflicted(c.base, c.ours, c.theirs), nil)
			if (err != nil) != (c.want == "") || err == nil && string(got) != c.want {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestWithoutTheBaseNothingIsMerged(t *testing.T) {
	if _, err := merge.File(all.Packs.For("a.py"), "a.py", []byte("<<<<<<< a\n=======\nb = 1\n>>>>>>> b\n"), nil); err == nil {
		t.Error("a removal cannot be told from an addition")
	}
}

// Each side edits, removes and adds functions. A merge has each side's work, and is refused if both touch one function.
func TestNoSidesWorkIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base, want strings.Builder
		var sides [2]strings.Builder
		clash := false
		for i := range rapid.IntRange(1, 5).Draw(t, "functions") {
			was := fmt.Sprintf("def f%d():\n    return 0\n", i)
			result, added, touched := was, "", 0
			base.WriteString(was)
			for side := range sides {
				text := rapid.SampledFrom([]string{was, was, strings.Replace(was, " 0", fmt.Sprint(" ", side+1), 1)}).Draw(t, "edit")
				if text != was {
					result, touched = text, touched+1
				}
				if rapid.Bool().Draw(t, "adds") {
					more := fmt.Sprintf("def g%d_%d():\n    pass\n", i, side)
					text, added = text+more, added+more
				}
				sides[side].WriteString(text)
			}
			want.WriteString(result + added)
			clash = clash || touched == 2
		}
		got, err := merge.File(all.Packs.For("a.py"), "a.py", conflicted(base.String(), sides[0].String(), sides[1].String()), nil)
		if (err != nil) != clash || err == nil && string(got) != want.String() {
			t.Fatalf("got %q, %v; want %q", got, err, want.String())
		}
	})
}

func FuzzMerge(f *testing.F) {
	f.Add(conflicted("a = 1\n", "a = 2\n", "a = 1\nb = 1\n"))
	f.Add([]byte("\ufeff<<<<<<< HEAD\r\nx\r\n=======\r\n>>>>>>> other"))
	f.Fuzz(func(t *testing.T, src []byte) {
		if _, ours, _ := merge.Sides(src); (len(ours) < len(src)) != (merge.Conflicts(src) != nil) {
			t.Errorf("our side is %q", ours)
		}
		_, _ = merge.File(all.Packs.For("a.py"), "a.py", src, []byte("a = 1\n"))
		for _, file := range []string{"CHANGELOG.md", "a.toml", "a.yml"} {
			if merged, err := merge.Lines(file, src, []byte("a = 1\n")); err == nil && len(merged) > 2*len(src) {
				t.Errorf("%s has more than both sides: %q", file, merged)
			}
		}
	})
}
