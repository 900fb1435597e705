package tracker

import "testing"

const twoHunks = "@@ -1,3 +1,4 @@\n a\n-b\n+B\n+C\n c\n@@ -20,2 +21,2 @@ func f() {\n t\n-u\n+U\n\\ No newline at end of file\n"

func TestLinesArePlacedInADiff(t *testing.T) {
	for lines, want := range map[[2]int]int{
		{1, 1}: 1, {2, 3}: 0, {1, 4}: 3, {21, 21}: 20, {21, 22}: 0, {5, 5}: -1, {4, 21}: -1, {20, 21}: -1, {23, 23}: -1,
	} {
		if old, shown := (fileDiff{hunks: twoHunks}).place(lines[0], lines[1]); shown != (want >= 0) || shown && old != want {
			t.Errorf("%v: %d, %v", lines, old, shown)
		}
	}
}

func FuzzPlace(f *testing.F) {
	f.Add(twoHunks, 2)
	f.Fuzz(func(t *testing.T, hunks string, line int) {
		_, both := fileDiff{hunks: hunks}.place(line/2, line)
		if _, last := (fileDiff{hunks: hunks}).place(line, line); line > 0 && both && !last {
			t.Error("a range is shown, and its last line is not")
		}
	})
}
