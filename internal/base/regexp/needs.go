package regexp

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxNeeds is the most texts that are worth looking for.
const maxNeeds = 16

func (r *Regexp) mayMatch(s string) bool {
	needs := r.needs()
	for _, text := range needs {
		if strings.Contains(s, text) {
			return true
		}
	}
	return needs == nil
}

func needsOf(pattern string) []string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	return needs(parsed)
}

// needs returns some texts of which each match has one, the longer the better.
func needs(re *syntax.Regexp) (best []string) {
	offer := func(texts []string) {
		if shortest(texts) > shortest(best) {
			best = texts
		}
	}
	switch offer(spellings(re)); re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		offer(needs(re.Sub[0]))
	case syntax.OpConcat:
		run := []string{""}
		for _, part := range re.Sub {
			if run = joined(run, spellings(part)); run == nil {
				run = []string{""}
				offer(needs(part))
			}
			offer(run)
		}
	case syntax.OpAlternate:
		offer(either(re.Sub, needs))
	default:
	}
	return best
}

// spellings returns all that a pattern matches, or nil if that is much.
func spellings(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary, syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpLiteral:
		// A byte that is no character matches RuneError.
		if re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError) {
			return []string{string(re.Rune)}
		}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpAlternate:
		return either(re.Sub, spellings)
	case syntax.OpConcat:
		all := []string{""}
		for _, part := range re.Sub {
			all = joined(all, spellings(part))
		}
		return all
	default:
	}
	return nil
}

func either(choices []*syntax.Regexp, textsOf func(*syntax.Regexp) []string) (all []string) {
	for _, choice := range choices {
		texts := textsOf(choice)
		if all = append(all, texts...); texts == nil || len(all) > maxNeeds {
			return nil
		}
	}
	return all
}

func joined(starts, ends []string) (all []string) {
	if len(starts)*len(ends) > maxNeeds {
		return nil
	}
	for _, start := range starts {
		for _, end := range ends {
			all = append(all, start+end)
		}
	}
	return all
}

func shortest(texts []string) (length int) {
	for i, text := range texts {
		if i == 0 || len(text) < length {
			length = len(text)
		}
	}
	return length
}

// An Index knows which runs of three bytes some lines may have.
type Index [1 << 15]uint64

// IndexOf reads lines once, so that most patterns need not be tried on any.
func IndexOf(lines []string) *Index {
	x := &Index{}
	for _, line := range lines {
		for i, run := 0, 0; i < len(line); i++ {
			run = next(run, line[i])
			x[run>>6] |= 1 << (run & 63)
		}
	}
	return x
}

// next returns the number of the run that ends with a byte. It keeps seven bits of each.
func next(run int, b byte) int { return (run<<7 | int(b&127)) & (1<<21 - 1) }

// MayMatch is false if a pattern matches none of the lines.
func (x *Index) MayMatch(r *Regexp) bool {
	return r.needs() == nil || slices.ContainsFunc(r.needs(), x.mayHave)
}

func (x *Index) mayHave(text string) bool {
	for i, run := 0, 0; i < len(text); i++ {
		if run = next(run, text[i]); i >= 2 && x[run>>6]&(1<<(run&63)) == 0 {
			return false
		}
	}
	return true
}
