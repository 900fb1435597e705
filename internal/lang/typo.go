package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
)

// maxWordBytes is how much of a project is read for its words.
const maxWordBytes = 4 << 20

// Typo says whether an unknown name in a file is a slip for another name. Every patch that replaces an unknown name,
// path or key must meet this test. The answer is the witness Typo, or the objection RealWords if the part that differs
// is a word of English, of the project or of its language's library.
func (packs Packs) Typo(project *source.Project, file, typed, meant string) evidence.Evidence {
	return spell.Typo(typed, meant, func(word string) bool {
		files := slices.DeleteFunc(slices.Clone(project.Files()), func(other string) bool { return path.Ext(other) != path.Ext(file) })
		if pack := packs.For(file); pack != nil {
			library := slices.Concat(pack.Names.Builtins, pack.Names.Members, pack.Names.Modules)
			if hasWord([]byte(strings.Join(library, " ")), word, "") {
				return true
			}
			files = append([]string{file}, pack.Neighbours(project, file)...)
		}
		size := 0
		for _, other := range files {
			src := project.Read(other)
			if hasWord(src, word, typed) {
				return true
			}
			if size += len(src); size > maxWordBytes {
				break
			}
		}
		return false
	})
}

// Typo says whether an unknown name in the error's file is a slip for another.
func (s *ErrorSite) Typo(typed, meant string) evidence.Evidence {
	return Packs{s.Pack}.Typo(s.Project, s.Path, typed, meant)
}

// hasWord reports whether a word is part of a name in a text, other than the name in doubt.
func hasWord(text []byte, word, doubted string) bool {
	const longestName = 80 // longer runs are data
	lower := bytes.ToLower(text)
	if !bytes.Contains(lower, []byte(word)) {
		return false
	}
	doubted = strings.ToLower(doubted)
	for name := range strings.FieldsFuncSeq(string(text), func(c rune) bool { return !lex.IsWord(c) }) {
		folded := strings.ToLower(name)
		if len(name) > longestName || !strings.Contains(folded, word) {
			continue
		}
		// A path is several names, and a mention of the name in doubt vouches for nothing.
		if !slices.Contains(strings.FieldsFunc(doubted, func(c rune) bool { return !lex.IsWord(c) }), folded) &&
			slices.Contains(spell.Words(name), word) {
			return true
		}
	}
	return false
}
