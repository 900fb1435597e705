package syntax

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/lex"
)

// lacks reports whether the file has too few of a bracket.
func (p *proposer) lacks(b int) bool { return p.layout.surplus[b/2]*(b%2*2-1) > 0 }

func (p *proposer) marks() []string {
	var marks []string
	for b := range len(brackets) {
		if p.lacks(b) || p.near && p.layout.unmatched > 0 {
			marks = append(marks, brackets[b:b+1])
		}
	}
	if p.near {
		marks = append(marks, p.syntax.Marks...)
	}
	return marks
}

// priorOf makes an operator rarer to lose than a bracket or a separator.
func priorOf(mark string) float64 {
	if len(mark) == 1 && strings.ContainsAny(mark, brackets+";,:.") {
		return dropped
	}
	return confused
}

// insert puts a mark after the i-th token, spaced as it usually is, and also
// before the token if that begins a line.
func (p *proposer) insert(i int, mark string) {
	t, next := p.tokens[i], lex.Token{Start: len(p.src)}
	if i+1 < len(p.tokens) {
		next = p.tokens[i+1]
	}
	gap, prior := p.src[t.End():next.Start], priorOf(mark)
	switch {
	case (mark == ")" || mark == "]") && p.closesRun(i, mark):
		prior -= 2 // it is at the end that people lose count
	case mark == "{" && (t.Text == "{" || next.Text == "{"), mark == ";" && next.Text == ")":
		prior += 5
	}
	put := func(at int, text string, bonus float64) { p.add(at, at, text, prior-bonus, "A %q is missing.", mark) }
	if t.First() && mark == "}" && t.Is("else", "catch", "finally", "while") {
		if len(p.indent(i))%2 == 1 && strings.HasSuffix(p.indent(i), " ") {
			put(t.Start-1, mark, 1)
		} else {
			put(t.Start, mark+" ", 0)
		}
	} else if t.First() && (bracket(mark) >= 0 && mark != "{" || mark == ".") {
		put(t.Start, mark, 0)
	}
	hugs := len(mark) == 1 && strings.ContainsAny(mark, ")];,:.")
	switch opener := p.layout.open[i]; {
	case next.First() && mark == "}" && opener >= 0 && (p.lineOf(opener).to == opener+1 || blankLine.MatchString(gap)):
		p.closeBlock(t.End(), gap, p.indent(opener))
	case strings.HasPrefix(gap, "  ") && !next.First(), strings.HasPrefix(gap, " ") && next.First() && !hugs && strings.TrimSpace(gap) == "":
		put(t.End()+1, mark, 1) // the blanks show where it stood
	case hugs || gap == "":
		put(t.End(), mark, 0)
	case (mark == "(" || mark == "[") && !next.First():
		put(next.Start, mark, 0)
	case mark == "(" || mark == "[" || mark == ">" || mark == "|":
		put(t.End(), mark, 0)
	default:
		put(t.End(), " "+mark, 0)
	}
}

// closesRun reports whether a closer after the i-th token ends its line or its
// clause, or comes just before a closer of another kind.
func (p *proposer) closesRun(i int, mark string) bool {
	for i++; i < len(p.tokens) && p.tokens[i].Text == mark && !p.tokens[i].First(); {
		i++
	}
	return i == len(p.tokens) || p.tokens[i].First() || p.tokens[i].Is(")", "]", ";", ":", "{")
}

var blankLine = regexp.MustCompile(`\n([ \t]+)\r?\n`)

// closeBlock puts a brace on a line of its own in a gap: on a line that holds
// nothing but indentation, if there is one.
func (p *proposer) closeBlock(at int, gap, indent string) {
	const why = `A "}" is missing.`
	if m := blankLine.FindStringSubmatchIndex(gap); m != nil {
		p.add(at+m[2], at+m[3], indent+"}", dropped-3, why)
		return
	}
	rest, _, _ := strings.Cut(gap, "\n")
	at += len(strings.TrimSuffix(rest, "\r"))
	p.add(at, at, "\n"+indent+"}", dropped, why)
}

// split puts a mark inside a word that the project has nowhere else.
func (p *proposer) split(t lex.Token, mark string) {
	if p.knows(t.Text) && len(t.Text) < 3 && t.Kind == lex.Word && !p.near {
		return
	}
	for at := 1; at < len(t.Text); at++ {
		left, right := p.knows(t.Text[:at]), p.knows(t.Text[at:])
		if !utf8.RuneStart(t.Text[at]) || !left && !right || p.knows(t.Text) && (!left || !right) {
			continue
		}
		if e := p.add(t.Start+at, t.Start+at, mark, priorOf(mark), "A %q is missing inside %q.", mark, t.Text); left && right && priorOf(mark) == dropped {
			e.parts = t.Text
		}
		if mark == "," && left && right {
			p.add(t.Start+at, t.Start+at, " ", wrongBracket, "A blank is missing inside %q.", t.Text).parts = t.Text
		}
	}
}

// fillIn invents a value where an operator or a declaration has none, and an
// operator where two values meet.
func (p *proposer) fillIn(line span) {
	operand := func(t lex.Token) bool {
		return t.Kind <= lex.String && !slices.Contains(p.syntax.Keywords, t.Text)
	}
	for i := line.from; i < line.to; i++ {
		t, next := p.tokens[i], lex.Token{Kind: lex.Mark, Text: ";"}
		if i+1 < line.to {
			next = p.tokens[i+1]
		}
		switch {
		case strings.HasSuffix(t.Text, "=") && t.Kind == lex.Mark && next.Is(";", ",", ")"):
			blanks := p.src[t.End():]
			blanks = blanks[:len(blanks)-len(strings.TrimLeft(blanks, " "))]
			p.add(t.End(), t.End()+len(blanks), " 0", invented, "The value is missing; 0 is a guess.")
		case (t.Text == ")" || t.Kind == lex.Number) && (operand(next) || next.Text == "(") && t.End() == next.Start:
			p.add(t.End(), t.End(), "*", confused, "A product needs its \"*\".")
		case t.Kind == lex.Number && !isNumber(t.Text):
			at := t.End() - len(strings.TrimLeft(t.Text, "0123456789"))
			p.add(at, at, "*", confused, "A product needs its \"*\".")
		case operand(t) && operand(next) && (t.Kind == lex.String || next.Kind == lex.String):
			p.add(t.End(), t.End(), " +", invented, "An operator is missing; \"+\" is a guess.")
		}
	}
}
