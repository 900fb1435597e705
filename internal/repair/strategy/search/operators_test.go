package search

import (
	"slices"
	"testing"

	"github.com/darn/darn/internal/lang/all"
)

func TestALoopIsNeverMadeToCountAwayFromItsBound(t *testing.T) {
	for _, c := range []struct{ file, src, offered, withheld string }{
		{"a.c", "void f(int n) { for (int i = 0; i < n; i++) g(i); }", "<=", ">"},
		{"a.go", "package a\nfunc f(n int) { for i := n; i > 0; i-- { g(i) } }", ">=", "<"},
		{"a.js", "function f(n) { for (let i = 0; i < n; i += 2) g(i); }", "<=", ">="},
		{"A.java", "class A { void f(int n) { for (int i = n; i < 0; i--) g(i); } }", ">", "<="},
	} {
		f := all.Packs.For(c.file).Parse(c.file, []byte(c.src))
		m := &mutator{File: f, Search: f.Pack.Search, kinds: f.Pack.Kinds}
		condition := f.Root.First(m.kinds.Binary...)
		if got := []bool{m.againstStep(condition, c.offered), m.againstStep(condition, c.withheld)}; !slices.Equal(got, []bool{false, true}) {
			t.Errorf("%s: %s and %s are against the step: %v", c.file, c.offered, c.withheld, got)
		}
	}
}
