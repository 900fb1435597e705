package all_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// Each line of an archive's "ask" is a topic, a file, a line, a name, "=>", and words that the answer must have or, after "!", must not.
func TestCheckersAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the real checkers")
	}
	for _, c := range testkit.Cases(t, "testdata/checker-*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			if probe := strings.Fields(c.Fields["optional"]); len(probe) > 0 && exec.Command(probe[0], probe[1:]...).Run() != nil {
				t.Skip(probe[0], "is not installed")
			}
			testkit.Need(t, strings.Fields(c.Fields["needs"])...)
			root := testkit.Project(t, c.Files)
			if packages := strings.Fields(c.Fields["npm"]); len(packages) > 0 {
				testkit.NodeModules(t, root, packages...)
			}
			box, err := sandbox.Open(t.Context(), sandbox.Options{Project: root, Packs: all.Packs})
			if err != nil {
				t.Fatal(err)
			}
			defer box.Close()
			site := lang.Site{Project: source.Open(root), Dir: ".", Runner: check.Command{Sandbox: box, Limit: 3 * time.Minute}}
			var questions []lang.Question
			var file *lang.File
			lines := strings.Split(strings.TrimSpace(c.Files["ask"]), "\n")
			for _, line := range lines {
				words := strings.Fields(line)
				file = all.Packs.Parse(site.Project, words[1])
				at := &lang.ErrorSite{File: file}
				at.Error.Line, at.Error.Name = lang.Number(words[2]), words[3]
				questions = append(questions, file.About(lang.Topic(words[0]), at.Named()))
			}
			for i, answer := range file.Pack.Check(t.Context(), site, questions...) {
				got := wordsOf(answer)
				for _, want := range strings.Fields(lines[i])[5:] {
					if word, barred := strings.CutPrefix(want, "!"); slices.Contains(got, word) == barred {
						t.Errorf("%s: got %q", lines[i], got)
					}
				}
			}
		})
	}
}

func wordsOf(a lang.Answer) []string {
	words := append(slices.Clone(a.Names), a.Type)
	for _, place := range a.Places {
		words = append(words, fmt.Sprintf("%s:%d", place.File, place.Start.Line+1))
	}
	for _, fix := range a.Fixes {
		for _, e := range fix.Edits {
			words = append(words, strings.Fields(strings.ReplaceAll(e.Text, ",", " "))...)
		}
	}
	return words
}

func TestAPositionCountsAsServersDo(t *testing.T) {
	src := []byte(source.BOM + "a\r\n🎉é = b\n")
	for offset, want := range map[int]lang.Position{3: {}, 6: {Line: 1}, 15: {Line: 1, Character: 6}} {
		if got := lang.PositionAt(src, offset); got != want || got.Offset(src) != offset {
			t.Errorf("offset %d is at %v, which leads back to %d", offset, got, got.Offset(src))
		}
	}
}
