package syntax

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/strategy"
)

const (
	// maxRuns is how many readings the command may choose among.
	maxRuns = 10
	// maxOffers is how many readings become candidates.
	maxOffers = 8
	// unit is the cost in nats that strategy.Candidate calls 1.
	unit = 4
)

// offer yields the readings: the one that the code chooses, then the one that the command does, then the rest as guesses.
func (s *search) offer(ctx context.Context, readings []reading, yield func(strategy.Candidate) bool) {
	if len(readings) == 0 {
		return
	}
	offered := map[int]bool{}
	put := func(i int, rival *draft, e evidence.Evidence) bool {
		again := offered[i]
		offered[i] = true
		return again || yield(s.candidate(readings[i], rival, e)) && yield(strategy.Pause)
	}
	if leads(readings, 0, 1, decisive) && !s.inexact && !put(0, nil, s.witness(readings)) {
		return
	}
	chosen, rival, e := s.compare(ctx, readings)
	if !put(chosen, rival, e) {
		return
	}
	for i := range min(len(readings), maxOffers) {
		if !put(i, readings[chosen].draft, evidence.Evidence{}) {
			return
		}
	}
}

// leads reports whether one reading is so much cheaper than another, which may lie past the last.
func leads(readings []reading, a, b int, nats float64) bool {
	return b >= len(readings) || readings[b].clues.total() >= readings[a].clues.total()+nats
}

// compare runs the command on the likeliest readings. It returns the index of
// the one that does best, and its witness, or else a rival that it cannot rule out.
func (s *search) compare(ctx context.Context, readings []reading) (chosen int, rival *draft, e evidence.Evidence) {
	best, runs := s.run(ctx, readings[0]), 1
	for ; runs < len(readings) && (rival == nil || !best.passes()); runs++ {
		near := !best.parses() || !leads(readings, chosen, runs, decisive)
		if !near && (best.passes() || leads(readings, 0, runs, 2*decisive)) {
			break
		}
		if runs == maxRuns {
			if near && rival == nil {
				rival = readings[runs].draft
			}
			break
		}
		// What the code speaks against must turn the command green to be believed.
		switch now := s.run(ctx, readings[runs]); {
		case now.beats(best) && (near || now.passes()):
			chosen, rival, best = runs, nil, now
		case now == best && near && rival == nil:
			rival = readings[runs].draft
		}
	}
	switch {
	case rival != nil || !best.parses():
		return chosen, rival, e
	case chosen == 0 && leads(readings, 0, 1, decisive):
		return 0, nil, s.witness(readings)
	}
	return chosen, nil, evidence.For(evidence.BestParse, "Of the %d likeliest edits, the command does best with this one.", runs)
}

// An outcome is how far the command gets with a reading.
type outcome struct {
	stage  diag.Stage
	errors int
}

func (o outcome) parses() bool { return o.stage > diag.StageParse }
func (o outcome) passes() bool { return o.stage == diag.StagePassed }

func (o outcome) beats(other outcome) bool {
	return o.stage > other.stage || o.stage == other.stage && o.errors < other.errors
}

func (s *search) run(ctx context.Context, r reading) outcome {
	report, err := s.problem.Run(ctx, s.problem.Project.With(map[string][]byte{s.file: []byte(r.src)}))
	switch {
	case err != nil:
		return outcome{diag.StageParse, math.MaxInt}
	case report.Passed:
		return outcome{diag.StagePassed, 0}
	case report.TimedOut:
		return outcome{diag.StageNames, math.MaxInt}
	}
	o := outcome{diag.StageAnswer, len(report.Diagnostics)}
	for _, d := range report.Diagnostics {
		if d.Kind == diag.Syntax && d.File != s.problem.First().File {
			o.stage = min(o.stage, diag.StageNames) // another file's slip says nothing of this one
		} else {
			o.stage = min(o.stage, d.Stage())
		}
	}
	return o
}

// witness says why the first reading, which leads the others, is the one.
func (s *search) witness(readings []reading) evidence.Evidence {
	switch {
	case len(s.found) == 1 && len(readings[0].done) == 1 && !s.inexact && !s.unscreened:
		return evidence.For(evidence.OnlyParse, "No other small edit parses.")
	case len(readings) == 1:
		return evidence.For(evidence.BestParse, "No likely edit that parses gives another program.")
	}
	lead := func(c clue) float64 { return readings[1].clues[c] - readings[0].clues[c] }
	strongest := bySlip
	for c := range clueCount {
		if lead(c) > lead(strongest) {
			strongest = c
		}
	}
	return evidence.For(evidence.BestParse, "Several edits parse, and %s.", reasons[strongest])
}

func (s *search) candidate(r reading, rival *draft, e evidence.Evidence) strategy.Candidate {
	c := strategy.Candidate{Patch: r.patch, Rule: "parse-error", Cost: r.clues.total() / unit, Evidence: e}
	if rival == nil && len(r.done) > 1 {
		rival = s.unexplored
	}
	if rival != nil {
		c.Evidence = c.But(evidence.Rival, "The code can also be read as %s.", contrast(r.src, rival.src))
	}
	var whys []string
	for _, step := range r.done {
		whys = append(whys, step.why)
		c.Tentative = c.Tentative || step.prior >= spurious
		// A format that still does not get its values shows that the slip was another.
		if step.text == "," && r.misfilled(r.lineAt(step.start)) > 0 {
			c.Witness = evidence.Witness{}
		}
		if step.guess {
			c.Evidence = c.But(evidence.Invented, "The edit makes up code, or drops some that may matter.")
		}
	}
	c.Why = strings.Join(slices.Compact(whys), " ")
	return c
}

// contrast shows the first line in which another text differs from one.
func contrast(text, other string) string {
	edits := patch.Change{Old: []byte(other), New: []byte(text)}.Edits()
	if len(edits) == 0 {
		return "the same text"
	}
	start, end := source.LineAt([]byte(other), edits[0].Start)
	line, _ := source.Position([]byte(other), start)
	return fmt.Sprintf("`%s` on line %d", strings.TrimSpace(other[start:end]), line)
}
