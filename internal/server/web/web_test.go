package web

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// The page rewords advice by patterns, so a sentence that changes in the source would reach its readers as it is.
func TestEachRewordingHasItsSentence(t *testing.T) {
	var source strings.Builder
	internal := os.DirFS("../..")
	err := fs.WalkDir(internal, "app", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(internal, path)
		source.Write(text)
		return err
	})
	words, _ := files.ReadFile("page/words.js")
	rows := regexp.MustCompile(`(?m)^  \[/(.+)/, `).FindAllSubmatch(words, -1)
	if err != nil || len(rows) == 0 {
		t.Fatal(len(rows), err)
	}
	// A value that is joined into a text stands as one word.
	sentences := regexp.MustCompile(`" ?\+\s*[^"]*"`).ReplaceAllString(source.String(), "VALUE")
	for _, row := range rows {
		if !regexp.MustCompile(string(row[1])).MatchString(sentences) {
			t.Errorf("darn no longer says %s", row[1])
		}
	}
}
