package patch

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

// Few and alike lines make edits ambiguous.
var text = rapid.Custom(func(t *rapid.T) []byte {
	return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "a\r\n", "b\n", "\n", "\xe9\n", "a"}), 1, 12).
		Draw(t, "lines"), ""))
})

func TestEachFormOfAChangeTellsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Change{File: "my file", Old: text.Draw(t, "old"), New: text.Draw(t, "new")}
		read := func(file string) []byte { return map[string][]byte{c.File: c.Old}[file] }
		if back, err := c.Edits().Invert(read).Apply(c.File, c.New); err != nil || !bytes.Equal(back, c.Old) {
			t.Fatalf("inverted, it gives %q, %v", back, err)
		}
		got := string(c.Old)
		for _, r := range c.Replacements() {
			if strings.Count(got, r.Search) != 1 {
				t.Fatalf("%q does not stand once in %q", r.Search, got)
			}
			got = strings.Replace(got, r.Search, r.Replace, 1)
		}
		if got != string(c.New) {
			t.Fatalf("its replacements give %q", got)
		}
		if files, err := Parse([]byte(Diff([]Change{c})), ".", read); !bytes.Equal(c.Old, c.New) &&
			(err != nil || !bytes.Equal(files[c.File], c.New)) {
			t.Fatalf("its diff gives %q, %v", files, err)
		}
	})
}

func TestEditsThatOverlapAreRefused(t *testing.T) {
	if _, err := (Patch{{File: "f", End: 2, Text: "x"}, {File: "f", Start: 1, End: 3, Text: "y"}}).Apply("f", []byte("abc")); err == nil {
		t.Error("they applied")
	}
}

const hunk = "@@ -1,2 +1,2 @@\n one\n-two\n+2\n"

func project(file string) []byte {
	return map[string][]byte{
		"src/a.txt": []byte("one\ntwo\n"), "grown.txt": []byte("zero\none\ntwo\n"),
		"twice.txt": []byte("zero\none\ntwo\none\ntwo\n"),
	}[file]
}

func TestDiffsAsPeopleMakeAndSaveThem(t *testing.T) {
	git := "diff --git a/src/a.txt b/src/a.txt\n--- a/src/a.txt\n+++ b/src/a.txt\n" + hunk
	for name, diff := range map[string]string{
		"git":              git,
		"in a mail":        "Subject: a fix\n\n" + git + "-- \n2.39\n",
		"crlf and bom":     "\uFEFF" + strings.ReplaceAll(git, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(git),
		"from a backup":    "--- a.txt.orig\t2026-01-01 00:00:00\n+++ a.txt\t2026-01-01 00:00:01\n" + hunk,
		"of two trees":     "--- old/src/a.txt\n+++ new/src/a.txt\n" + hunk,
	} {
		if files, err := Parse([]byte(diff), "src", project); err != nil || string(files["src/a.txt"]) != "one\n2\n" {
			t.Errorf("%s: %q, %v", name, files, err)
		}
	}
}

func TestAHunkMovesOnlyToTheOnePlaceWhereItMatches(t *testing.T) {
	if files, err := Parse([]byte("--- grown.txt\n+++ grown.txt\n"+hunk), ".", project); err != nil ||
		string(files["grown.txt"]) != "zero\none\n2\n" {
		t.Errorf("%q, %v", files, err)
	}
	for _, diff := range []string{"--- twice.txt\n+++ twice.txt\n" + hunk, "--- none.txt\n+++ none.txt\n" + hunk, "no diff"} {
		if files, err := Parse([]byte(diff), ".", project); err == nil {
			t.Errorf("%q gives %q", diff, files)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("--- grown.txt\n+++ grown.txt\n" + hunk)
	f.Add("diff --git a/grown.txt b/b\nrename from grown.txt\nrename to b\n")
	f.Fuzz(func(t *testing.T, diff string) {
		if files, err := Parse([]byte(diff), ".", project); (err == nil) == (len(files) == 0) {
			t.Errorf("%q, %v", files, err)
		}
	})
}
