package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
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
	gap, prior, opener := p.src[t.End():next.Start], priorOf(mark), p.layout.open[i]
	// A brace whose partner is on the line, with no blank after it, is spaced like any other bracket.
	inLine := mark == "}" && opener >= p.lineOf(i).from && opener < i && p.tokens[opener].End() == p.tokens[opener+1].Start &&
		t.Text != ";"
	switch {
	case (mark == ")" || mark == "]" || inLine) && p.closesRun(i, mark):
		prior -= 1.5 // it is at the end that people lose count
	case mark == "{" && (t.Is("{", "}", ";") || next.Text == "{"), mark == ";" && next.Text == ")":
		prior += 5
	case mark == "." && gap != "" && !next.First():
		prior += surplus // a dot has no blank beside it
	case mark == "," && (opener < 0 || next.First() && p.tokens[opener].Text == "{" && p.tokens[p.lineAt(next.Start).to-1].Text == ";"):
		prior += confused // it would join what stands apart
	case mark == "(" && gap != "" && next.Text == ")":
		prior += confused
	}
	// A brace that opens at the end of a line closes on a line of its own.
	ownLine := mark == "}" && opener >= 0 && p.lineOf(opener).to == opener+1
	if ownLine {
		prior += decisive
	}
	hollow := p.isHollow(i, mark, next)
	put := func(at int, text string, bonus float64) {
		p.add(at, at, text, prior-bonus, "A %q is missing.", mark).guess = hollow
	}
	switch continues := mark == "}" && t.Is(p.syntax.Continuations...); {
	case !t.First():
	case continues && len(p.indent(i))%2 == 1 && strings.HasSuffix(p.indent(i), " "):
		put(t.Start-1, mark, prior+1)
	case continues:
		put(t.Start, mark+" ", prior)
	case mark == "}" && t.Is(")", "]", ",", ";"):
		put(t.Start, mark, prior)
	case bracket(mark) >= 0 && mark != "{" || mark == ".":
		put(t.Start, mark, 0)
	}
	hugs := inLine || len(mark) == 1 && strings.ContainsAny(mark, ")];,:.")
	switch {
	case next.First() && mark == "}" && !inLine && opener >= 0 && (ownLine || blankLine.MatchString(gap)):
		if e := p.closeBlock(t.End(), gap, p.indent(opener)); opener == i {
			e.prior, e.guess = e.prior+implausible, true // it empties the block
		}
	case strings.HasPrefix(gap, "  ") && !next.First(),
		strings.HasPrefix(gap, " ") && next.First() && !hugs && strings.TrimSpace(gap) == "":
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

// isHollow reports whether a mark after the i-th token makes an empty clause,
// branch or body, or a label. Those parse, and more than a mark is missing there.
func (p *proposer) isHollow(i int, mark string, next lex.Token) bool {
	t := p.tokens[i]
	switch mark {
	case ";":
		header := t.Text == ")" && i > 0 && p.layout.open[i-1] > 0 && p.tokens[p.layout.open[i-1]-1].Is(p.syntax.Clauses...)
		return header || next.Is(")", "{")
	case ":":
		return t.Text == "?" || t.First() && (next.First() || next.Text == "}") && !t.Is(p.syntax.Keywords...)
	}
	return false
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
func (p *proposer) closeBlock(at int, gap, indent string) *edit {
	const why = `A "}" is missing.`
	if m := blankLine.FindStringSubmatchIndex(gap); m != nil {
		return p.add(at+m[2], at+m[3], indent+"}", dropped-3, why)
	}
	rest, _, _ := strings.Cut(gap, "\n")
	at += len(strings.TrimSuffix(rest, "\r"))
	return p.add(at, at, "\n"+indent+"}", dropped, why)
}

// split puts a mark inside a word that the project has nowhere else.
func (p *proposer) split(t lex.Token, mark string) {
	if p.knows(t.Text) && len(t.Text) < 3 && t.Kind == lex.Word && !p.near {
		return
	}
	for at := 1; at < len(t.Text); at++ {
		left, right := p.knows(t.Text[:at]), p.knows(t.Text[at:])
		if !utf8.RuneStart(t.Text[at]) || !left && !right || (p.knows(t.Text) || t.Kind == lex.Number) && (!left || !right) {
			continue
		}
		p.add(t.Start+at, t.Start+at, mark, priorOf(mark), "A %q is missing inside %q.", mark, t.Text)
		if mark == "," && left && right {
			p.add(t.Start+at, t.Start+at, " ", wrongBracket, "A blank is missing inside %q.", t.Text)
		}
	}
}

// fillIn invents a value where an operator or a declaration has none, and an
// operator where two values meet. Such an edit is seldom right. It stands for
// all those of its kind, as the rival of a separator that parses there too.
func (p *proposer) fillIn(line span) {
	operand := func(t lex.Token) bool { return t.Kind <= lex.String && !t.Is(p.syntax.Keywords...) }
	invent := func(start, end int, text string, prior float64, what string) {
		p.add(start, end, text, prior, "%s is missing; %s is a guess.", what, strings.TrimSpace(text)).guess = true
	}
	for i := line.from; i < line.to; i++ {
		t, next := p.tokens[i], lex.Token{Kind: lex.Mark, Text: ";"}
		if i+1 < line.to {
			next = p.tokens[i+1]
		}
		blanks := len(p.src[t.End():]) - len(strings.TrimLeft(p.src[t.End():], " "))
		switch meet := (operand(t) || t.Is(")", "]")) && operand(next); {
		case strings.HasSuffix(t.Text, "=") && t.Kind == lex.Mark && next.Is(";", ",", ")"):
			invent(t.End(), t.End()+blanks, " 0", invented, "A value")
		case t.Kind == lex.Number && !lex.IsNumber(t.Text):
			at := t.End() - len(strings.TrimLeft(t.Text, "0123456789"))
			invent(at, at, "*", confused, "An operator")
		case meet && blanks == 2:
			invent(t.End(), t.End()+1, " +", dropped, "An operator") // the blanks show where it stood
		case meet && blanks == 0 && t.Kind != lex.String && next.Kind != lex.String:
			invent(t.End(), t.End(), "*", confused, "An operator")
		case meet && (t.Kind == lex.String || next.Kind == lex.String),
			t.Kind == lex.String && i+1 == line.to && i+1 < len(p.tokens) && p.tokens[i+1].Kind == lex.String:
			invent(t.End(), t.End(), " +", confused, "An operator")
		case meet:
			invent(t.End(), t.End(), " +", invented, "An operator")
		}
	}
}
