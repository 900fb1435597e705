package locate

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
)

func same(file string) string { return file }

func TestCoverageIsSummedAndRanked(t *testing.T) {
	for name, c := range map[string]struct {
		printed string
		order   []int
	}{
		"test by test": {"@@ fail\nmy a.py:1-3 1\n@@ pass\nmy a.py:1-3 1\nmy a.py:9-9 1\n" +
			"@@ fail\nmy a.py:1-3 1\nmy a.py:4-4 1\nmy a.py:4-4 1\n" +
			"@@ fail\nmy a.py:5-5 1\n@@ pass\nmy a.py:5-5 1\n", []int{3, 4, 5, 9}},
		// Line 3 runs only while the code is loaded, so every test has it.
		"all together": {"@@ fail\nmy a.py:1-1 2\nmy a.py:2-2 2\nmy a.py:3-3 7\n" +
			"@@ all\nmy a.py:1-1 2\nmy a.py:2-2 20\nmy a.py:3-3 7\n@@ none\nmy a.py:3-3 7\n", []int{1, 2, 3, 9}},
	} {
		awk := exec.CommandContext(t.Context(), "awk", tally)
		awk.Stdin = strings.NewReader(c.printed)
		out, err := awk.Output()
		scores := ochiai(string(out), &diag.Report{Unnamed: 50}, same)
		for i := range len(c.order) - 1 {
			if err != nil || scores[Line{"my a.py", c.order[i]}] <= scores[Line{"my a.py", c.order[i+1]}] {
				t.Errorf("%s: %v %v", name, scores, err)
			}
		}
	}
}

func FuzzOchiai(f *testing.F) {
	f.Add("a.go:1-3 1 2 3 40 1 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		for at, score := range ochiai(text, &diag.Report{Unnamed: 5}, same) {
			if !(0 <= score && score <= 1.001) {
				t.Errorf("%v has %v", at, score)
			}
		}
	})
}
