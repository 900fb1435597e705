package memory_test

import (
	"fmt"
	"testing"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/memory"
)

func TestAPatternKeepsTheKindAndLeavesTheRest(t *testing.T) {
	for _, c := range []struct{ file, old, now, other, want string }{
		{
			"a.py", "import net\nnet.fetch('/a')\n", "import net\nnet.Client().get('/a', timeout=30)\n",
			"import net\nlen(net.fetch(base + p))\n", "import net\nlen(net.Client().get(base + p, timeout=30))\n",
		},
		{"a.py", "import net\nnet.fetch('/a')\n", "import net\nnet.get('/a')\n", "import net\nother.fetch('/a')\n", ""},
		{
			"a.py", "import os\n\n\ndef f(s):\n    return s.decode()\n",
			"import os\nimport codecs\n\n\ndef f(s):\n    return codecs.decode(s)\n",
			"import os\nraw = 1\nraw.decode()\n", "import os\nimport codecs\nraw = 1\ncodecs.decode(raw)\n",
		},
		{"a.js", "const n = 1;\nBuffer(n);\n", "const n = 1;\nBuffer.alloc(n * 2);\n", "Buffer(a + b);\n", "Buffer.alloc((a + b) * 2);\n"},
		{
			"a.go", "package a\nfunc f(p string) { ioutil.ReadFile(p) }\n",
			"package a\nfunc f(p string) { os.ReadFile(p) }\n", "package b\nvar x, _ = ioutil.ReadFile(\"a\")\n",
			"package b\nvar x, _ = os.ReadFile(\"a\")\n",
		},
	} {
		pattern := memory.Generalise(all.Packs, []patch.Change{{File: c.file, Old: []byte(c.old), New: []byte(c.now)}})
		f := all.Packs.For(c.file).Parse(c.file, []byte(c.other))
		var edits patch.Patch
		for n := range f.Root.All() {
			edits = edits.With(pattern.Apply(f, n)...)
		}
		if got, _ := edits.Apply(c.file, f.Src); edits != nil && string(got) != c.want || edits == nil && c.want != "" {
			t.Errorf("%q gives %q", c.now, got)
		}
	}
}

// BenchmarkRecall finds the nearest of 100,000 fixes, which have a few kinds of message between them.
func BenchmarkRecall(b *testing.B) {
	s, err := store.Open(b.Context(), b.TempDir(), "")
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	fixes := make([]record.Fix, 100_000)
	for i := range fixes {
		fixes[i] = record.Fix{
			ID: fmt.Sprint(i), Failure: fmt.Sprintf("python: TypeError: kind%d object has no attribute name%d", i%20, i%5000),
			Code: fmt.Sprintf("return value%d.name%d(item)", i, i%5000), Pattern: fmt.Sprint(i % 50),
		}
	}
	if err := s.Remember(b.Context(), fixes, memory.Keys); err != nil {
		b.Fatal(err)
	}
	want := fixes[777]
	for b.Loop() {
		filed, err := s.Filed(b.Context(), memory.Keys(want.Failure, want.Code))
		nearest := memory.Nearest(filed, want.Failure, want.Code, 20)
		if err != nil || nearest[0].ID != want.ID {
			b.Fatal(nearest, err)
		}
		if _, _, err := s.Standing(b.Context(), nearest[0].Pattern); err != nil {
			b.Fatal(err)
		}
	}
}
