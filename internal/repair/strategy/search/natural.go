package search

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// shortStatement is how many tokens an edit may take out at no extra cost.
const shortStatement = 20

// A passage is some lines as they are, which many edits are compared with.
type passage struct {
	tokens []string
	grams  map[[3]string]int
	idle   int
}

func (m *mutator) passage(start, end int) *passage {
	at := [2]int{start, end}
	if m.passages[at] == nil {
		tokens := m.tokens(string(m.Src[start:end]))
		m.passages[at] = &passage{tokens, trigrams(tokens), idle(tokens)}
	}
	return m.passages[at]
}

func trigrams(tokens []string) map[[3]string]int {
	grams := map[[3]string]int{}
	for i := 2; i < len(tokens); i++ {
		grams[[3]string(tokens[i-2:])]++
	}
	return grams
}

// oddness is how much less natural some lines are after an edit. People write
// what they have written elsewhere in the file, use what they declare, seldom
// compare a thing with itself, and do not write a long passage by mistake.
func (m *mutator) oddness(was *passage, now []string) (odd float64) {
	old, own := was.tokens, was.grams
	fresh, familiar := 0.0, 0.0
	for i := 2; i < len(now); i++ {
		if gram := [3]string(now[i-2:]); own[gram] == 0 {
			if fresh++; m.grams[gram] > 0 {
				familiar++
			}
		}
	}
	if fresh > 0 {
		odd -= 0.6 * familiar / fresh
	}
	// A long passage says things twice for good reasons.
	if more := idle(now) - was.idle; more > 0 || len(old) <= 3*shortStatement {
		odd += 1.5 * float64(more)
	}
	odd += 0.05 * float64(max(len(old)-len(now)-shortStatement, 0))
	if m.scope == nil {
		return odd
	}
	change := map[string]int{}
	for _, t := range old {
		change[t]--
	}
	for _, t := range now {
		change[t]++
	}
	for name, more := range change {
		if reads, ok := m.scope.reads[name]; ok && reads == 0 && more > 0 {
			odd -= 1.5
		} else if ok && reads > 0 && reads+more <= 0 {
			odd += 1.5
		}
	}
	return odd
}

var (
	// needless matches tokens, with a blank on each side, that do nothing: a neutral number, or a slice from 0.
	needless = regexp.MustCompile(` ([-+*/%]|[-+*]=) 0 | ([*/%]|//|\*\*|\*=) 1 |[^*/%-] (1 \*|0 [*+]) | \[ 0 : `)
	joiner   = regexp.MustCompile(` (?:&&|\|\||and|or|if|while|return|=>|;|\{|:) `)
)

// idle counts the places at which some tokens do nothing, or say a thing twice.
func idle(tokens []string) int {
	text := " " + strings.Join(tokens, " ") + " "
	count, terms := len(needless.FindAllString(text, -1)), map[string]bool{}
	for _, term := range joiner.Split(text, -1) {
		if term = strings.Trim(term, "() "); terms[term] && strings.ContainsAny(term, "<>=") {
			count++
		}
		terms[term] = true
	}
	for i := 2; i < len(tokens); i++ {
		a, op, b := tokens[i-2], tokens[i-1], tokens[i]
		last := i+1 == len(tokens) || slices.Contains([]string{")", ";", ",", "{", ":", "]"}, tokens[i+1])
		alone := last && (i == 2 || tokens[i-3] != ".")
		if a == b && (alone && class(op) != 0 && op != "*" && op != "+=" || op == "," && neighbours(a) != nil && a != "0") {
			count++
		}
	}
	return count
}
