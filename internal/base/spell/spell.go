// Package spell measures how easily one word is mistyped as another, and tells slips from real words.
package spell

import (
	"math"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Slips returns about how many slips of the fingers lie between a word as it
// was typed and another, or +Inf if that is too many for words so short.
func Slips(typed, meant string) float64 {
	if typed == meant || max(len(typed)-len(meant), len(meant)-len(typed)) > 3 {
		return math.Inf(1)
	}
	a, b := strings.ToLower(typed), strings.ToLower(meant)
	if strings.ReplaceAll(a, "_", "") == strings.ReplaceAll(b, "_", "") {
		return 0.6
	}
	distance, longer := edlib.OSADamerauLevenshteinDistance(a, b), max(len(a), len(b))
	if distance > 2 || distance == 2 && longer < 6 || longer < 2 {
		return math.Inf(1)
	}
	slips := float64(distance)
	switch {
	case edlib.OSADamerauLevenshteinDistance(typed, meant) > distance:
		slips += 0.6 // the case is wrong too
	case distance > 1:
	case undoubled(a) == undoubled(b):
		slips = 0.8
	case len(a) == len(b) && edlib.LevenshteinDistance(a, b) == 2:
		slips = 0.8 // two letters changed places
	case len(a) >= len(b):
		slips = 1.4 // of all the wrong letters, this one
	}
	return slips
}

// Near reports whether a word may be a slip for another.
func Near(typed, meant string) bool { return !math.IsInf(Slips(typed, meant), 1) }

func undoubled(word string) string {
	var out []byte
	for i := range len(word) {
		if i == 0 || word[i] != word[i-1] {
			out = append(out, word[i])
		}
	}
	return string(out)
}
