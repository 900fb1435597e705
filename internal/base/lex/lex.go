// Package lex splits source into tokens. It never gives up, so it serves for
// files that do not parse.
package lex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Rules says how a language writes its comments and strings.
type Rules struct {
	LineComment string   // with "//", /* */ is a comment too
	Quotes      []string // of strings that end with their line
	LongQuotes  []string // of those that may not; they are tried first
	RawQuote    string   // the long quote in which a backslash is plain text
	Templates   bool     // ${…} in backquotes holds code, and /…/ is a literal
	Characters  bool     // '…' holds one character
	Lifetimes   bool     // 'a is a word, and r#"…"# a string
	Directives  bool     // a line that begins with # is one token
}

// A Kind is a sort of token.
type Kind uint8

// The kinds of token.
const (
	Word     Kind = iota
	Number        // letters that follow its digits included
	String        // or another literal that is read as a whole
	Unclosed      // a string without its end; it stops with its line
	Mark          // punctuation or an operator
	Stray         // a character that the language does not use
	Comment
)

// A Token is a piece of source.
type Token struct {
	Text   string
	Start  int
	Indent int // of its line, in columns, if the token is first on it; else -1
	Kind   Kind
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Is reports whether the token is one of some texts.
func (t Token) Is(texts ...string) bool { return slices.Contains(texts, t.Text) }

// First reports whether the token begins its line.
func (t Token) First() bool { return t.Indent >= 0 }

// IsDirective reports whether a token is a line for the preprocessor.
func (r Rules) IsDirective(t Token) bool { return r.Directives && t.First() && t.Text[0] == '#' }

// The longer come first.
var operators = strings.Fields(`=== !== ... **= <<= >>= ..= == != <= >= && || ++ -- += -= *= /= %= &= |= ^= -> => :: := .. ** << ?. ??`)

// Code returns the tokens of src, without comments.
func (r Rules) Code(src string) []Token { return r.scan(src, false) }

// All returns the tokens of src, comments included.
func (r Rules) All(src string) []Token { return r.scan(src, true) }

func (r Rules) scan(src string, comments bool) []Token {
	var tokens []Token
	last := Token{Kind: Mark, Text: ";"}
	at, indent := len(src)-len(strings.TrimPrefix(src, "\uFEFF")), 0
	for at < len(src) {
		switch c := src[at]; {
		case c == '\n':
			indent = 0
		case c == ' ' && indent >= 0:
			indent++
		case c == '\t' && indent >= 0:
			indent += 4 - indent%4
		case c == '\\' && (strings.HasPrefix(src[at+1:], "\n") || strings.HasPrefix(src[at+1:], "\r\n")):
			at += strings.IndexByte(src[at:], '\n')
		case !strings.ContainsRune(" \t\r\f\v", rune(c)):
			kind, size := r.next(src[at:], indent >= 0, last)
			t := Token{Text: src[at : at+size], Start: at, Indent: indent, Kind: kind}
			if kind != Comment {
				last, indent = t, -1
			}
			if kind != Comment || comments {
				tokens = append(tokens, t)
			}
			at += size - 1
		}
		at++
	}
	return tokens
}

// next returns the kind and the length of the token that s begins with.
func (r Rules) next(s string, first bool, last Token) (Kind, int) {
	c, size := utf8.DecodeRuneInString(s)
	switch {
	case r.LineComment != "" && strings.HasPrefix(s, r.LineComment):
		return Comment, lineLength(s)
	case r.LineComment == "//" && strings.HasPrefix(s, "/*") && strings.Contains(s[2:], "*/"):
		return Comment, strings.Index(s[2:], "*/") + 4
	case r.Directives && first && c == '#':
		return String, directiveLength(s)
	case r.Lifetimes && rawLength(s) > 0:
		return String, rawLength(s)
	case r.Lifetimes && c == '\'' && wordLength(s[1:]) > 0 && !strings.HasPrefix(s[1+wordLength(s[1:]):], "'"):
		return Word, 1 + wordLength(s[1:])
	case r.Templates && c == '/' && startsOperand(last) && regexLength(s) > 0:
		return String, regexLength(s)
	case unicode.IsDigit(c):
		return Number, wordLength(s)
	case IsWord(c):
		return Word, wordLength(s)
	}
	if kind, size := r.quoted(s); size > 0 {
		return kind, size
	}
	for _, operator := range operators {
		if strings.HasPrefix(s, operator) {
			return Mark, len(operator)
		}
	}
	if c < ' ' || c > '~' || c == '\\' || c == '`' {
		return Stray, size
	}
	return Mark, 1
}

// IsWord reports whether a character may be part of a name.
func IsWord(c rune) bool { return c == '_' || c == '$' || unicode.IsLetter(c) || unicode.IsDigit(c) }

func wordLength(s string) int { return len(s) - len(strings.TrimLeftFunc(s, IsWord)) }

func lineLength(s string) int {
	line, _, _ := strings.Cut(s, "\n")
	return len(strings.TrimRight(line, "\r"))
}
