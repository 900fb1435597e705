package syntax

import (
	"context"
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
)

// An edit replaces the bytes [start, end) of a draft.
type edit struct {
	start, end int
	text, why  string
	// prior is how rare its slip is, and cost how far-fetched it is all told, in nats.
	prior, cost float64
	clues       clues // what its cost is made of
	guess       bool  // it invents something, or drops something that may matter
	balances    bool  // it leaves fewer brackets unmatched
}

// charge adds to an edit's cost.
func (e *edit) charge(c clue, nats float64) {
	e.clues[c] += nats
	e.cost += nats
}

// The priors of slips.
const (
	habit        = -6.0 // it is known for what it is
	dropped      = 0.0
	doubled      = 1.0
	wrongBracket = 2.0
	misspelled   = 3.0
	confused     = 4.0 // one mark for another that is like it
	invented     = 6.5
	surplus      = 7.0
	spurious     = 11.0
	// anotherSlip is added for each after the first, however well the edit reads.
	anotherSlip = 6.0
)

const (
	// reach is how many tokens around a doubtful spot are searched for a lost bracket.
	reach = 400
	// maxLine is the number of tokens in the longest line that is edited.
	maxLine = 400
	// trust discounts the model, which takes the tokens of a line for independent witnesses.
	trust = 0.7
)

// rank lists the edits of a draft, the cheapest first. Of those that give the
// same tokens it keeps one.
func (s *search) rank(ctx context.Context, d *draft) []edit {
	if len(d.tokens) == 0 {
		return nil
	}
	m := s.model
	all := slices.Concat([]symbol{{}, {}}, m.symbols(d.tokens), []symbol{newline, newline})
	m.learn(all, 1)
	defer m.learn(all, -1)
	r := &ranker{draft: d, model: m, at: d.errorToken(), seed: maphash.MakeSeed(), seen: map[uint64]int{}}
	lines := r.lines()
	for _, from := range slices.Sorted(maps.Keys(lines)) {
		if line := d.lineOf(from); line.to-line.from <= maxLine && ctx.Err() == nil {
			r.rankLine(line, lines[from])
		}
	}
	if s.pack.Syntax.Offside {
		r.edits = append(r.edits, d.reindents(d.lineOf(r.at))...)
	}
	slices.SortStableFunc(r.edits, byCost)
	return r.edits
}

type ranker struct {
	*draft
	model *model
	at    int // the token of the error
	edits []edit

	seed   maphash.Seed
	seen   map[uint64]int // indexes into edits, by the tokens that they give
	buffer []lex.Token
}

// lines returns the lines to edit, by their first tokens: true for those near
// the error, and false for those where only a bracket is looked for.
func (r *ranker) lines() map[int]bool {
	lines := map[int]bool{}
	if r.layout.unmatched > 0 {
		for _, spot := range r.nearestSpots() {
			for i := max(spot-reach, 0); i < min(spot+reach/4, len(r.tokens)); i = r.lineOf(i).to {
				lines[r.lineOf(i).from] = false
			}
		}
	}
	line := r.lineOf(r.at)
	lines[r.lineOf(min(line.to, len(r.tokens)-1)).from] = true
	for range 3 {
		lines[line.from], line = true, r.lineOf(max(line.from-1, 0))
	}
	if i := slices.IndexFunc(r.tokens, isUnclosed); i >= 0 {
		lines[r.lineOf(i).from] = true
	}
	return lines
}

// nearestSpots returns the error, and the first and the last few places before
// it where brackets or indentation are amiss.
func (r *ranker) nearestSpots() []int {
	spots := slices.Sorted(slices.Values(r.layout.spots))
	before := slices.DeleteFunc(slices.Clone(spots), func(spot int) bool { return spot > r.at })
	return slices.Concat([]int{r.at}, spots[:min(len(spots), 4)], before[max(len(before)-4, 0):], spots[max(len(spots)-2, 0):])
}

// rankLine judges a line's edits by a model that has forgotten the line.
func (r *ranker) rankLine(line span, near bool) {
	window := r.window(line, r.tokens[line.from:line.to])
	r.model.learn(window, -1)
	defer r.model.learn(window, 1)
	before := r.model.surprise(window)
	start, end := r.tokens[line.from].Start, r.tokens[line.to-1].End()
	start -= len(r.indent(line.from))
	p := proposer{draft: r.draft, knows: r.model.knows, near: near}
	for _, e := range p.propose(line) {
		tokens := r.rules.Code(r.src[min(start, e.start):e.start] + e.text + r.src[e.end:max(end, e.end)])
		reads := r.model.surprise(r.window(line, tokens)) - before
		switch {
		case e.prior == habit || e.guess && e.prior < spurious:
			reads = min(max(reads, -2), 2)
		case e.start == e.end && bracket(e.text) >= 0 && len(tokens) == line.to-line.from+1:
			reads /= 2 // three tokens say little of where a bracket belongs
		case e.prior >= confused:
			reads = max(reads, -2) // to drop a rare token always reads better
		}
		e.charge(bySlip, e.prior+r.distance(e, near))
		e.charge(byNeighbours, trust*reads+flaws(tokens)-flaws(r.tokens[line.from:line.to]))
		r.buffer = append(append(append(r.buffer[:0], r.tokens[:line.from]...), tokens...), r.tokens[line.to:]...)
		if !sameBrackets(tokens, r.tokens[line.from:line.to]) {
			after := measure(r.syntax, r.buffer, false)
			e.charge(byLayout, after.cost()-r.layout.cost())
			e.balances = after.unmatched < r.layout.unmatched
		}
		r.add(e)
	}
}

// window returns a line's symbols, between two of the line before and two of the next.
func (r *ranker) window(line span, tokens []lex.Token) []symbol {
	before := append([]symbol{{}, {}}, r.model.symbols(r.tokens[max(line.from-2, 0):line.from])...)
	after := append(r.model.symbols(r.tokens[line.to:min(line.to+1, len(r.tokens))]), newline, newline)
	return slices.Concat(before[len(before)-2:], r.model.symbols(tokens), after[:2])
}

// distance is the cost of lying far from the error. A bracket may well.
func (r *ranker) distance(e edit, near bool) float64 {
	away := r.at - r.tokenAt(e.start)
	if line := r.lineOf(r.at); r.verdict.Column == 0 && line.from <= r.at-away && r.at-away <= line.to {
		return 0
	}
	cost := math.Log(math.Max(math.Abs(float64(away)), 1))
	if !near || bracket(strings.TrimSpace(e.text)) >= 0 {
		return cost / 3
	}
	return cost
}

// add keeps an edit, unless a cheaper one gives the same tokens. r.buffer holds them.
func (r *ranker) add(e edit) {
	// Only what lies between the first and the last difference is hashed.
	old, now, same := r.tokens, r.buffer, 0
	for same < min(len(old), len(now)) && old[same].Text == now[same].Text {
		same++
	}
	old, now = old[same:], now[same:]
	for len(old) > 0 && len(now) > 0 && old[len(old)-1].Text == now[len(now)-1].Text {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	key := maphash.Comparable(r.seed, [2]int{same, len(old)})
	for _, t := range now {
		key = key*31 + maphash.String(r.seed, t.Text)
	}
	if len(old)+len(now) == 0 { // only the layout differs
		key += maphash.Comparable(r.seed, [2]int{e.start, e.end})
	}
	if i, ok := r.seen[key]; !ok {
		r.seen[key], r.edits = len(r.edits), append(r.edits, e)
	} else if e.cost < r.edits[i].cost {
		r.edits[i] = e
	}
}

// flaws is what a model does not see: the cost of tokens that no program has, of
// a string's text, of brackets around a lone value, and of a call of a call.
func flaws(tokens []lex.Token) (nats float64) {
	for i, t := range tokens {
		if t.Kind == lex.Unclosed || t.Kind == lex.Stray {
			nats += 12
		}
		if t.Kind == lex.String || t.Kind == lex.Unclosed {
			nats += 0.8 * trust * float64(len(t.Text)) // or to swallow code into a string would come free
		}
		if i >= 3 && t.Text == ")" && tokens[i-2].Text == "(" && tokens[i-3].Kind == lex.Mark && !tokens[i-3].Is(")", "]", ">", "!") {
			nats += 4
		}
		if i > 0 && t.Text == "(" && tokens[i-1].Text == ")" && t.Start == tokens[i-1].End() {
			nats += decisive
		}
	}
	return nats
}

func sameBrackets(a, b []lex.Token) bool {
	only := func(tokens []lex.Token) (marks string) {
		for _, t := range tokens {
			if bracket(t.Text) >= 0 {
				marks += t.Text
			}
		}
		return marks
	}
	return only(a) == only(b)
}
