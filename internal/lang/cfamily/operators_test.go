package cfamily

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

func TestARewrittenExpressionKeepsItsGrouping(t *testing.T) {
	const xor, lvalue, argument = "invalid operands to binary ^", "lvalue required as left operand", "incompatible type for argument 1"
	for _, c := range []struct {
		repair        lang.Repair
		message       string
		before, after string // "@" marks the error, and an empty after stands for no proposal
	}{
		{notAnInteger, xor, "y = x / r@^2;", "y = x / (r*r);"},
		{notAnInteger, xor, "y = x / -r@^2;", "y = x / -(r*r);"},
		{notAnInteger, xor, "y = x * r@^3 / 4;", "y = x * r*r*r / 4;"},
		{notAnInteger, xor, "y = -r@^2;", "y = -r*r;"},
		{notAnInteger, xor, "y = (a + b)@^2;", "y = (a + b)*(a + b);"},
		{notAnInteger, xor, "y = x / r@^2.5 + 1;", "y = x / pow(r, 2.5) + 1;"},
		{notAnInteger, xor, "y = next()@^2;", "y = pow(next(), 2);"},
		{notAnInteger, "invalid operands to binary % (have 'float')", "y = 1 + a * b @% 2;", "y = 1 + fmod(a * b, 2);"},
		{assignedValue, lvalue, "if (n % 2 @= 0) return;", "if (n % 2 == 0) return;"},
		{assignedValue, lvalue, "if (ok && n & 1 @= 0) return;", "if (ok && (n & 1) == 0) return;"},
		{assignedValue, lvalue, "if (f(a | b) @= c | d) return;", "if (f(a | b) == (c | d)) return;"},
		{indirection, argument, "f(@a.b);", "f(&a.b);"},
		{indirection, argument, "f(@a + b);", ""},
		{indirection, argument, "f(a @* -b);", ""},
	} {
		t.Run(c.before, func(t *testing.T) {
			const head, tail = "void g(void) { ", " }"
			src := []byte(head + strings.Replace(c.before, "@", "", 1) + tail)
			at := diag.Place{File: "a.c", Line: 1, Column: len(head) + strings.Index(c.before, "@") + 1}
			site := &lang.ErrorSite{File: Pack().Parse("a.c", src), Error: diag.Diagnostic{Place: at, Message: c.message}}
			got := ""
			if proposals := c.repair(t.Context(), site); len(proposals) > 0 {
				text, err := proposals[0].Patch.Apply("a.c", src)
				if err != nil {
					t.Fatal(err)
				}
				got = string(text[len(head) : len(text)-len(tail)])
			}
			if got != c.after {
				t.Errorf("got %q, want %q", got, c.after)
			}
		})
	}
}
