package tree

import "testing"

// docs/fix.md lists these. When a newer grammar accepts one, take it out of both.
func TestTheGrammarsRejectSomeNewSyntax(t *testing.T) {
	for grammar, sources := range map[Grammar][]string{
		Python:     {"def f[T = int](x: T): pass\n", "x = t'a {b}'\n", "try: pass\nexcept A, B, C: pass\n"},
		Go:         {"package a\ntype A[T any] = []T\n", "package a\nvar x = new(1 + 2)\n"},
		TypeScript: {"export type * from 'a';", "import defer * as a from 'a';", "interface A<in out T> {}"},
		JavaScript: {"using a = f();", "export { a } from 'a' with { type: 'json' };"},
		Rust:       {"fn f() { let a = &raw const b; }", `unsafe extern "C" { safe fn f(); }`, "fn f() { let a = async || 1; }"},
		Java:       {"import module java.base;\nclass A {}", "class A extends B { A(int x) { check(x); super(x); } }"},
		C: {
			"enum e : unsigned char { A };", "char a[] = {\n#embed \"a\"\n};",
			"int f(void) { auto a = 1; return a; }", "unsigned _BitInt(7) a;",
		},
		CPP: {"export module a;\nimport std;\nexport int f();", "struct A { void f(this A& self); };", "void f() { if consteval {} }"},
	} {
		for _, src := range sources {
			if Parses(grammar, []byte(src)) {
				t.Errorf("the grammar of %s now accepts %q", grammar, src)
			}
		}
	}
}
