package app

import (
	"testing"

	"github.com/darn/darn/internal/testkit"
)

func TestAThresholdMakesWeakTestsARefusal(t *testing.T) {
	const command = "python3 test_a.py"
	testkit.NeedFor(t, command)
	root := testkit.Project(t, map[string]string{
		"a.py":      "def f(n):\n    return n\n",
		"test_a.py": "from a import f\n\nassert f(0) == 0\n",
	})
	diff := []byte("--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n def f(n):\n-    return n\n+    return n * 2\n")
	// Of "n / 2", "n * 3" and None, the test catches the last.
	for threshold, want := range map[int]string{33: "PASS", 34: "FAIL"} {
		v, err := VerifyPatch(t.Context(), diff, Options{Command: command, Dir: root, Home: t.TempDir(), MinStrength: threshold})
		if err != nil || v.Verdict != want || v.Strength.Score != 33 || len(v.Notes) != 2 {
			t.Fatalf("at %d: %v, %+v", threshold, err, v)
		}
		if s := v.Strength.Survivors[0]; s != (Survivor{"a.py", 2, "return n * 2", "return n / 2"}) {
			t.Errorf("the first survivor is %+v", s)
		}
		for _, r := range v.Reasons {
			if r.Code != "weak_tests" || r.File != "a.py" || r.Line != 2 || r.Cure == "" {
				t.Errorf("the reason is %+v", r)
			}
		}
	}
}
