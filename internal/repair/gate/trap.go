package gate

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// quickSuite is how long tests may take, and still be run once more just to see what they reach.
const quickSuite = 15 * time.Second

// largeSuite is the number of tests from which they count as many.
const largeSuite = 20

var sprung = regexp.MustCompile(`darn-trap-(\d+)`)

// What is known of whether an edited line runs. Each is the format of a sentence about some lines.
const (
	onStack    = "The failure went through the edited %s."
	decisive   = "The edited %s alone turns a test from failing to passing."
	trapSprung = "A test runs the edited %s: it fails with a trap there."
	trapMissed = "No test ran the edited %s: they pass with a trap there."
	noTests    = "No test is known to have run the edited %s: no runner reported one."
	unmeasured = "Whether a test ran the edited %s was not measured."
)

// IsGap reports whether a sentence of a proof says what the tests did not show.
func IsGap(sentence string) bool {
	return slices.ContainsFunc([]string{trapMissed, noTests, unmeasured, gapOracle, unseen}, func(format string) bool {
		start, _, _ := strings.Cut(format, "%s")
		return strings.HasPrefix(sentence, start)
	})
}

// An editedLine is a line of source that the patch wrote.
type editedLine struct {
	file *changed
	line int
	// statement starts whenever the line is about to run. It is nil where none does.
	statement *tree.Node
	known     string
}

// editRan says which of the edited lines were run. It refuses nothing.
func (t *trial) editRan(ctx context.Context) error {
	lines := t.inspection.editedLines()
	turned, doubtful := t.unexplained()
	if len(turned) > 0 && len(lines) == 1 && lines[0].known == unmeasured && changesOneLine(t.After.Since(t.Before)) {
		lines[0].known = decisive
	}
	// Where the errors themselves explain the patch, a large suite is not worth another run.
	for _, s := range t.suites {
		if doubtful || s.report.Count(diag.Passed) < largeSuite {
			t.setTraps(ctx, s, lines)
		}
	}
	for _, sentence := range []string{onStack, decisive, trapSprung, trapMissed, noTests, unmeasured} {
		var places []string
		for _, l := range lines {
			if l.known == unmeasured && len(t.suites) == 0 {
				l.known = noTests
			}
			if l.known == sentence {
				places = append(places, fmt.Sprintf("%s:%d", l.file.File, l.line))
			}
		}
		switch more := len(places) - 3; {
		case more > 0:
			t.shown(sentence, fmt.Sprintf("lines %s and %d more", strings.Join(places[:3], ", "), more))
		case len(places) > 1:
			t.shown(sentence, "lines "+strings.Join(places, ", "))
		case len(places) == 1:
			t.shown(sentence, "line "+places[0])
		}
	}
	return ctx.Err()
}

func changesOneLine(changes []patch.Change) bool {
	edits := patch.From(changes)
	return len(edits) == 1 && bytes.Count(changes[0].Old[edits[0].Start:edits[0].End], []byte("\n")) <= 1
}

// setTraps runs a suite once, with a statement that fails before each line of which nothing is known yet.
// A trap that springs hides those after it, so they stay unmeasured.
func (t *trial) setTraps(ctx context.Context, s suite, lines []*editedLine) {
	open := slices.DeleteFunc(slices.Clone(lines), func(l *editedLine) bool {
		return l.statement == nil || l.known != unmeasured
	})
	var traps patch.Patch
	for i, l := range open {
		file := l.file.after
		if trap := fmt.Sprintf(file.Pack.Flow.Trap, i); file.Pack.Syntax.Offside {
			traps = append(traps, file.LineAbove(l.statement, trap))
		} else {
			traps = append(traps, file.Before(l.statement, trap+" "))
		}
	}
	trapped, err := t.After.Apply(traps)
	if len(open) == 0 || err != nil || t.Runner == nil || !s.report.Passed || s.report.Duration > quickSuite {
		return
	}
	// Only the tests are run, since a formatter or a linter before them would refuse the traps.
	tests := lang.TestRun{Site: lang.Site{Project: trapped, Command: s.Line, Dir: s.Dir}, Pack: open[0].file.pack}
	run, ended := t.try(ctx, trapped, lang.Task{Dir: ".", Line: tests.Line(false)})
	if !ended {
		return
	}
	if run.Passed && run.Count(diag.Passed) >= s.report.Count(diag.Passed) && len(t.suites) == 1 {
		for _, l := range open {
			l.known = trapMissed
		}
	}
	for _, m := range sprung.FindAllStringSubmatch(run.Output, -1) {
		if i := lang.Number(m[1]); i < len(open) {
			open[i].known = trapSprung
		}
	}
}

// editedLines returns the lines of code that the patch wrote outside tests and imports, one for each statement.
func (in *inspection) editedLines() (lines []*editedLine) {
	for _, f := range in.sources {
		seen := map[*tree.Node]bool{}
		for _, h := range f.hunks {
			at := f.landing(h)
			first, _ := source.Position(f.Old, h.Start)
			for i, text := range slices.Collect(strings.Lines(h.Text)) {
				n := f.after.Root.At(at + len(text) - len(strings.TrimLeft(text, " \t")))
				at += len(text)
				if len(f.words(text)) == 0 || n.IsComment() || f.inNewTest(n) || n.Enclosing(f.pack.Kinds.Import...) != nil {
					continue
				}
				l := &editedLine{file: f, line: n.Line(), statement: f.trappable(n), known: unmeasured}
				if in.ranThrough(f, first+i) && i < strings.Count(string(f.Old[h.Start:h.End]), "\n") {
					l.known = onStack
				}
				if l.statement == nil || !seen[l.statement] {
					lines, seen[l.statement] = append(lines, l), true
				}
			}
		}
	}
	return lines
}

// ranThrough reports whether the program failed while it ran a line of the old file.
func (in *inspection) ranThrough(f *changed, line int) bool {
	return slices.ContainsFunc(in.Red.Diagnostics, func(d diag.Diagnostic) bool {
		return d.AtRunTime && slices.ContainsFunc(d.Stack, func(at diag.Frame) bool { return at.File == f.File && at.Line == line })
	})
}

// trappable returns the statement before which a trap tells whether a line's first token is reached, or nil.
func (f *changed) trappable(token *tree.Node) *tree.Node {
	kinds, flow, n := f.pack.Kinds, f.pack.Flow, token
	inCase := func(n *tree.Node) bool {
		return n.Parent.Is(flow.Case...) && n.Field == "" && n.Line() > n.Parent.Line()
	}
	for n.Parent != nil && n.Parent != f.after.Root && !n.Parent.Is(kinds.Block...) && !inCase(n) {
		n = n.Parent
	}
	declares := n.Is(flow.Case...) || slices.ContainsFunc(slices.Collect(n.All(slices.Concat(kinds.Function, kinds.Class)...)),
		func(inner *tree.Node) bool {
			return inner.Contains(token) || lang.NameOf(inner) != "" && inner.Line() == token.Line()
		})
	branches := n.Start != token.Start && n.First(slices.Concat(kinds.Block, kinds.If, kinds.Loop, kinds.Ternary, flow.Case)...) != nil
	if flow.Trap == "" || n.Parent == nil || !n.Named || declares || branches || f.after.Function(n) == nil && !f.pack.Names.Dynamic {
		return nil
	}
	return n
}
