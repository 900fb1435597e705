package upgrade

import (
	"slices"
	"strings"
	"testing"
)

func TestADependencysNotesNameTheSuccessor(t *testing.T) {
	for text, want := range map[string]string{
		"// Deprecated: Use Decode instead.\nfunc Parse(s string) T {\n\tx := 1\n}\n":                          "Decode",
		"- `lib::Parse::Table` was moved to `other::Table`.\n":                                                 "",
		"#[deprecated(since = \"0.9.0\", note = \"Renamed to `decode`\")]\npub fn Parse() -> T {\n":            "decode",
		"/** @deprecated Use {@link decode} instead. */\nexport declare function Parse(s: string): T;\n":       "decode",
		"The 'Parse' parameter has been renamed to 'codec.decode'.":                                            "codec.decode",
		"\"'lib.Parse' is deprecated and will be removed in Lib 3.1.\"\n\" Import 'other.Parse' instead.\",\n": "other.Parse",
		"Parse a value, and use strip on it.\n":                                                                "",
		"- Rename `Parse` to `decode`.\n":                                                                      "decode",
		"exports.Parse = decode;\n":                                                                            "decode",
		"// Parse reads a value. Use it with care.\nfunc Parse(s string) T {\n\tfor range s {\n\t}\n}\n":       "",
		"// Deprecated: Use Encode instead.\nfunc Write() {}\n\n// Parse reads.\nfunc Parse() {\n\tx++\n}\n":   "",
	} {
		anywhere := func(name string) []string { return slices.Concat(notes(name), mentions(name)) }
		if got := strings.Join(successors("Parse", text, anywhere), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSuccessors(f *testing.F) {
	f.Add("`Parse` was removed. Use `lib.Decode` instead.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, next := range append(successors("Parse", text, advice), successors("Parse", text, notes)...) {
			if next == "Parse" || strings.ContainsAny(next, " \n`(") {
				t.Errorf("%q is no successor", next)
			}
		}
	})
}
