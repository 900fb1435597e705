package lang

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/spell"
)

// maxTried is how many sources of one name the command is left to choose among. It runs them all.
const maxTried = 3

// A Source is a place from which an unknown name may be imported.
type Source struct {
	Module string // the same for all ways to write the import
	Edit   patch.Edit
	// User is a file of the project that imports the name from there, or nil.
	User *File
	// Doubt, if set, is why the name may not be meant as this at all.
	Doubt string
}

// ImportFrom proposes to import the error's name from its sources, of which one may come several times. Where there
// is more than one, the project's own use decides, or else all but one must fail.
func (s *ErrorSite) ImportFrom(sources []Source) (proposals []Proposal) {
	name, users := s.Error.Name, map[string][]*File{}
	var distinct []Source
	for _, source := range sources {
		if !slices.ContainsFunc(distinct, func(other Source) bool { return other.Module == source.Module }) {
			distinct = append(distinct, source)
		}
		if source.User != nil {
			users[source.Module] = append(users[source.Module], source.User)
		}
	}
	usual := s.usualSource(distinct, users)
	for _, source := range distinct {
		p := Proposal{Patch: patch.Patch{source.Edit}, Why: name + " needs an import of " + source.Module + "."}
		switch {
		case source.Module == usual:
			p.Evidence = evidence.For(evidence.Rule, "%s takes %s from %s too.", users[usual][0].Path, name, usual)
		case len(distinct) == 1:
			p.Evidence = evidence.For(evidence.Rule, "No other module is known to provide %s.", name)
		case usual != "":
			p.Evidence = evidence.Against(evidence.Rival, "The project takes %s from %s.", name, usual)
		case len(distinct) <= maxTried:
			p.Evidence = evidence.For(evidence.Rule, "Of the sources of %s, %s is one that fits its use here.", name, source.Module)
		default:
			p.Evidence = evidence.Against(evidence.Rival, "%s has %d sources.", name, len(distinct))
		}
		if source.Doubt != "" && users[source.Module] == nil {
			p.Evidence = p.But(evidence.RealWords, "%s", source.Doubt)
		}
		proposals = append(proposals, p)
	}
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return int(b.Grade() - a.Grade()) })
	return proposals
}

// VariableDoubt returns why the error's name may be a variable and no import at all, or "". Some library has nearly any word.
func (s *ErrorSite) VariableDoubt() string {
	if name := s.Error.Name; name == strings.ToLower(name) && spell.IsWord(name) {
		return name + " may be something that is not written yet."
	}
	return ""
}

// usualSource returns the one module from which other files take the name for what this file does with it, or "".
func (s *ErrorSite) usualSource(sources []Source, users map[string][]*File) string {
	at := slices.IndexFunc(sources, func(source Source) bool { return users[source.Module] != nil })
	if len(users) != 1 {
		return ""
	}
	usual := sources[at].Module
	// Where a library has two packages of one name, each has its purpose, and one file does not make a habit.
	standard := slices.DeleteFunc(slices.Clone(sources), func(source Source) bool { return !s.isStandard(source.Module) })
	if len(standard) < 2 {
		return usual
	}
	for member := range s.MembersTaken(s.Error.Name) {
		if !slices.ContainsFunc(users[usual], func(f *File) bool { return f.MembersTaken(s.Error.Name)[member] }) {
			return ""
		}
	}
	if len(users[usual]) < 2 {
		return ""
	}
	return usual
}

// MembersTaken returns the names that follow a name and a dot in a file.
func (f *File) MembersTaken(name string) map[string]bool {
	members := map[string]bool{}
	for _, n := range f.Uses(name, f.Root) {
		if !IsMember(n) && n.Sibling(1).Is(".", "::") {
			members[n.Sibling(2).Text()] = true
		}
	}
	return members
}
