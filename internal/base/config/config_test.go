package config_test

import (
	"fmt"
	"testing"

	"github.com/darn/darn/internal/base/config"
)

var samples = []struct{ file, text, want string }{
	{"a.toml", "[a]\nb = [\n 'x', # y\n]\nc.d = true\n[e]\n", "[a b=x a c d=true e=]"},
	{"a.yml", "a:\n  b: [x]\n  c:\n    - d: -q -x\n", "[a b=x a c d=-q a c d=-x]"},
	{"a.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><a><!-- <b>y</b> --><b c="d"> x </b></a>`, "[a b c=d a b=x]"},
	{"a.json", "\ufeff{\"a\": {/* \"b\": 1 */ \"b\": [\"x\",], \"c\": []}}", "[a b=x a c=]"},
	{"a.ts", "export default f({ a: { b: [c.d, 'x'] } })", "[=f a b=c.d a b=x]"},
}

func TestParse(t *testing.T) {
	for _, c := range samples {
		if list, ok := config.Parse(c.file, []byte(c.text)); !ok || fmt.Sprint(list) != c.want {
			t.Errorf("%s: got %v, %v", c.file, list, ok)
		}
		if _, ok := config.Parse(c.file, []byte("{<a"+c.text)); ok {
			t.Errorf("a broken %s parses", c.file)
		}
	}
}

func TestScan(t *testing.T) {
	const text, want = "[s]\n# a = 0\na =\n  x, y\nFLAGS += -Werror=z\n", "[=s a= a=x a=y FLAGS= FLAGS=-Werror=z]"
	if got := fmt.Sprint(config.Scan([]byte(text))); got != want {
		t.Error(got)
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range samples {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range config.Scan([]byte(text)) {
			if len(s.Keys) == 0 && s.Value == "" {
				t.Error("a setting has neither key nor value")
			}
		}
	})
}
