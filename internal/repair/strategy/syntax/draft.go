package syntax

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// A draft is the file after the edits made so far.
type draft struct {
	file    string
	src     string
	syntax  *lang.Syntax
	rules   lex.Rules // the language's, or ones that suit its slip better
	tokens  []lex.Token
	layout  layout
	verdict lang.Parsed

	original []byte
	patch    patch.Patch // from the original to src
	done     []edit
	clues    clues
	cost     float64
}

func (s *search) newDraft(text []byte, verdict lang.Parsed) *draft {
	d := &draft{file: s.file, src: string(text), syntax: &s.pack.Syntax, verdict: verdict, original: s.problem.Project.Read(s.file)}
	d.rules = d.syntax.Lexicon
	d.tokens = d.rules.Code(d.src)
	// Where every string may span lines, a lost quote turns the rest of the file inside out.
	if slices.Contains(d.rules.LongQuotes, `"`) && slices.ContainsFunc(d.tokens, isUnclosed) {
		d.rules.Quotes, d.rules.LongQuotes = append([]string{`"`}, d.rules.Quotes...), nil
		d.tokens = d.rules.Code(d.src)
	}
	d.layout = measure(d.syntax, d.tokens, true)
	return d
}

func isUnclosed(t lex.Token) bool { return t.Kind == lex.Unclosed }

// after returns the draft that a trial leads to, or nil if its edits cannot be told as one patch.
func (s *search) after(d *draft, t trial) *draft {
	next, ok := s.newDraft(d.apply(t.edit), t.verdict), false
	if next.patch, ok = d.with(t.edit); !ok {
		return nil
	}
	for c := range clueCount {
		next.clues[c] = d.clues[c] + t.clues[c]
	}
	if len(d.done) > 0 {
		next.clues[bySlip] += anotherSlip
	}
	next.done, next.cost = append(slices.Clone(d.done), t.edit), next.clues.total()
	return next
}

func (d *draft) fit(e edit) patch.Edit {
	return patch.Edit{File: d.file, Start: e.start, End: e.end, Text: e.text}.Fit([]byte(d.src))
}

func (d *draft) apply(e edit) []byte {
	if strings.Contains(e.text, "\n") {
		e.text = d.fit(e).Text
	}
	return []byte(d.src[:e.start] + e.text + d.src[e.end:])
}

// with returns the patch of the original that makes the draft and one more edit.
func (d *draft) with(e edit) (patch.Patch, bool) {
	moved, ok := patch.Patch{d.fit(e)}.Rebase(d.patch.Invert(func(string) []byte { return d.original }))
	edits := slices.Concat(d.patch, moved)
	want := d.apply(e)
	if text, err := edits.Apply(d.file, d.original); ok && err == nil && bytes.Equal(text, want) {
		return edits, true
	}
	// The edit lies within an earlier one, so the two are told by their lines.
	edits = patch.Change{File: d.file, Old: d.original, New: want}.Edits()
	return edits, !slices.ContainsFunc(edits, func(e patch.Edit) bool { return e.Fit(d.original) != e })
}

// tokenAt returns the index of the first token that ends after an offset.
func (d *draft) tokenAt(offset int) int {
	return sort.Search(len(d.tokens), func(i int) bool { return d.tokens[i].End() > offset })
}

// errorToken returns the index of the token at which the parser stopped.
func (d *draft) errorToken() int {
	return min(d.tokenAt(source.Offset([]byte(d.src), d.verdict.Line, d.verdict.Column)), len(d.tokens)-1)
}

// A span is the tokens [from, to) of one line.
type span struct{ from, to int }

func (d *draft) lineOf(token int) span {
	l := span{token, token + 1}
	for l.from > 0 && !d.tokens[l.from].First() {
		l.from--
	}
	for l.to < len(d.tokens) && !d.tokens[l.to].First() {
		l.to++
	}
	return l
}

// lineAt returns the line of the token at an offset.
func (d *draft) lineAt(offset int) span { return d.lineOf(min(d.tokenAt(offset), len(d.tokens)-1)) }

// indent returns the blanks that begin a token's line.
func (d *draft) indent(token int) string {
	before := d.src[:d.tokens[d.lineOf(token).from].Start]
	return before[len(strings.TrimRight(before, " \t")):]
}

// advancedBy reports whether the parser gets further after a trial's edit.
func (d *draft) advancedBy(t trial) bool {
	was, now := d.verdict, t.verdict
	switch line := now.Line - strings.Count(t.text, "\n"); {
	case t.guess:
		return false
	case line > was.Line || now.Errors < was.Errors:
		return true
	case line == was.Line && t.prior == habit:
		// Brackets may be put around a thing again and again, and only push the error along.
		return len(t.text) < t.end-t.start || now.Column != was.Column && now.Column != was.Column+1
	case line == was.Line && was.Column > 0 && now.Column > was.Column+len(t.text)+1:
		return true
	}
	// A bracket left open is reported far from where it is, and may hide an earlier error.
	return t.balances && now.Errors <= was.Errors
}

// promise is a trial's cost, less a little for how far the parser gets.
func (d *draft) promise(t trial) float64 {
	return t.cost + float64(2*(t.verdict.Errors-d.verdict.Errors)-min(max(t.verdict.Line-d.verdict.Line, 0), 3))
}
