package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/spell"
)

// A proposer lists the edits of one line. Away from the error it lists only
// those that bring the brackets nearer to balance.
type proposer struct {
	*draft
	knows func(word string) bool
	near  bool
	edits []edit
}

// alike holds the marks that are typed for one another.
var alike = map[string][]string{
	",": {";", ".", "<"}, ";": {",", ":"}, ".": {",", "->"}, ":": {";", "=", ","}, "=": {":", ":="}, "==": {"="}, ":=": {"="},
	"->": {"."}, "::": {"."}, "{": {":"},
}

func (p *proposer) propose(line span) []edit {
	for i := line.from; i < line.to; i++ {
		t := p.tokens[i]
		for _, mark := range p.marks() {
			p.insert(i, mark)
			if t.Kind == lex.Word || t.Kind == lex.Number {
				p.split(t, mark)
			}
		}
		p.remove(i)
		p.replace(i)
		if p.near && !t.First() && t.Kind == lex.Mark && p.tokens[i-1].Kind == lex.Mark && p.tokens[i-1].Text != t.Text {
			was := p.tokens[i-1]
			swapped := t.Text + p.src[was.End():t.Start] + was.Text
			e := p.add(was.Start, t.End(), swapped, confused+1, "%q and %q have changed places.", was.Text, t.Text)
			e.guess = priorOf(was.Text) != dropped && priorOf(t.Text) != dropped // two operators mean something else either way
		}
	}
	if p.near {
		p.quotes(line)
		p.habits(line)
		p.fillIn(line)
	}
	return p.edits
}

func (p *proposer) add(start, end int, text string, prior float64, format string, args ...any) *edit {
	why := fmt.Sprintf(format, args...)
	p.edits = append(p.edits, edit{start: start, end: end, text: text, why: why, prior: prior, guess: prior >= spurious})
	return &p.edits[len(p.edits)-1]
}

func (p *proposer) remove(i int) {
	t, b := p.tokens[i], bracket(p.tokens[i].Text)
	if !p.near && (b < 0 || !p.lacks(b^1)) {
		return
	}
	start, end := t.Start, t.End()
	if line := p.lineOf(i); line.to-line.from == 1 && strings.HasPrefix(strings.TrimLeft(p.src[end:], " \t\r"), "\n") {
		start, end = start-len(p.indent(i)), end+strings.IndexByte(p.src[end:], '\n')+1
	} else if strings.HasSuffix(p.src[:start], " ") && strings.HasPrefix(p.src[end:], " ") {
		end++
	}
	switch {
	case i > 0 && p.tokens[i-1].Text == t.Text && !t.First():
		prior := doubled
		if t.Kind != lex.Mark && !t.Is(p.syntax.Keywords...) {
			prior = surplus // an operator may as well be lost between the two
		}
		p.add(p.tokens[i-1].End(), t.End(), "", prior, "%q is typed twice.", t.Text)
	case t.Kind == lex.Mark && len(t.Text) > 1 && t.Text[0] == t.Text[1]:
		// Half of an operator is another operator.
		p.add(t.Start, t.Start+1, "", doubled, "%q is typed twice.", t.Text[:1]).guess = !t.Is("..", "...", "::", "==", "===")
	case t.Text == "}" && t.First():
		p.add(start, end, "", misspelled, "A %q has no partner.", t.Text)
	case b%2 == 1 && b/2 != braces && p.closesRun(i, t.Text):
		p.add(start, end, "", wrongBracket, "A %q has no partner.", t.Text) // it is at the end that people lose count
	case b >= 0:
		p.add(start, end, "", surplus+float64(2-b%2*2), "A %q has no partner.", t.Text)
	case t.Kind == lex.Stray:
		p.add(start, end, "", confused, "%q does not belong in code.", t.Text)
	case t.Is(",", ".", ":") || t.Text == ";" && i > 0 && (p.lineOf(i).to > i+1 || p.tokens[i-1].Text == ")"):
		p.add(start, end, "", surplus, "A %q is too many.", t.Text)
	case t.Kind != lex.Unclosed && t.Kind != lex.String:
		p.add(start, end, "", spurious, "%q seems not to belong here.", t.Text)
	}
}

func (p *proposer) replace(i int) {
	t := p.tokens[i]
	swap := func(with string, prior float64) {
		p.add(t.Start, t.End(), with, prior, "%q should be %q.", t.Text, with)
	}
	if b := bracket(t.Text); b >= 0 && p.lacks(b^1) {
		for other := range len(brackets) {
			if other/2 != b/2 && other%2 == b%2 && p.lacks(other) {
				swap(brackets[other:other+1], wrongBracket)
			} else if other == b^1 && p.near {
				swap(brackets[other:other+1], confused)
			}
		}
	}
	if !p.near {
		return
	}
	for _, mark := range alike[t.Text] {
		if slices.Contains(p.syntax.Marks, mark) {
			swap(mark, confused)
		}
	}
	if t.Text == "=" {
		swap("==", doubled)
	}
	if t.Kind == lex.Word && !slices.Contains(p.syntax.Keywords, t.Text) {
		for _, keyword := range p.syntax.Keywords {
			if spell.Near(t.Text, keyword) {
				swap(keyword, misspelled+4*(spell.Slips(t.Text, keyword)-1))
			}
		}
	}
	if p.rules.IsDirective(t) {
		p.respellDirective(t)
	}
	// Where a line's end ends a statement, what continues the statement must stand before it.
	continues := t.Text == "{" || t.Is(p.syntax.Continuations...)
	if continues && t.First() && i > 0 && strings.TrimSpace(p.src[p.tokens[i-1].End():t.Start]) == "" {
		p.add(p.tokens[i-1].End(), t.Start, " ", dropped, "%q belongs on the line before.", t.Text)
	}
}

func (p *proposer) respellDirective(t lex.Token) {
	words := p.rules.Code(t.Text[1:])
	if len(words) == 0 || words[0].Is(p.syntax.Directives...) {
		return
	}
	for _, meant := range p.syntax.Directives {
		if typed := words[0]; spell.Near(typed.Text, meant) {
			p.add(t.Start+1+typed.Start, t.Start+1+typed.End(), meant, habit, "%q should be %q.", typed.Text, meant)
		}
	}
}
