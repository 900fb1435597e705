package regexp

import (
	"regexp"
	"slices"
	"testing"
)

func TestNeeds(t *testing.T) {
	for pattern, want := range map[string][]string{
		`^(\S+):(\d+): error: (.*)`: {": error: "},
		`^(PASS|FAILED) \w`:         {"PASS ", "FAILED "},
		`(warning)?\d+`:             nil,
		`(?i)error`:                 nil,
		`ab|\d`:                     nil,
	} {
		if got := needsOf(pattern); !slices.Equal(got, want) {
			t.Errorf("%s needs %q", pattern, got)
		}
	}
}

func TestAnIndexRulesOutAPattern(t *testing.T) {
	index := IndexOf([]string{"INFO request done", "a.go:1: error: x"})
	if index.MayMatch(MustCompile(`^panic: (.*)`)) || !index.MayMatch(MustCompile(`\d: error: `)) {
		t.Error("the index is wrong")
	}
}

func FuzzSameAsTheStandard(f *testing.F) {
	f.Add(`^(\S+):(\d+): (?:error|warning)s?: (.*)`, "a.go:1: error: x")
	f.Add(`(?i)x(ab)+|✔ ok`, "✔ ok")
	f.Add("a\uFFFDb", "a\xffb")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		own, err := Compile(pattern)
		if err != nil {
			return
		}
		want := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if got := own.FindStringSubmatch(text); !slices.Equal(got, want) || own.MatchString(text) != (want != nil) ||
			want != nil && !IndexOf([]string{text}).MayMatch(own) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
