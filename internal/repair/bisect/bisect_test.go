package bisect

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

var failure = diag.Diagnostic{Message: "wrong"}

// history has commits of these sizes, which change lines of two files. Hunk n writes "<n>" and a line more.
func history(root string, sizes []int) *History {
	texts, n := map[string][]byte{}, 0
	for _, file := range []string{"a", "b"} {
		for line := range 150 {
			texts[file] = fmt.Appendf(texts[file], "old %d\nstays %[1]d\n", line)
		}
	}
	var steps []Step
	for i, size := range sizes {
		step := Step{Commit: fmt.Sprint("c", i)}
		for j, file := range []string{"a", "b"} {
			c := patch.Change{File: file, Old: texts[file]}
			for range (size + j) / 2 {
				texts[file] = bytes.Replace(texts[file], fmt.Appendf(nil, "old %d\n", n), fmt.Appendf(nil, "<%d>\nmore\n", n), 1)
				n++
			}
			c.New = texts[file]
			step.Changes = append(step.Changes, c)
		}
		steps = append(steps, step)
	}
	return New(source.Open(root).With(texts), steps)
}

// find counts the first probe too, which has shown the failure.
func find(h *History, culprit int, builds func(has func(int) bool) bool) (Found, int) {
	probes := 1
	found, _ := h.Find(context.Background(), Search{Failure: failure, MaxProbes: 500, Notify: func(Probe) { probes++ },
		Run: func(_ context.Context, p *source.Project) (*diag.Report, error) {
			has := func(n int) bool {
				return n < 0 || bytes.Contains(slices.Concat(p.Read("a"), p.Read("b")), fmt.Appendf(nil, "<%d>", n))
			}
			if !builds(has) {
				return &diag.Report{Diagnostics: []diag.Diagnostic{{Message: "does not build"}}}, nil
			}
			return &diag.Report{Passed: !has(culprit), Diagnostics: []diag.Diagnostic{failure}}, nil
		}})
	return found, probes
}

func always(func(int) bool) bool { return true }

func TestTheCulpritIsFoundWithinTheBound(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		h := history(root, rapid.SliceOfN(rapid.IntRange(1, 14), 1, 10).Draw(t, "sizes"))
		culprit := rapid.IntRange(0, h.Len()-1).Draw(t, "culprit")
		found, probes := find(h, culprit, always)
		step := h.steps[h.hunks[culprit].step]
		lines := strings.Split(string(h.hunks[culprit].change.New), "\n")
		if found.Left != 1 || found.Commit != step.Commit || lines[found.Line-1] != fmt.Sprintf("<%d>", culprit) ||
			probes > Bound(h.Len()) {
			t.Fatalf("%+v after %d probes for %d", found, probes, h.Len())
		}
	})
}

func TestItStepsAroundStatesThatDoNotBuild(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		h := history(root, []int{10, 20, 10})
		// The first of these uses what the second declares.
		from := rapid.IntRange(10, 28).Draw(t, "from")
		to, culprit := rapid.IntRange(from+1, 29).Draw(t, "to"), rapid.IntRange(0, 39).Draw(t, "culprit")
		found, _ := find(h, culprit, func(has func(int) bool) bool { return !has(from) || has(to) })
		if !strings.Contains(found.Diff, fmt.Sprintf("+<%d>", culprit)) || found.Left != 1 && culprit != to {
			t.Fatalf("%+v", found)
		}
	})
}

func TestAFailureOlderThanTheHistoryHasNoCulprit(t *testing.T) {
	if found, _ := find(history(t.TempDir(), []int{3, 4}), -1, always); found.Left != 0 {
		t.Errorf("%+v", found)
	}
}
