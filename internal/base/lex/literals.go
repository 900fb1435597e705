package lex

import (
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

var number = regexp.MustCompile(`^(0[xXbBoO][\da-fA-F_]+|[\d_]+([eE]\d*)?)([uUlLfFdDn]{0,3}|_?[iuf](8|16|32|64|128|size))$`)

// IsNumber reports whether a token that begins with a digit is a number in some language, and no name run into one.
func IsNumber(text string) bool { return number.MatchString(text) }

// quoted returns the string that s begins with, or a length of 0.
func (r Rules) quoted(s string) (Kind, int) {
	for i, quotes := range [][]string{r.LongQuotes, r.Quotes} {
		for _, quote := range quotes {
			if !strings.HasPrefix(s, quote) {
				continue
			}
			if size := r.stringLength(s, quote, i == 0); size > 0 {
				return String, size
			}
			return Unclosed, max(lineLength(s), 1)
		}
	}
	return String, 0
}

// stringLength returns 0 for a string that does not end.
func (r Rules) stringLength(s, quote string, long bool) int {
	depth := 0 // of the braces in a template's code
	for i := len(quote); i < len(s); i++ {
		switch {
		case s[i] == '\\' && quote != r.RawQuote:
			if i++; strings.HasPrefix(s[min(i, len(s)):], "\r\n") {
				i++
			}
		case s[i] == '\n' && !long:
			return 0
		case r.Templates && quote == "`" && s[i] == '{' && (depth > 0 || s[i-1] == '$'):
			depth++
		case depth > 0 && s[i] == '}':
			depth--
		case depth == 0 && strings.HasPrefix(s[i:], quote):
			return i + len(quote)
		}
	}
	return 0
}

// rawLength returns the length of Rust's r"…" or r#"…"#, or 0.
func rawLength(s string) int {
	rest, raw := strings.CutPrefix(strings.TrimPrefix(s, "b"), "r")
	body := strings.TrimLeft(rest, "#")
	if !raw || !strings.HasPrefix(body, `"`) {
		return 0
	}
	_, after, closed := strings.Cut(body[1:], `"`+rest[:len(rest)-len(body)])
	if !closed {
		return 0
	}
	return len(s) - len(after)
}

func directiveLength(s string) int {
	size := lineLength(s)
	for s[size-1] == '\\' && strings.Contains(s[size:], "\n") {
		size += strings.IndexByte(s[size:], '\n') + 1
		size += lineLength(s[size:])
	}
	return size
}

// startsOperand reports whether a slash after a token begins a regular
// expression, and does not divide or close a tag.
func startsOperand(last Token) bool {
	return last.Kind == Mark && !last.Is(")", "]", "}", "<", "++", "--") || last.Text == "return"
}

func regexLength(s string) int {
	inClass := false
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = s[i] == '['
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return 0
}
