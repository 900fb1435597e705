package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
)

// maxWordBytes is how much of a project is read for its words.
const maxWordBytes = 4 << 20

// Typo says whether an unknown name in a file is a slip for another name. Every patch that replaces an unknown name,
// path or key must meet this test. The answer is the witness Typo, or the objection RealWords if the part that differs
// is a word of English, of the project, of its language's library, or of the names that a dependency is known to have.
func (packs Packs) Typo(project *source.Project, file, typed, meant string, library ...string) evidence.Evidence {
	return spell.Typo(typed, meant, func(word string) bool {
		files := slices.DeleteFunc(slices.Clone(project.Files()), func(other string) bool { return path.Ext(other) != path.Ext(file) })
		known := library
		if pack := packs.For(file); pack != nil {
			known = slices.Concat(library, pack.Names.Builtins, pack.Names.Members, pack.Names.Modules)
			files = append([]string{file}, pack.Neighbours(project, file)...)
		}
		if hasWord([]byte(strings.Join(known, " ")), word, typed) {
			return true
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
func (s *ErrorSite) Typo(typed, meant string, library ...string) evidence.Evidence {
	return Packs{s.Pack}.Typo(s.Project, s.Path, typed, meant, library...)
}

// Neighbours returns the known names that an unknown one in the error's file may be a slip for, the nearest first.
func (s *ErrorSite) Neighbours(typed string, known []string) []spell.Neighbour {
	return spell.Neighbours(typed, known, func(typed, meant string) evidence.Evidence { return s.Typo(typed, meant) })
}

var withdrawn = regexp.MustCompile(`(?i)\b(is|are|was|were|been) (now )?(an? )?(deprecated|renamed|removed|replaced|moved)\b`)

// Withdrawn reports whether the error says that a dependency has dropped what the code asks for. That is no slip.
func (s *ErrorSite) Withdrawn() bool { return withdrawn.MatchString(s.Error.Message) }

// hasWord reports whether a word is part of a name in a text, other than the name in doubt.
func hasWord(text []byte, word, doubted string) bool {
	const longestName = 80 // longer runs are data
	lower := bytes.ToLower(text)
	if !bytes.Contains(lower, []byte(word)) {
		return false
	}
	isMark := func(c rune) bool { return !lex.IsWord(c) }
	// A path is several names, and a mention of the name in doubt vouches for nothing.
	inDoubt := strings.FieldsFunc(strings.ToLower(doubted), isMark)
	for name := range strings.FieldsFuncSeq(string(text), isMark) {
		folded := strings.ToLower(name)
		if len(name) <= longestName && strings.Contains(folded, word) && !slices.Contains(inDoubt, folded) &&
			slices.Contains(spell.Words(name), word) {
			return true
		}
	}
	return false
}
