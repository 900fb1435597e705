package upgrade

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
)

const (
	quoted  = "(?:the |:\\w+:|\\{@link )?[`'\"\\[~#]*((?:\\w+(?:\\.|::))*\\w+)"
	instead = `(?i:renamed (?:to|as)|replaced (?:by|with)|in favou?r of|superseded by|moved to|` +
		`imported (?:from|as)|been renamed(?: to| as)?|\buse|\bimport|\bprefer|alias (?:for|of)|→|\btry|alternative(?: is|:)|specify) +` +
		quoted
	deprecation = `(?i:deprecat|rename|removed|replaced|moved)`
)

var saysGone = regexp.MustCompile(deprecation)

var prose = strings.Fields(`a an the it this that of in is to instead for with and or by be as from new one either your its
	something other these those directly`)

// advice matches the sentences in which an error or a warning gives a name's successor.
func advice(name string) []string {
	return append(mentions(name), name+`[^\n]{0,100}?`+instead)
}

// mentions matches those of any text, where the name must be marked as code and be the last of its path.
func mentions(name string) []string {
	marked := "[`'\"][\\w.:# ]*" + name + `(?:\([^)\n]*\))?` + "[`'\"]+"
	return []string{
		marked + `[^\n\x60]{0,100}?(?:\n[ \t]*[^-\n\x60][^\n\x60]{0,60}?)??` + instead,
		`(?i:renam|replac|\bmov)[^\n]*?` + marked + ` +(?:to|with|by|->|→|=>) +` + quoted,
	}
}

// opening matches a note in the first statements of a declaration, which need not name it.
func opening(string) []string { return []string{deprecation + `.*?(?:\n.*?)??` + instead} }

var speaksOfParameter = regexp.MustCompile(`(?i)\b(param|argument|option|keyword)`)

// notes matches what stands above a declaration, and aliases.
func notes(name string) []string {
	declared := `(?:func(?: \([^)]*\))?|def|fn|function|class|type|var|const|let|struct|static) +` + name
	note := `(?:[ \t]*(?://|/?\*|#\[|@|since|note|\)\]).*\n)`
	return []string{
		deprecation + `.*?(?:\n.*?)??` + instead + `.*\n` + note + `*[ \t\w()<>,.\[\]]*(?:` + declared + `|` + name + `[(<:?])`,
		`(?m)^\s*(?:(?:export|pub|var|const|let|type) +|exports\.)+` + name + ` *= *((?:\w+\.)*\w+);?\s*$`,
		`(?:export|pub use)\b[^;]*?\b(\w+) as ` + name,
	}
}

// successors returns the names that a text gives in place of an old one, the most often given first.
func successors(old, text string, patterns func(name string) []string) (found []string) {
	count := map[string]int{}
	for _, pattern := range patterns(`\b` + regexp.QuoteMeta(old) + `\b`) {
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			next := m[1]
			if strings.HasSuffix(pattern, instead) && !saysGone.MatchString(m[0]+lineBefore(text, m[0])) {
				continue
			}
			if strings.Contains(m[0], "imported from") && !strings.HasSuffix(next, "."+old) {
				next = strings.ToLower(next) + "." + old
			}
			if count[next]++; count[next] == 1 && next != old && !slices.Contains(prose, strings.ToLower(next)) && isIdentifier(next[:1]) {
				found = append(found, next)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return count[b] - count[a] })
	return found
}

// lineBefore returns what stands before a part of a text on its line.
func lineBefore(text, part string) string {
	before, _, _ := strings.Cut(text, part)
	return before[strings.LastIndexByte(before, '\n')+1:]
}

var (
	// wraps matches a sentence that asks for an argument to be put into a function.
	wraps = regexp.MustCompile(`(?is)\b(?:passing|passed|plain|raw|textual)\b.*?(?:\buse|wrap\w* (?:it )?(?:in|with)|declared as) ` +
		`(?:the )?\W?(\w+)\(`)
	// keepsDefault matches the argument with which a call stays as it was.
	keepsDefault = regexp.MustCompile(`(?i)\b(\w+) ?= ?([\w."'-]*[\w"'])\W* (?:explicitly )?to (?:retain|keep|preserve|maintain)\b|` +
		`\bto (?:retain|keep|preserve|maintain)\b[^.]*?\b(\w+) ?= ?([\w."'-]*[\w"'])`)
	speaksOfDefault = regexp.MustCompile(`(?i)\bdefault`)
	hasNoEffect     = regexp.MustCompile(`(?i)no effect|is (ignored|unused|not used)|no longer (used|needed)|does nothing`)
)

func hasWord(text, word string) bool {
	for at := 0; word != ""; at += len(word) {
		next := strings.Index(text[at:], word)
		if at += next; next < 0 {
			return false
		}
		if end := at + len(word); (at == 0 || !lex.IsWord(rune(text[at-1]))) && (end == len(text) || !lex.IsWord(rune(text[end]))) {
			return true
		}
	}
	return false
}

var separator = regexp.MustCompile(`\.|::`)

func lastName(dotted string) string {
	parts := separator.Split(dotted, -1)
	return parts[len(parts)-1]
}
