package spell

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/regexp"
)

// english is SCOWL's list, sorted: see english.sh and LICENSE-scowl.
//
//go:embed english.txt.gz
var english []byte

// jargon holds the programmers' words and abbreviations that dictionaries lack.
//
//go:embed jargon.txt
var jargon string

var dictionary = sync.OnceValue(func() [][]string {
	var text []byte
	r, err := gzip.NewReader(bytes.NewReader(english))
	if err == nil {
		text, err = io.ReadAll(r)
	}
	if err != nil {
		panic("the embedded word list is damaged: " + err.Error())
	}
	return [][]string{strings.Fields(string(text)), slices.Sorted(strings.FieldsSeq(jargon))}
})

// IsWord reports whether a word in lower case is English, or common among programmers.
func IsWord(word string) bool {
	return slices.ContainsFunc(dictionary(), func(list []string) bool {
		_, found := slices.BinarySearch(list, word)
		return found
	})
}

var (
	// A run of capitals gives its last one to the word that follows, as in HTTPServer, but not in userIDs.
	afterAcronym = regexp.MustCompile(`(\p{Lu})(\p{Lu}(?:[^\P{Ll}s]|s\p{Ll}))`)
	word         = regexp.MustCompile(`\p{Lu}+[\p{Ll}\p{Lo}\p{M}]*|[\p{Ll}\p{Lo}\p{M}]+|\p{N}+`)
)

// Words splits a name at its capitals, digits and marks, and returns the parts in lower case.
func Words(name string) []string {
	words := word.FindAllString(afterAcronym.ReplaceAllString(name, "$1 $2"), -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}
