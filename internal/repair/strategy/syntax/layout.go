package syntax

import (
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
)

// The brackets, each opener before its closer.
const brackets = "()[]{}"

// The pairs of brackets.
const (
	round = iota
	_
	braces
)

// bracket returns a text's index in brackets, or -1.
func bracket(text string) int {
	if len(text) != 1 {
		return -1
	}
	return strings.Index(brackets, text)
}

// A layout says how well a file's brackets agree with each other and with its indentation.
type layout struct {
	surplus   [3]int // of openers over closers, for each pair
	unmatched int
	awkward   float64
	// These are kept only when asked for.
	spots []int // the tokens at which something is amiss
	open  []int // for each token, the innermost bracket that is open after it, or -1
}

// cost is in nats.
func (l layout) cost() float64 { return 7*float64(l.unmatched) + 2.5*l.awkward }

// A level is a bracket that is open.
type level struct {
	token, pair int
	indent      int  // of the statement that opens it
	body        int  // the indentation of its first line, or -1
	strayed     bool // a line in it has been found outside its indentation
}

func measure(syntax *lang.Syntax, tokens []lex.Token, detailed bool) (l layout) {
	stack, indent := []level{{token: -1, pair: braces, indent: -1, body: -1}}, 0
	note := func(token int, weight float64) {
		if l.awkward += weight; detailed {
			l.spots = append(l.spots, token)
		}
	}
	for i, t := range tokens {
		b, top := bracket(t.Text), &stack[len(stack)-1]
		if t.First() {
			indent = t.Indent
		}
		if weight := top.misfit(syntax, tokens, i); weight > 0 {
			note(i, weight)
		}
		switch {
		case b < 0:
		case b%2 == 0:
			l.surplus[b/2]++
			stack = append(stack, level{token: i, pair: b / 2, indent: indent, body: -1})
		default:
			l.surplus[b/2]--
			closed, unmatched := closes(stack, b/2)
			if l.unmatched += unmatched; unmatched > 0 {
				note(i, 0)
			} else if t.First() && t.Indent != top.indent {
				note(i, 1)
			}
			if stack = stack[:len(stack)-closed]; closed > 0 {
				indent = min(indent, top.indent) // a brace after a wrapped condition belongs to its first line
			}
		}
		if detailed {
			l.open = append(l.open, stack[len(stack)-1].token)
		}
	}
	for _, left := range stack[1:] {
		l.unmatched++
		note(left.token, 0)
	}
	return l
}

// closes returns how many levels a closer ends, and how many brackets that leaves without a partner.
func closes(stack []level, pair int) (closed, unmatched int) {
	switch n := len(stack); {
	case n > 1 && stack[n-1].pair == pair:
		return 1, 0
	case n > 2 && stack[n-2].pair == pair && stack[n-1].pair != braces:
		return 2, 1
	}
	return 0, 1
}

// misfit says how ill a token fits in the level that it stands in.
func (l *level) misfit(syntax *lang.Syntax, tokens []lex.Token, i int) float64 {
	t := tokens[i]
	if t.Text == ";" && l.pair == round && (l.token == 0 || !tokens[l.token-1].Is(syntax.Clauses...)) && !l.strayed {
		l.strayed = true
		return 1
	}
	if !t.First() || bracket(t.Text)%2 == 1 || t.Text == "{" || syntax.Lexicon.IsDirective(t) || t.Is(syntax.Labels...) {
		return 0
	}
	if l.body < 0 {
		l.body = t.Indent
	}
	switch {
	case t.Indent <= l.indent && !l.strayed:
		l.strayed = true
		return 1
	case t.Indent != l.body && l.pair == braces && (tokens[i-1].Text == ";" || tokens[i-1].Text == "}"):
		l.body = t.Indent
		return 0.5
	}
	return 0
}
