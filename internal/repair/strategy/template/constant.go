package template

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// assignedConstant makes a variable of a constant that is assigned. The assignment may as well be the mistake,
// so only a local one that is plainly updated has a witness.
func assignedConstant(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	t := s.Pack.Templates
	if t.Constant == nil || !t.Constant.MatchString(s.Error.Message) {
		return nil
	}
	for _, use := range s.OnLine(s.Pack.Kinds.Identifier...) {
		name, update := use.Text(), updateOf(s.File, use)
		d := s.Declared(name, use)
		word := constantWord(s.File, d)
		if update == nil || word == nil {
			continue
		}
		edit := patch.Edit{File: s.Path, Start: word.Start, End: word.End + 1, Text: t.Variable[word.Kind]}
		isStep := s.IsDropped(update) || update.Parent.Is(s.Pack.Kinds.Block...) ||
			update.Parent.Is(s.Pack.Kinds.Loop...) && update.Field != "condition"
		isShared := s.Function(d.Name) != s.Function(use) || word.Sibling(1).Is("(")
		proposals = append(proposals, lang.Propose(name+" is assigned again, so it cannot be a constant.", edit).
			Because("The code that declares "+name+" also updates it, and the edit only lets that happen.").
			Unless(!isStep, evidence.Rival, "The assignment stands inside an expression, where a comparison may be meant.").
			Unless(isShared || len(name) > 1 && name == strings.ToUpper(name), evidence.AsMeant,
				name+" is declared as a constant for other code to rely on, so the assignment may be the mistake."))
	}
	return proposals
}

// updateOf returns the assignment or the increment that changes a variable at one of its uses, or nil.
func updateOf(f *lang.File, use *tree.Node) *tree.Node {
	assignment := use.Enclosing(f.Pack.Kinds.Assignment...)
	switch {
	case lang.IsMember(use):
		return nil
	case use.Sibling(1).Is("++", "--") || use.Sibling(-1).Is("++", "--"):
		return use.Parent
	case assignment.Child("left").Contains(use) && assignment.Child("left").Text() == use.Text():
		return assignment
	}
	return nil
}

// constantWord returns the keyword that makes a declaration that of a constant, or nil.
func constantWord(f *lang.File, d lang.Declaration) *tree.Node {
	for _, declaration := range []*tree.Node{d.By, d.By.Up()} {
		if declaration == f.Root || declaration.Is(f.Pack.Kinds.Block...) {
			break
		}
		for word := range declaration.All() {
			if _, ok := f.Pack.Templates.Variable[word.Kind]; ok && word.End < d.Name.Start {
				return word
			}
		}
	}
	return nil
}
