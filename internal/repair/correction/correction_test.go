package correction

import (
	"fmt"
	"slices"
	"testing"

	"github.com/darn/darn/internal/base/patch"
)

var files = []string{"Makefile", "api/index.ts", "cart.py", "my app/größe.py", "shop/rates.py", "tax.py", "web/index.ts"}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"Wrong file! The rate is in rates.py":           "FILE_MISMATCH [shop/rates.py] [] ||0",
		"WRONG FILE, it’s in `./shop/rates.py`.":        "FILE_MISMATCH [shop/rates.py] [] ||0",
		"Use rates.py, not cart.py":                     "FILE_MISMATCH [shop/rates.py] [cart.py] ||0",
		"Don't touch cart.py or tax.py":                 "FILE_MISMATCH [] [cart.py tax.py] ||0",
		"cart.py is fine; fix my app/größe.py":          "FILE_MISMATCH [my app/größe.py] [cart.py] ||0",
		"Actually it is in /home/me/repo/shop/rates.py": "FILE_MISMATCH [shop/rates.py] [] ||0",
		"wrong file":                               "FILE_MISMATCH [] [] ||0",
		"Wrong file, see index.ts":                 "FILE_MISMATCH [] [] ||1",
		"Wrong file! It is in ratez.py":            "FILE_MISMATCH [] [] ||1",
		"Use a lookup table, not a constant":       "APPROACH_CHANGE [] [] a lookup table|a constant|0",
		"Don't use `eval`, use json.loads instead": "APPROACH_CHANGE [] [] json.loads|eval|0",
		"Instead of a loop, try sum()":             "APPROACH_CHANGE [] [] sum()|a loop|0",
		"round up rather than down":                "APPROACH_CHANGE [] [] round up|down|0",
		"ACTUALLY the rate\r\nis per box":          "ASSUMPTION_ERROR [] [] the rate is per box||0",
		"actually, tax.py returns cents":           "ASSUMPTION_ERROR [] [] tax.py returns cents||0",
		"That's not right":                         "GENERIC_CORRECTION [] [] ||3",
		"Actually, no.":                            "GENERIC_CORRECTION [] [] ||3",
		"Try something else instead":               "GENERIC_CORRECTION [] [] ||3",
		"":                                         "GENERIC_CORRECTION [] [] ||3",
	} {
		c := Parse(text, files)
		if got := fmt.Sprintf("%s %v %v %s|%s|%d", c.Type, c.Right, c.Wrong, c.Use, c.Not, len(c.Questions)); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Wrong file! Use rates.py, not my app/größe.py")
	f.Fuzz(func(t *testing.T, text string) {
		c := Parse(text, files)
		if slices.ContainsFunc(slices.Concat(c.Right, c.Wrong),
			func(file string) bool { return !slices.Contains(files, file) }) || c.Type == Generic && c.Questions == nil {
			t.Errorf("%+v", c)
		}
	})
}

func TestACorrectionBindsPatches(t *testing.T) {
	edit := func(file, old, now string) []patch.Change {
		return []patch.Change{{File: file, Old: []byte(old), New: []byte(now)}}
	}
	list := List{
		{Right: []string{"tax.py"}, Wrong: []string{"rates.py"}, Failures: []string{"total"}},
		{Right: []string{"rates.py"}, Wrong: []string{"cart.py"}, Inferred: true, Failures: []string{"total"}},
		{Not: "eval()", Refused: []string{Mark(edit("rates.py", "x = 1\n", "x = 2\n"))}},
	}
	for i, c := range []struct {
		failure string
		changes []patch.Change
		allowed bool
	}{
		{"total", edit("rates.py", "x = 1\n", "x = 3\n"), true},
		{"total", edit("rates.py", "# moved\nx = 1\n", "# moved\nx  = 2\n"), false},
		{"total", edit("rates.py", "x = 1\n", "x = eval('3')\n"), false},
		{"total", edit("rates.py", "x = 1\n", "x = evaluate()\n"), true},
		{"total", edit("tax.py", "a\n", "b\n"), false},
		{"total", edit("cart.py", "a\n", "b\n"), false},
		{"other", edit("cart.py", "a\n", "b\n"), true},
		{"other", edit("rates.py", "a\n", "b\n"), false},
	} {
		if why := list.Object(c.failure, c.changes); (why == "") != c.allowed {
			t.Errorf("case %d: %q", i, why)
		}
	}
}
