package names

import (
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
)

func TestTwoNamesThatAreRunTogetherAreParted(t *testing.T) {
	for text, want := range map[string]string{
		"names = []\n«namesappend»(1)\n":              "names.append",
		"def f(a, i):\n    return a[«ii» + 1]\n":      "i:i",
		"def f(lo, span):\n    return g(«lospan»)\n":  "lo,span",
		"def f(user, name):\n    return «username»\n": "",
		"def f(max_, size):\n    return «max_size»\n": "",
		"def f(user):\n    return «usercount»\n":      "",
	} {
		p, got := problem(t, diag.Undefined, files{"a.py": text}), ""
		for _, proposal := range part(t.Context(), p.ErrorSite(p.First())) {
			if proposal.Grade() > evidence.Guess {
				got += proposal.Patch[0].Text
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestASlipInAKeywordIsNoNameOfItsOwn(t *testing.T) {
	check(t, []row{{diag.Undefined, files{"a.py": "def f(x):\n    «reurn» (x)\n"}, "reurn>return typo"}})
}

func TestAnAssignmentDeclaresInGoOnlyWhereThatChangesNothingElse(t *testing.T) {
	for body, want := range map[string]evidence.Grade{
		"«total» = 1\n\tprintln(total)":                           evidence.Likely,
		"«total» = total + 1":                                     evidence.Guess,
		"if ok {\n\t\t«total» = 1\n\t}\n\tprintln(total)":         evidence.Guess,
		"if ok {\n\t\t«total», ok = g()\n\t\tprintln(total)\n\t}": evidence.Guess,
		"«total» = 1\n}\n\nfunc g() {\n\tprintln(total)":          evidence.Guess,
	} {
		p := problem(t, diag.Undefined, files{"a.go": "package a\n\nfunc f(ok bool) {\n\t" + body + "\n}\n"})
		s := p.ErrorSite(p.First())
		if got := s.Pack.Names.Declare(t.Context(), s); len(got) != 1 || got[0].Grade() != want {
			t.Errorf("%q: got %+v, want a %s", body, got, want)
		}
	}
}
