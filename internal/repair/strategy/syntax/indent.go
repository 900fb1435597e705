package syntax

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
)

// reindents lists the edits that move a line, the line before it, or a line
// with some that follow, to a level that is in use.
func (d *draft) reindents(at span) []edit {
	var edits []edit
	for back, line := range []span{at, d.lineOf(max(at.from-1, 0))} {
		was := d.indent(line.from)
		for _, indent := range d.levels(line) {
			// The nearest level is the likeliest, and a tab for its blanks is no move at all.
			cost := float64(2*back) - 6 + math.Abs(float64(width(indent)-width(was)))/2
			if width(indent)%2 == 1 {
				cost += 3
			} else if math.Abs(float64(width(indent)-width(was))) <= 1 {
				cost -= decisive
			}
			end := line
			for count := 0; indent != was && count < 40; count++ {
				start := d.tokens[line.from].Start - len(was)
				text := strings.ReplaceAll("\n"+d.src[start:d.tokens[end.from].Start], "\n"+was, "\n"+indent)[1:]
				e := edit{start: start, end: d.tokens[end.from].Start, text: text, prior: confused}
				e.why = fmt.Sprintf("The indentation should be %d columns.", width(indent))
				e.charge(byLayout, cost+min(float64(count), 2))
				edits = append(edits, e)
				if end.to == len(d.tokens) || was == "" || !strings.HasPrefix(d.indent(end.to), was) ||
					slices.ContainsFunc(d.tokens[end.from:end.to], func(t lex.Token) bool { return strings.Contains(t.Text, "\n") }) {
					break
				}
				end = d.lineOf(end.to)
			}
		}
	}
	return edits
}

// levels returns the indentations that a line may have: that of each block
// that is open above it, one deeper, and that of the next line.
func (d *draft) levels(line span) []string {
	levels := []string{""}
	if line.to < len(d.tokens) {
		levels = append(levels, d.indent(line.to))
	}
	least, step := math.MaxInt, "    "
	for i := line.from - 1; i >= 0 && least > 0; i = d.lineOf(i).from - 1 {
		if indent := d.indent(i); width(indent) < least {
			if least = width(indent); indent != "" {
				step = indent
			}
			levels = append(levels, indent)
		}
	}
	if line.from > 0 {
		levels = append(levels, d.indent(line.from-1)+step)
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

func width(indent string) int { return len(indent) + 3*strings.Count(indent, "\t") }
