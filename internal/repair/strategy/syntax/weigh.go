package syntax

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A clue is a sort of evidence that tells readings apart.
type clue int

const (
	bySlip clue = iota
	byNeighbours
	byLayout
	byUse
	byFormat
	byEffect
	byHistory
	byCompiler
	clueCount
)

// reasons says what each clue has against the readings that lose by it.
var reasons = [clueCount]string{
	bySlip:       "the others need a far rarer slip",
	byNeighbours: "the others do not read like the code around them",
	byLayout:     "the others do not agree with the indentation",
	byUse:        "the others use a name unlike its declaration or its other uses",
	byFormat:     "the others give a format more or fewer values than it has places",
	byEffect:     "the others throw a value away, or use one that is not there",
	byHistory:    "only this one gives the code as it was committed",
	byCompiler:   "the others bring more errors",
}

// Costs in nats.
const (
	// decisive is the lead by which one reading rules another out.
	decisive = 4.5
	// implausible is the cost of code that parses and that people do not write.
	implausible = 8
)

// clues holds a cost in nats for each clue.
type clues [clueCount]float64

func (c clues) total() (nats float64) {
	for _, cost := range c {
		nats += cost
	}
	return nats
}

// A reading is a version of the file that parses, and what speaks against it.
type reading struct {
	*draft
	clues clues
	file  *lang.File
}

// weigh returns one reading for each meaning, the most plausible first.
func (s *search) weigh(ctx context.Context, drafts []*draft) []reading {
	readings := make([]reading, len(drafts))
	for i, d := range drafts {
		readings[i] = reading{draft: d, clues: d.clues}
	}
	if len(readings) < 2 {
		return readings
	}
	restores, tidiest := s.restores(), math.Inf(1)
	for _, r := range readings {
		tidiest = min(tidiest, r.layout.awkward)
	}
	for i := range readings {
		if ctx.Err() != nil {
			return nil
		}
		r := &readings[i]
		r.file = s.pack.Parse(s.file, []byte(r.src))
		r.clues[byFormat] += implausible * float64(r.misfilled(span{0, len(r.tokens)}))
		r.clues[byEffect] += implausible * float64(pointless(r.file))
		if restores(r.tokens) {
			r.clues[byHistory] -= 2 * implausible
		}
		// Indentation says more where the file otherwise keeps to it.
		if r.layout.awkward > tidiest && tidiest <= float64(len(r.tokens))/400 {
			r.clues[byLayout] += decisive
		}
	}
	s.weighUses(ctx, readings)
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(a.clues.total(), b.clues.total()) })
	seen := map[string]bool{}
	return slices.DeleteFunc(readings, func(r reading) bool {
		key := meaning(r.file)
		again := seen[key]
		seen[key] = true
		return again
	})
}

// meaning returns a file's tree without what only groups and parts its nodes.
func meaning(f *lang.File) string {
	var out strings.Builder
	var write func(n *tree.Node)
	write = func(n *tree.Node) {
		switch kinds := &f.Pack.Kinds; {
		case n.IsComment() || n.Is("(", ")", ",", ";") || strings.TrimSpace(n.Text()) == "":
		case n.Is(kinds.Parens...) && len(n.Parts()) == 1:
			write(n.Part(0))
		case len(n.Children) == 0 || n.Is(kinds.String...):
			out.WriteString(n.Text() + "\x00")
		default:
			out.WriteByte(1)
			for _, child := range n.Children {
				if n.Is(kinds.Loop...) {
					out.WriteString(child.Field) // its clauses may be empty, so their order does not tell which is which
				}
				write(child)
			}
			out.WriteByte(2)
		}
	}
	write(f.Root)
	return out.String()
}

// pointless counts the statements that compute a value and drop it, and the uses of a value that a call does not give.
func pointless(f *lang.File) (count int) {
	kinds := f.Pack.Kinds
	values := slices.Concat(kinds.Binary, kinds.Member, kinds.Index, kinds.Identifier, kinds.Number)
	for n := range f.Root.All(append(values, kinds.Call...)...) {
		name := n.Child("function", "name").Tokens()
		if n.Is(kinds.Call...) && len(name) > 0 && slices.Contains(f.Pack.Syntax.Procedures, name[len(name)-1]) &&
			(n.Parent.Is(values...) || n.Parent.Is(kinds.Call...) || n.Sibling(1).Is(",") && n.Start == f.Statement(n).Start) {
			count++
		}
		// A statement of one expression. The last expression of a block may be the block's value, and is then no statement's part.
		statement := n.Parent
		alone := n.Is(values...) && statement.Start == n.Start && len(statement.Parts()) == 1 && !statement.Is(kinds.Block...)
		if alone && (statement.Parent.Is(kinds.Block...) || statement.Parent == f.Root) && !n.Child("operator").Is("&&", "||", "<<", ">>") {
			count++
		}
	}
	return count
}

// misfilled counts the formats among some tokens that get more or fewer values than they have placeholders.
func (d *draft) misfilled(among span) (count int) {
	for i := among.from; i < among.to; i++ {
		t, tokens := d.tokens[i], d.tokens
		// A prefix makes a string fill itself.
		if t.Kind != lex.String || i == 0 || tokens[i-1].Kind == lex.Word && tokens[i-1].End() == t.Start {
			continue
		}
		if places := d.syntax.Placeholders(t.Text); places > 0 && places != valuesAfter(tokens[i+1:]) {
			count++
		}
	}
	return count
}

// valuesAfter counts what a format is given: the later arguments of its call, those of its method, or its operand.
func valuesAfter(tokens []lex.Token) int {
	is := func(i int, text string) bool { return i < len(tokens) && tokens[i].Text == text }
	switch {
	case is(0, ","):
		return items(tokens[1:])
	case is(0, ".") && is(2, "("):
		return items(tokens[3:])
	case is(0, "%") && is(1, "("):
		return items(tokens[2:])
	case is(0, "%"):
		return 1
	}
	return 0
}

// items counts those of a list, up to the bracket that closes it.
func items(tokens []lex.Token) (count int) {
	depth, inItem := 0, false
	for _, t := range tokens[:min(len(tokens), maxLine)] {
		if b := bracket(t.Text); b >= 0 {
			depth += 1 - b%2*2
		}
		switch {
		case depth < 0 || depth == 0 && t.Text == ";":
			return count
		case depth == 0 && t.Text == ",":
			inItem = false
		case !inItem:
			inItem, count = true, count+1
		}
	}
	return count
}

// restores returns the test of whether all that a reading changes is so in the user's last commit.
func (s *search) restores() func([]lex.Token) bool {
	const context = 8 // tokens in a row
	syntax, seed := &s.pack.Syntax, maphash.MakeSeed()
	runs := func(tokens []lex.Token) (hashes []uint64) {
		type piece struct {
			text   string
			indent int
		}
		var run [context]piece
		for _, t := range append(slices.Clip(tokens), lex.Token{}) {
			copy(run[:], run[1:])
			if run[context-1] = (piece{t.Text, t.Indent}); !syntax.Offside {
				run[context-1].indent = 0
			}
			hashes = append(hashes, maphash.Comparable(seed, run))
		}
		return hashes
	}
	for d := range s.problem.Work.All {
		known := map[uint64]bool{}
		for _, src := range [][]byte{d.Base.Read(s.file), s.problem.Project.Read(s.file)} {
			for _, hash := range runs(syntax.Lexicon.Code(string(src))) {
				known[hash] = true
			}
		}
		if d.Base.Read(s.file) != nil {
			return func(tokens []lex.Token) bool {
				return !slices.ContainsFunc(runs(tokens), func(hash uint64) bool { return !known[hash] })
			}
		}
	}
	return func([]lex.Token) bool { return false }
}
