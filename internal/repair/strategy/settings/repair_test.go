package settings

import (
	"testing"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/evidence"
)

var slipped = []struct {
	format          config.Format
	src, base, want string // want is "" if there is no repair, and begins with "?" for a guess
}{
	{config.JSON, "{\n  \"a\": 1\n  \"b\": 2\n}\n", "", "{\n  \"a\": 1,\n  \"b\": 2\n}\n"},
	{config.JSON, "\xef\xbb\xbf{\r\n  \"a\": [1, 2,],\r\n}\r\n", "", "\xef\xbb\xbf{\r\n  \"a\": [1, 2]\r\n}\r\n"},
	{config.JSON, "{\n  \"a\": \"b,\n  \"c\": 1\n}\n", "", "{\n  \"a\": \"b\",\n  \"c\": 1\n}\n"},
	{config.JSON, "{\n  'a': 'b',\n  c: true\n}\n", "", "{\n  \"a\": \"b\",\n  \"c\": true\n}\n"},
	{config.JSON, "{\n  \"a\": {\n    \"b\": 1\n  \"c\": 2\n}\n", "", "{\n  \"a\": {\n    \"b\": 1\n  },\n  \"c\": 2\n}\n"},
	{config.JSON, "{\n  \"a\": ,\n  \"b\": 1\n}\n", "", ""},
	{config.JSONC, "{\n  // why\n  \"a\": 1\n  \"b\": 2,\n}\n", "", "{\n  // why\n  \"a\": 1,\n  \"b\": 2,\n}\n"},
	{config.TOML, "a = [\n  \"b\"\n  \"c\",\n]\n", "", "a = [\n  \"b\",\n  \"c\",\n]\n"},
	{config.TOML, "[project\nversion = 1.2.3\n", "", "[project]\nversion = \"1.2.3\"\n"},
	{config.TOML, "a = [\n  \"b\",\n\n[t]\nc: 1\n", "", "a = [\n  \"b\",\n]\n\n[t]\nc = 1\n"},
	{config.TOML, "a = 1\na = 2\n", "", ""},
	{config.YAML, "a:\n\tb: 1\n\tc: 2\n", "", "a:\n  b: 1\n  c: 2\n"},
	{config.YAML, "a: 1\nb:2\nc: 3\n", "", "a: 1\nb: 2\nc: 3\n"},
	{config.YAML, "a: Note: this\n", "", "a: \"Note: this\"\n"},
	{config.YAML, "a:\n  b: 1\n c: 2\n", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\n  c: 2\n"},
	{config.YAML, "a:\n  b: 1\n c: 2\n", "", "?"},
}

func TestASlipIsRepairedOnlyAsSurelyAsItCanBeRead(t *testing.T) {
	for _, c := range slipped {
		got := ""
		if readings := repair(t.Context(), c.format, []byte(c.src)); readings != nil {
			best, e := choose(c.format, readings, []byte(c.base))
			if got = string(best.text); e.Grade() == evidence.Guess {
				got = "?"
			}
		}
		if got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.format, c.src, got, c.want)
		}
	}
}

func FuzzRepair(f *testing.F) {
	for _, c := range slipped {
		f.Add(c.src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for _, format := range []config.Format{config.JSON, config.JSONC, config.TOML, config.YAML} {
			if _, fault := format.Decode([]byte(src)); fault == nil || len(src) > 400 {
				continue
			}
			for _, r := range repair(t.Context(), format, []byte(src)) {
				if _, fault := format.Decode(r.text); fault != nil {
					t.Errorf("%q does not parse", r.text)
				}
			}
		}
	})
}
