package syntax

import (
	"strings"

	"github.com/darn/darn/internal/base/lex"
)

func (p *proposer) habits(line span) {
	start := p.tokens[line.from].Start - len(p.indent(line.from))
	text, _, _ := strings.Cut(p.src[start:], "\n")
	text = strings.TrimSuffix(text, "\r")
	for _, h := range p.syntax.ForeignIdioms {
		for _, m := range h.Pattern.FindAllStringSubmatchIndex(text, -1) {
			with := string(h.Pattern.ExpandString(nil, h.With, text, m))
			if at := h.Pattern.SubexpIndex("at"); at > 0 {
				m[2], m[3] = m[2*at], m[2*at+1]
			}
			t := p.tokens[min(p.tokenAt(start+m[2]), len(p.tokens)-1)]
			inString := t.Kind == lex.String && t.Start < start+m[2] && !p.rules.IsDirective(t)
			if !inString && !p.inComment(start+m[2]) && with != text[m[2]:m[3]] {
				p.add(start+m[2], start+m[3], with, habit, "%s", h.Why)
			}
		}
	}
}

// inComment reports whether an offset is past the start of a comment, and before the next token.
func (p *proposer) inComment(offset int) bool {
	i, from := p.tokenAt(offset), 0
	if i > 0 {
		from = p.tokens[i-1].End()
	}
	return (i == len(p.tokens) || offset < p.tokens[i].Start) && strings.TrimSpace(p.src[min(from, offset):offset]) != ""
}
