package names

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
)

// part puts back the mark that is lost between two known names, which then read as one that is unknown.
func part(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	use := s.Named()
	name := use.Text()
	isVariable := func(word string) bool {
		d := s.Declared(word, use)
		return d.Name != nil && !d.By.Is(s.Pack.Kinds.Function...)
	}
	for at := 1; at < len(name); at++ {
		left, right := name[:at], name[at:]
		var marks []string
		switch {
		case !isVariable(left):
		case s.CallOf(use) != nil && slices.Contains(s.Pack.Names.Members, right):
			marks = []string{"."}
		case s.CallOf(use) == nil && isVariable(right):
			marks = separators(s, use.Sibling(1).Is("="), use.Enclosing(s.Pack.Kinds.Index...) != nil)
		}
		for _, mark := range marks {
			p := lang.Propose(`A "`+mark+`" is missing inside `+name+".", s.Replace(use, "%s", left+mark+right))
			p.Evidence = evidence.For(evidence.Typo, "%s is no word, and is %s and %s run together.", name, left, right)
			// Whoever parts words by a capital or an underscore means one name.
			if spell.IsWord(strings.ToLower(name)) || strings.ToLower(right[:1]) != right[:1] || right[0] == '_' || left[at-1] == '_' {
				p.Evidence = evidence.Against(evidence.RealWords, "%s reads as a name of its own, so it may be missing.", name)
			}
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// separators returns the marks that may part two values, before an assignment's sign or within an index.
func separators(s *lang.ErrorSite, assigned, indexes bool) []string {
	switch {
	case assigned && slices.Contains(s.Pack.Syntax.Marks, ";"):
		return []string{";"}
	case indexes:
		return []string{":"}
	}
	return []string{","}
}
