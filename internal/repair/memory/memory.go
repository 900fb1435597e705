// Package memory describes proven fixes so that they can be found and made again.
package memory

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/regexp"
)

// Describe returns a failure as it is remembered: without its place and its numbers.
func Describe(language string, d diag.Diagnostic) string {
	return strings.Join([]string{language, d.Type, diag.Valueless(d.Message)}, ": ")
}

var word = regexp.MustCompile(`\w+`)

// vector weighs the words of a failure, and half as much those of its code.
func vector(failure, code string) map[string]float64 {
	v := map[string]float64{}
	for _, w := range word.FindAllString(code, 200) {
		v[w] = 0.5
	}
	for _, w := range word.FindAllString(failure, 200) {
		v[w] = 1
	}
	return v
}

func cosine(a, b map[string]float64) float64 {
	var dot, aa, bb float64
	for w, x := range a {
		dot, aa = dot+x*b[w], aa+x*x
	}
	for _, y := range b {
		bb += y * y
	}
	return dot / math.Sqrt(max(aa*bb, 1e-9))
}

// bands is how many keys a fix is filed under, beside its failure's own.
const bands = 8

// Keys returns those under which a fix is filed. Each but the first is two
// min-hashes of its words, so that fixes which are alike probably share one.
func Keys(failure, code string) []int64 {
	hash := func(parts ...any) int64 {
		h := fnv.New64a()
		fmt.Fprint(h, parts...)
		sum := h.Sum64()
		return int64((sum ^ sum>>29) * 0x9e3779b97f4a7c15 >> 1)
	}
	keys, v := []int64{hash(failure)}, vector(failure, code)
	for band := range bands {
		least := [2]int64{math.MaxInt64, math.MaxInt64}
		for w := range v {
			least = [2]int64{min(least[0], hash(band, "a", w)), min(least[1], hash(band, "b", w))}
		}
		keys = append(keys, hash(band, least))
	}
	return keys
}

// minSimilarity is the cosine below which a fix is not recalled.
const minSimilarity = 0.55

// Nearest returns up to count of some fixes, those most like a failure first.
func Nearest(fixes []record.Fix, failure, code string, count int) []record.Fix {
	v, likeness := vector(failure, code), map[string]float64{}
	fixes = slices.DeleteFunc(fixes, func(f record.Fix) bool {
		likeness[f.ID] = cosine(v, vector(f.Failure, f.Code))
		return likeness[f.ID] < minSimilarity
	})
	slices.SortStableFunc(fixes, func(a, b record.Fix) int { return cmp.Compare(likeness[b.ID], likeness[a.ID]) })
	return fixes[:min(len(fixes), count)]
}
