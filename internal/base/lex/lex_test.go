package lex

import (
	"strings"
	"testing"
)

var (
	script = Rules{LineComment: "//", Quotes: []string{`"`, `'`}, LongQuotes: []string{"`"}, Templates: true}
	rust   = Rules{LineComment: "//", Quotes: []string{`'`}, LongQuotes: []string{`"`}, Lifetimes: true}
	c      = Rules{LineComment: "//", Quotes: []string{`"`, `'`}, Directives: true}
	python = Rules{LineComment: "#", Quotes: []string{`"`, `'`}, LongQuotes: []string{`"""`}}
)

func TestTokens(t *testing.T) {
	for _, test := range []struct {
		rules     Rules
		src, want string
	}{
		{script, "a = /[/(]/.test(b) / 2 // (", "a|=|/[/(]/|.|test|(|b|)|/|2"},
		{script, "`a${f({})}` + 'b\nc", "`a${f({})}`|+|'b|c"},
		{rust, `f::<'a>('(', r#"")"#)`, `f|::|<|'a|>|(|'('|,|r#"")"#|)`},
		{c, "\uFEFF#define A \\\r\n (\r\nint /* ) */ größe", "#define A \\\r\n (|int|größe"},
		{python, "x = \"\"\"(\n\"\"\" // 0i # )", "x|=|\"\"\"(\n\"\"\"|/|/|0i"},
	} {
		var got []string
		for _, token := range test.rules.Code(test.src) {
			got = append(got, token.Text)
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("%q gives %q", test.src, got)
		}
	}
}

func FuzzAll(f *testing.F) {
	f.Add("#a\\\n'b `${`c` r#\"d /e\\")
	f.Fuzz(func(t *testing.T, src string) {
		for _, rules := range []Rules{script, rust, c, python} {
			done := 0
			for _, token := range rules.All(src) {
				if token.Text == "" || src[token.Start:token.End()] != token.Text ||
					strings.Trim(src[done:token.Start], " \t\r\n\f\v\\\uFEFF") != "" {
					t.Fatalf("%+v after offset %d", token, done)
				}
				done = token.End()
			}
		}
	})
}
