package engine

import (
	"context"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/strategy"
)

// A wordCheck has a test for each file, which passes if the file holds a word that begins with "good".
type wordCheck struct {
	needsService bool
	cannot       error    // what an isolated run ends with
	outside      []string // the words that ran with the user's services
	runs         int
}

func (c *wordCheck) String() string                                    { return "words" }
func (c *wordCheck) Part(*source.Project, diag.Diagnostic) check.Check { return c }
func (c *wordCheck) From(*source.Project, int) check.Check             { return c }
func (c *wordCheck) Within(time.Duration) check.Check                  { return c }

func (c *wordCheck) Run(_ context.Context, project *source.Project) (*diag.Report, error) {
	if c.runs++; project.Invented() && c.cannot != nil {
		return nil, c.cannot
	}
	report := &diag.Report{Tests: map[string]diag.Outcome{}}
	for _, file := range project.Files() {
		word := string(project.Read(file))
		failure := diag.Diagnostic{
			Place: diag.Place{File: file}, Kind: diag.Crash, Type: "Wrong", Message: file, Test: file, AtRunTime: true,
		}
		if !project.Invented() {
			c.outside = append(c.outside, word)
		} else if c.needsService {
			word, failure.Type = "", "ConnectionRefused"
		}
		if report.Tests[file] = diag.Passed; !strings.HasPrefix(word, "good") {
			report.Tests[file], report.Diagnostics = diag.Failed, append(report.Diagnostics, failure)
		}
	}
	report.Passed = len(report.Diagnostics) == 0
	return report, nil
}

// A word is a candidate that replaces a file's content.
type word struct {
	text    string
	witness evidence.WitnessKind
	cost    float64
}

func offering(words map[string][]word) strategy.Strategy {
	return strategy.Strategy{Name: "words", Propose: func(_ context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		file := p.First().File
		var candidates []strategy.Candidate
		for _, w := range words[file] {
			edit := patch.Edit{File: file, End: len(p.Project.Read(file)), Text: w.text}
			candidates = append(candidates, strategy.Candidate{
				Patch: patch.Patch{edit}, Why: w.text, Evidence: evidence.For(w.witness, "So."), Cost: w.cost,
			})
		}
		return slices.Values(candidates)
	}}
}

func jobOf(t *testing.T, c *wordCheck, words map[string][]word) Job {
	files := map[string][]byte{}
	for file := range words {
		files[file] = []byte("bad")
	}
	project := source.Open(t.TempDir()).With(files).Vouched()
	red, _ := c.Run(t.Context(), project)
	return Job{
		Site: lang.Site{Project: project, Command: "words", Dir: "."}, Red: red, Judge: gate.Judge{Check: c},
		Strategies: []strategy.Strategy{offering(words)}, Agents: 9, Attempts: 3, MaxBugs: 10,
		Notify: func(_, _, _ string) {}, Checkpoint: func(*Outcome) {},
	}
}

func outcome(t *testing.T, job Job) *Outcome {
	t.Helper()
	o, err := Run(t.Context(), job)
	if err != nil || o.Broken != "" {
		t.Fatal(err, o.Broken)
	}
	return o
}

func (o *Outcome) word(file string) string { return string(o.Last.Project.Read(file)) }

func TestAWitnessComesBeforeAGuess(t *testing.T) {
	o := outcome(t, jobOf(t, &wordCheck{}, map[string][]word{
		"a": {{"good guess", "", 0}, {"wrong", evidence.Typo, 1}, {"good", evidence.Typo, 2}},
	}))
	if o.word("a") != "good" || o.Last.Grade() != evidence.Likely {
		t.Errorf("got %q, %v", o.word("a"), o.Last.Grade())
	}
}

func TestOnlyWhatIsVouchedForReachesTheOutside(t *testing.T) {
	c := &wordCheck{}
	o := outcome(t, jobOf(t, c, map[string][]word{"a": {{"mutant", evidence.Tests, 0}, {"typo", evidence.Typo, 1}, {"good guess", "", 2}}}))
	slices.Sort(c.outside)
	if got := slices.Compact(c.outside); o.word("a") != "good guess" || !slices.Equal(got, []string{"bad", "typo"}) {
		t.Errorf("got %q, and %q ran outside", o.word("a"), got)
	}
}

func TestARivalIsIsolatedAndMakesAGuess(t *testing.T) {
	c := &wordCheck{}
	o := outcome(t, jobOf(t, c, map[string][]word{"a": {{"good", evidence.Typo, 0}, {"good rival", evidence.Typo, 0.1}}}))
	if o.word("a") != "good" || !o.Last.Round.Has(evidence.Rival) || slices.Contains(c.outside, "good rival") {
		t.Errorf("got %q with %v, and %q ran outside", o.word("a"), o.Last.Round.Evidence, c.outside)
	}
}

func TestNothingIsInventedWhereIsolationChangesTheFailure(t *testing.T) {
	for _, c := range []*wordCheck{{needsService: true}, {cannot: check.ErrNoIsolation}} {
		job := jobOf(t, c, map[string][]word{"a": {{"good guess", "", 0}}, "b": {{"good", evidence.Typo, 0}}})
		job.Model = func(context.Context, *strategy.Problem, strategy.Attempt) strategy.Answer {
			t.Error("the model was asked")
			return strategy.Answer{}
		}
		o := outcome(t, job)
		if o.word("a") != "bad" || o.word("b") != "good" || len(o.Remarks) != 1 || !strings.Contains(o.Remarks[0], "--no-isolation") {
			t.Errorf("got %q and %q, with %q", o.word("a"), o.word("b"), o.Remarks)
		}
	}
}

func TestAWrongCandidateInASharedRunIsNotKept(t *testing.T) {
	right := []word{{"good", evidence.Typo, 0}}
	o := outcome(t, jobOf(t, &wordCheck{}, map[string][]word{"a": right, "b": {{"wrong", evidence.Typo, 0}}, "c": right}))
	if o.word("a") != "good" || o.word("b") != "bad" || o.word("c") != "good" || o.Last.Report.Passed {
		t.Errorf("got %q, %q and %q", o.word("a"), o.word("b"), o.word("c"))
	}
}

func TestATestThatPassedBeforeTheUsersChangeMayBeStale(t *testing.T) {
	for was, stale := range map[string]bool{"good once": true, "bad too": false} {
		job := jobOf(t, &wordCheck{}, map[string][]word{"a": {{"good", evidence.Tests, 0}}})
		earlier := job.Project.With(map[string][]byte{"a": []byte(was)})
		job.Work = &delta.Work{Revisions: func([]string) iter.Seq[*source.Project] { return slices.Values([]*source.Project{earlier}) }}
		if got := outcome(t, job).Last.Round.Evidence; got.Has(evidence.StaleTest) != stale {
			t.Errorf("after %q: %v", was, got)
		}
	}
}

func TestARefusedEditIsAGuess(t *testing.T) {
	job := jobOf(t, &wordCheck{}, map[string][]word{"a": {{"good", evidence.Tool, 0}}})
	job.Refused = func(changes []patch.Change) bool { return string(changes[0].New) == "good" }
	if o := outcome(t, job); o.Last.Grade() != evidence.Guess {
		t.Errorf("got %v", o.Last.Round.Evidence)
	}
}

func TestAHandOverEndsTheSearch(t *testing.T) {
	job := jobOf(t, &wordCheck{}, map[string][]word{"a": {{"good guess", "", 0}}})
	stub := strategy.HandOver("Only you know.", nil, patch.Patch{{File: "a", End: 3, Text: "good stub"}})
	job.Strategies = append(job.Strategies, strategy.Strategy{
		Name: "person", Propose: func(context.Context, *strategy.Problem) iter.Seq[strategy.Candidate] {
			return slices.Values([]strategy.Candidate{stub})
		},
	})
	if o := outcome(t, job); o.word("a") != "bad" || o.Bugs[0].HandOver == nil {
		t.Errorf("got %q, and the hand-over %v", o.word("a"), o.Bugs[0].HandOver)
	}
}

func TestNoRivalIsSoughtPastAPause(t *testing.T) {
	job := jobOf(t, &wordCheck{}, map[string][]word{"a": {{"good", evidence.Typo, 0}}})
	cheap := job.Strategies[0].Propose
	job.Strategies[0].Propose = func(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		return func(yield func(strategy.Candidate) bool) {
			if yield(slices.Collect(cheap(ctx, p))[0]) && yield(strategy.Pause) {
				t.Error("the costly work was begun")
			}
		}
	}
	if o := outcome(t, job); o.word("a") != "good" {
		t.Errorf("got %q", o.word("a"))
	}
}
