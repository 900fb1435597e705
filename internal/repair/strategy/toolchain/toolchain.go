// Package toolchain offers what the compiler or the linter itself suggests.
package toolchain

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// Propose yields the fixes that the tool calls safe.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return suggested(ctx, p, "safe-suggestion", printed(true))
}

// Doubtful yields its other suggestions.
func Doubtful(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return suggested(ctx, p, "other-suggestion", printed(false))
}

// QuickFixes yields those of the language's type checker.
func QuickFixes(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return suggested(ctx, p, "quick-fix", quickFixes)
}

// printed asks the tool that reported an error.
func printed(safe bool) lang.Repair {
	return func(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
		if s.Error.AtRunTime || s.Pack.Toolchain.Suggest == nil {
			return nil
		}
		return s.Pack.Toolchain.Suggest(ctx, s, safe)
	}
}

func suggested(ctx context.Context, p *strategy.Problem, rule string, ask lang.Repair) iter.Seq[strategy.Candidate] {
	return strategy.Stages(4, func() []strategy.Candidate {
		s := p.ErrorSite(p.First())
		if s == nil {
			return nil
		}
		proposals := ask(ctx, s)
		for i, proposal := range proposals {
			if onlySpacesComments(s, proposal.Patch) {
				proposals[i].Evidence = evidence.For(evidence.Compiler, "The tool asks for it, and only blanks in a comment change.")
			}
			// A compiler offers any name that is at all alike.
			if meant := replacement(s, proposal.Patch); meant != "" {
				for _, o := range s.Typo(s.Error.Name, meant).Against {
					proposals[i].Evidence = proposals[i].But(o.Kind, "%s", o.Text)
				}
			}
		}
		return strategy.By(rule, strategy.From(proposals, strategy.Tie/2))
	})
}

func onlySpacesComments(s *lang.ErrorSite, edits patch.Patch) bool {
	return !slices.ContainsFunc(edits, func(e patch.Edit) bool {
		return e.File != s.Path || e.End > len(s.Src) || strings.Trim(string(s.Src[e.Start:e.End])+e.Text, " ") != "" ||
			!s.Root.At(e.Start).IsComment() && !s.Root.At(e.Start).Up().IsComment()
	})
}

// replacement returns the name that a patch puts in place of the error's unknown one, or "".
func replacement(s *lang.ErrorSite, edits patch.Patch) string {
	if s.Error.Name == "" || s.Error.Kind == diag.Unused {
		return ""
	}
	names := func(text string) []string {
		return strings.FieldsFunc(text, func(c rune) bool { return !lex.IsWord(c) })
	}
	for _, e := range edits.In(s.Path) {
		if e.Start > e.End || e.End > len(s.Src) {
			continue
		}
		was, now := names(string(s.Src[e.Start:e.End])), names(e.Text)
		fresh := slices.IndexFunc(now, func(name string) bool { return !slices.Contains(was, name) })
		if fresh >= 0 && slices.Contains(was, s.Error.Name) && !slices.Contains(now, s.Error.Name) {
			return now[fresh]
		}
	}
	return ""
}
