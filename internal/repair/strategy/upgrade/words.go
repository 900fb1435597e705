package upgrade

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
)

const (
	quoted  = "(?:the |:\\w+:|\\{@link )?[`'\"\\[~#]*((?:\\w+(?:\\.|::))*\\w+)"
	instead = `(?i:renamed (?:to|as)|replaced (?:by|with)|in favou?r of|superseded by|moved to|` +
		`imported (?:from|as)|(?:has )?been renamed|\buse|\bimport|\bprefer|alias (?:for|of)|→|\btry|alternative(?: is|:)|specify) +` + quoted
	deprecation = `(?i:deprecat|renamed|removed|replaced|moved)`
)

var saysGone = regexp.MustCompile(deprecation)

var prose = strings.Fields(`a an the it this that of in is to instead for with and or by be as from new one either your its
	something other these those directly`)

// successors returns the names that a dependency's text gives in place of an old
// one, the most often given first.
func successors(old, text string) []string {
	name := `\b` + regexp.QuoteMeta(old) + `\b`
	declared := `(?:func(?: \([^)]*\))?|def|fn|function|class|type|var|const|let|struct|static) +` + name
	note := `(?:[ \t]*(?://|/?\*|#\[|@|since|note|\)\]).*\n)`
	count := map[string]int{}
	var found []string
	for i, pattern := range []string{
		// A sentence that names it.
		name + `[^\n]{0,100}?(?:\n[^\n]{0,60}?)??` + instead,
		`(?i:renamed?|replaced?) ` + "[`'\"]*" + `[\w.]*` + name + "[`'\"()]*" + ` (?:to|with|by) ` + quoted,
		// A note above its declaration, or at the start of its body.
		deprecation + `.*?(?:\n.*?)??` + instead + `.*\n` + note + `*[ \t\w()]*(?:` + declared + `|` + name + `[(<:])`,
		declared + `.*\n(?:[^\n]*\S[^\n]*\n|\n[ \t]+\S.*\n){0,6}?.*?` + deprecation + `.*?(?:\n.*?)??` + instead,
		// An alias, or a body that only passes its arguments on.
		`(?m)^\s*(?:(?:export|pub|var|const|let|type) +|exports\.)*` + name + ` *= *((?:\w+\.)*\w+);?\s*$`,
		`\b(\w+) as ` + name,
		declared + `[^{\n]*[{:]\s*(?:return +)?(?:\w+\.)?(\w+)\((?:[\w.*]+(?:, *)?)*\);?\s*(?:\}|\n\n|\n\S)`,
	} {
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			next := m[1]
			if i == 0 && !saysGone.MatchString(m[0]+lineBefore(text, m[0])) {
				continue
			}
			if strings.Contains(m[0], "imported from") && !strings.HasSuffix(next, "."+old) {
				next = strings.ToLower(next) + "." + old
			}
			if count[next]++; count[next] == 1 && next != old && !slices.Contains(prose, strings.ToLower(next)) &&
				(next[0] < '0' || next[0] > '9') {
				found = append(found, next)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return count[b] - count[a] })
	return found[:min(len(found), 3)]
}

// lineBefore returns what stands before a part of a text on its line.
func lineBefore(text, part string) string {
	before, _, _ := strings.Cut(text, part)
	return before[strings.LastIndexByte(before, '\n')+1:]
}

var (
	// wraps matches a sentence that asks for an argument to be put into a function.
	wraps = regexp.MustCompile(`(?is)\b(?:passing|passed|plain|raw|textual)\b.*?(?:\buse|wrap\w* (?:it )?(?:in|with)|declared as) (?:the )?\W?(\w+)\(`)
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
