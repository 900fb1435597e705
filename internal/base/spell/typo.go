package spell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"

	"github.com/darn/darn/internal/base/evidence"
)

var (
	prefixes = strings.Fields("anti de dis en im in mis multi non post pre re sub un")
	suffixes = strings.Fields("able d ed ee er ers es ing ly or r s")
	// particles are the short words that are run together with others: isint, tolist.
	particles = strings.Fields("as by is of on to")
)

// Typo says whether a name as it was typed is a slip for another. Fingers make non-words, so the words in which the
// two differ decide. The answer is the witness Typo or the objection RealWords. own, which may be nil, reports whether
// a word that no dictionary has is one of the project's.
func Typo(typed, meant string, own func(word string) bool) evidence.Evidence {
	a, b := Words(typed), Words(meant)
	if strings.Join(a, "") == strings.Join(b, "") {
		if affixed(typed) != affixed(meant) {
			return evidence.Against(evidence.RealWords, "%s and %s are both proper names, so %s may be missing.", typed, meant, typed)
		}
		return evidence.For(evidence.Typo, "%s differs from %s only in case or punctuation.", typed, meant)
	}
	a, b = differing(a, b)
	var slip string
	if len(a) == len(b) {
		// Each word that differs must be a slip by itself: x_prcie is not y_price.
		for i := range a {
			if a[i] == b[i] {
				continue
			}
			if slip = nonWord(a[i:i+1], b[i], own); slip == "" {
				break
			}
		}
	} else {
		slip = nonWord(a, strings.Join(b, ""), own)
	}
	switch {
	case slip == "" && (len(a) == 0 || slices.ContainsFunc(a, IsWord) || Near(typed, meant)):
		return evidence.Against(evidence.RealWords,
			"%s reads as a name of its own, so it may be missing or not written yet, and no slip for %s.", typed, meant)
	case slip == "":
		return evidence.Against(evidence.RealWords, "%s is too far from %s to be a slip for it.", typed, meant)
	case strings.EqualFold(slip, typed):
		return evidence.For(evidence.Typo, "%s is no word, and %s is its near neighbour.", typed, meant)
	}
	return evidence.For(evidence.Typo, "The %q in %s is no word, and %s is its near neighbour.", slip, typed, meant)
}

// IsTypo reports whether Typo finds a slip, by the dictionary alone.
func IsTypo(typed, meant string) bool { return Typo(typed, meant, nil).Grade() > evidence.Guess }

// affixed tells at which ends a name has an underscore, which sets it apart on purpose.
func affixed(name string) [2]bool {
	return [2]bool{strings.HasPrefix(name, "_") || strings.HasPrefix(name, "."), strings.HasSuffix(name, "_")}
}

// differing drops the words with which two names both begin or both end.
func differing(a, b []string) (_, _ []string) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// nonWord returns the first of some words that shows them to be a slip for what was meant, or "".
func nonWord(words []string, meant string, own func(string) bool) string {
	typed := strings.Join(words, "")
	distance := edlib.OSADamerauLevenshteinDistance(typed, meant)
	switch {
	case distance > 2 || meant == "":
		return ""
	case distance == 2 && (max(len(typed), len(meant)) < 6 || nearerWord(typed)):
		return ""
	case len(typed) <= 3 && len(typed) == len(meant) && edlib.LevenshteinDistance(typed, meant) == 1:
		return "" // abbreviations differ so: lhs and rhs
	case derived(typed, meant):
		return ""
	}
	for _, w := range words {
		first, _ := utf8.DecodeRuneInString(w)
		if len(w) > 1 && unicode.Is(unicode.Latin, first) && !IsWord(w) && (own == nil || !own(w)) {
			return w
		}
	}
	return ""
}

// nearerWord reports whether one slip leads from a word of the dictionary to what was typed.
func nearerWord(typed string) bool {
	for other := range oneSlip(typed) {
		if IsWord(string(other)) {
			return true
		}
	}
	return false
}

// derived reports whether two words share a stem, and differ in an affix or in a word that is run together with it:
// unmarshal and marshal, maxsize and minsize, xmin and ymin.
func derived(typed, meant string) bool {
	if undoubled(typed) == undoubled(meant) {
		return false
	}
	for i := 1; i < len(typed); i++ {
		head, tail := typed[:i], typed[i:]
		if other, ok := strings.CutSuffix(meant, tail); ok && alternates(tail, head, other, prefixes) {
			return true
		}
		if other, ok := strings.CutPrefix(meant, head); ok && alternates(head, tail, other, suffixes) {
			// Two endings of one sort are one word, once misspelled: indexs and indexes. Longer ones are words: isuint and isint.
			if len(other) > 2 && len(tail) > 2 || !strings.HasSuffix(other, tail) && (other == "" || !strings.HasSuffix(tail, other)) {
				return true
			}
		}
		// One letter tells the members of a family apart: aclose and close, posx and posy.
		if len(head) == 1 && IsWord(tail) && len(tail) > 2 && (meant == tail || meant[1:] == tail && !IsWord(meant)) {
			return true
		}
		if len(tail) == 1 && IsWord(head) && len(head) > 2 && meant[:len(meant)-1] == head && !IsWord(meant) {
			return true
		}
	}
	return false
}

// alternates reports whether a stem makes a name with the part that was typed, as it does with the other part.
func alternates(stem, typed, other string, affixes []string) bool {
	if len(stem) < 3 {
		return slices.Contains(particles, stem) && min(len(typed), len(other)) > 2 && IsWord(typed) && IsWord(other)
	}
	if slices.Contains(affixes, typed) && (other == "" || slices.Contains(affixes, other)) {
		return len(typed) > 1 || typed == "s" || strings.HasSuffix(stem, "e")
	}
	return IsWord(stem) && IsWord(typed) && (other == "" || IsWord(other))
}
