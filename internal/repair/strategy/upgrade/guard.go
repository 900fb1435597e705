package upgrade

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// Guard returns a strategy as it must behave after an upgrade. Code that worked has no slips, so a like name is no
// witness. No patch may take a private name, or drop what a call passes.
func (c *Case) Guard(s strategy.Strategy) strategy.Strategy {
	propose := s.Propose
	s.Propose = func(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		return func(yield func(strategy.Candidate) bool) {
			for candidate := range propose(ctx, p) {
				if c.admit(p, &candidate) && !yield(candidate) {
					return
				}
			}
		}
	}
	return s
}

func (c *Case) admit(p *strategy.Problem, candidate *strategy.Candidate) bool {
	if candidate.ByTool || candidate.Person != nil || candidate.Witness.Kind == evidence.UserDiff {
		return true
	}
	imported := len(candidate.Patch) > 0
	for _, e := range candidate.Patch {
		pack, src := p.Packs.For(e.File), p.Project.Read(e.File)
		if pack == nil || e.Start < 0 || e.End > len(src) {
			continue
		}
		was, is := pack.Syntax.Lexicon.Code(string(src[e.Start:e.End])), pack.Syntax.Lexicon.Code(e.Text)
		isPrivate := func(t lex.Token) bool {
			return strings.HasPrefix(t.Text, "_") && len(t.Text) > 1 && !hasWord(string(src), t.Text)
		}
		inArguments := p.Parse(e.File).Root.At(e.Start).Enclosing(pack.Kinds.Call...) != nil
		if slices.ContainsFunc(is, isPrivate) || inArguments && len(is) == 0 && slices.ContainsFunc(was, func(t lex.Token) bool { return t.Is(",") }) {
			return false
		}
		imported = imported && len(was) == 0 && slices.ContainsFunc(pack.Parse(e.File, []byte(e.Text)).Imports(), func(i lang.Import) bool {
			return c.concerns(pack, i.Module)
		})
	}
	switch kind := candidate.Witness.Kind; {
	case imported && candidate.Rule == "other-suggestion":
		candidate.Evidence = says("The compiler finds that very name in the new version, behind this import.")
	case kind == evidence.Typo || kind == evidence.Tests || kind == evidence.Precedent:
		candidate.Evidence = candidate.But(evidence.RealWords, "The line worked before the upgrade, so it has no slip.")
	}
	return true
}
