package syntax

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
)

// plain undoes what word processors and web pages do to code.
var plain = strings.NewReplacer(
	"“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "–", "-", "—", "-", "−", "-", "×", "*",
	"\u00a0", " ", "\u3000", " ", "\u200b", "", "\ufeff", "", "；", ";", "，", ",", "：", ":", "（", "(", "）", ")", "\u037e", ";",
)

var (
	quotation         = regexp.MustCompile(`^[^"%]*"\w[\w ]*"[^"]*$`)
	openCharacter     = regexp.MustCompile(`'(\\.\w*|.)$`)
	unopenedCharacter = regexp.MustCompile(`^(\\.\w*|.)'`)
)

// quotes lists the edits for a line whose strings do not end where they should.
func (p *proposer) quotes(line span) {
	tokens := p.tokens[line.from:line.to]
	p.straighten(tokens)
	start, end := tokens[0].Start, tokens[len(tokens)-1].End()
	text := p.src[start:end]
	for i, t := range tokens {
		if t.Kind == lex.Unclosed || t.Kind == lex.Stray || i > 0 && tokens[i-1].Kind == lex.String && t.Kind <= lex.Number {
			p.escapeInner(start, text)
			break
		}
	}
	// A quote that ends its line and opens nothing may be a key struck by mistake.
	if last := tokens[len(tokens)-1]; isUnclosed(last) && len(last.Text) == 1 {
		p.add(last.Start, end, "", wrongBracket, "A quote has no partner.")
		if slices.Contains(p.syntax.Marks, ";") {
			p.add(last.Start, end, ";", wrongBracket, "%q should be %q.", last.Text, ";")
		}
	}
	open := func(t lex.Token) bool { return isUnclosed(t) || t.Text[0] == '\'' && p.rules.Lifetimes }
	if !slices.ContainsFunc(tokens, open) || len(text) > 400 {
		return
	}
	for _, quote := range slices.Concat(p.rules.Quotes, p.rules.LongQuotes) {
		if len(quote) > 1 || !strings.Contains(text, quote) {
			continue
		}
		for at := 0; at <= len(text); at++ {
			inWord := at > 0 && at < len(text) && lex.IsWord(rune(text[at-1])) && lex.IsWord(rune(text[at]))
			if escaped := strings.HasSuffix(text[:at], `\`) && !strings.HasSuffix(text[:at], `\\`); inWord || escaped {
				continue
			}
			if quote != "'" || !p.rules.Characters || openCharacter.MatchString(text[:at]) || unopenedCharacter.MatchString(text[at:]) {
				// A string seldom ends in a bracket or a separator of the code around it.
				p.add(start+at, start+at, quote, dropped+0.3*float64(at-len(strings.TrimRight(text[:at], ");,]} "))), "A quote is missing.")
			}
			switch {
			case at == len(text) || !strings.ContainsAny(text[at:at+1], "\"'`"):
			case text[at] != quote[0]:
				p.add(start+at, start+at+1, quote, wrongBracket, "The quotes do not match.")
			case at > 0 && text[at-1] == quote[0]:
				p.add(start+at, start+at+1, "", doubled, "A quote is typed twice.")
			case strings.HasPrefix(text[at+1:], `\`):
				p.add(start+at, start+at+2, `\`+quote, confused, "A backslash stands after its quote.")
				fallthrough
			default:
				p.add(start+at, start+at, `\`, confused, "A quote inside a string needs a backslash.")
				p.add(start+at, start+at+1, "", surplus, "A quote has no partner.")
			}
		}
	}
}

// straighten replaces a line's typographic characters, but not those inside a string.
func (p *proposer) straighten(tokens []lex.Token) {
	var text strings.Builder
	start, end := -1, 0
	for _, t := range tokens {
		if straight := plain.Replace(t.Text); straight != t.Text && t.Kind != lex.String {
			if start < 0 {
				start, end = t.Start, t.Start
			}
			text.WriteString(p.src[end:t.Start] + straight)
			end = t.End()
		}
	}
	if start >= 0 {
		p.add(start, end, text.String(), habit, "Typographic characters stand where plain ones belong.")
	}
}

// escapeInner reads all from a line's first double quote to a later one as one
// string, whose author forgot the backslashes.
func (p *proposer) escapeInner(start int, text string) {
	first := strings.IndexByte(text, '"')
	for last := len(text) - 1; first >= 0 && last > first; last-- {
		inner, after := text[first+1:last], strings.TrimSpace(text[last+1:])
		if text[last] != '"' || !strings.HasPrefix(after, ")") && !strings.HasPrefix(after, ",") && !strings.HasPrefix(after, ";") {
			continue
		}
		if escaped := strings.NewReplacer(`\"`, `\"`, `\\`, `\\`, `"`, `\"`).Replace(inner); escaped != inner {
			prior := surplus + 3*float64(strings.Count(inner, ",")) // a comma speaks for code between two strings
			if quotation.MatchString(inner) {
				prior = habit
			}
			p.add(start+first+1, start+last, escaped, prior, "Quotes inside a string need backslashes.")
		}
	}
}
