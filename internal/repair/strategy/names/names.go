// Package names repairs names: misspellings, imports, exports and paths.
package names

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// most is how many candidates each stage offers.
const most = 6

type stage = func() []strategy.Candidate

// Propose yields the repairs of a name that is unknown, unused or leads nowhere.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	s := errorSite(p)
	if s == nil {
		return strategy.Stages(most, func() []strategy.Candidate { return strays(ctx, p) })
	}
	if s.Withdrawn() {
		return strategy.Stages(most) // what the dependency names in its place is for the change strategy
	}
	names := s.Pack.Names
	by := func(rule string, repair lang.Repair) stage {
		return func() []strategy.Candidate {
			if repair == nil {
				return nil
			}
			return strategy.By(rule, strategy.From(repair(ctx, s), strategy.Tie/2))
		}
	}
	respelled := func() []strategy.Candidate { return respell(ctx, p, s) }
	imports := func() []strategy.Candidate { return withOtherImports(ctx, p, s, by("missing-import", names.Import)()) }
	stray := func() []strategy.Candidate { return strays(ctx, p) }
	return strategy.Stages(most, map[diag.Kind][]stage{
		diag.Undefined: {imports, respelled, by("joined-names", part), by("missing-import", names.Installed), stray},
		diag.Link:      {respelled},
		diag.Member:    {qualifiedImports(s, imports), by("missing-export", names.Export), respelled, stray},
		diag.Export:    {by("missing-export", names.Export), respelled, stray},
		diag.Module:    {by("wrong-path", rightPath), by("misspelled-module", rightModule)},
		diag.Path:      {by("wrong-path", rightPath)},
		diag.Unused:    {by("unused", dropUnused)},
		diag.Assertion: {stray},
	}[s.Error.Kind]...)
}

// Doubtful yields what to try when other strategies have failed: for a crash a
// slip elsewhere, and for an unknown variable a declaration, which is a guess.
func Doubtful(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return strategy.Stages(most, func() []strategy.Candidate {
		if p.First().Kind == diag.Crash {
			return strays(ctx, p)
		}
		s := errorSite(p)
		if s == nil || p.First().Kind != diag.Undefined || s.Pack.IsTest(s.Path) {
			return nil
		}
		return strategy.By("undeclared-variable", strategy.From(s.Pack.Names.Declare(ctx, s), 1))
	})
}

// errorSite returns the place of a problem's name. In C, an unknown type leads to
// parse errors.
func errorSite(p *strategy.Problem) *lang.ErrorSite {
	d := p.First()
	hasName := func(other diag.Diagnostic) bool { return other.Name != "" && other.Line <= d.Line }
	if i := slices.IndexFunc(p.Diagnostics, hasName); i >= 0 {
		d = p.Diagnostics[i]
	}
	return p.ErrorSite(d)
}

// qualifiedImports applies where a namespace lacks a name because its header is not included.
func qualifiedImports(s *lang.ErrorSite, imports stage) stage {
	return func() []strategy.Candidate {
		if outer, _, _ := strings.Cut(s.Error.Owner, "::"); outer == "" || outer != s.Pack.Names.Namespace {
			return nil
		}
		return imports()
	}
}

// isPlain reports whether the first of some imports is the only one with a witness.
func isPlain(imports []strategy.Candidate) bool {
	return len(imports) > 0 && imports[0].Grade() > evidence.Guess && (len(imports) == 1 || imports[1].Grade() == evidence.Guess)
}

// withOtherImports puts first the patch that also imports the file's other
// unknown names: one lost line may have brought them all.
func withOtherImports(ctx context.Context, p *strategy.Problem, s *lang.ErrorSite, imports []strategy.Candidate) []strategy.Candidate {
	if !isPlain(imports) {
		return imports
	}
	all, edits, seen := imports[0], slices.Clone(imports[0].Patch), []string{s.Error.Name}
	for _, d := range p.Report.Diagnostics {
		if d.Kind != diag.Undefined || d.File != s.Path || slices.Contains(seen, d.Name) || len(seen) > 20 || ctx.Err() != nil {
			continue
		}
		seen = append(seen, d.Name)
		other := strategy.From(s.Pack.Names.Import(ctx, &lang.ErrorSite{Site: s.Site, File: s.File, Error: d}), 0)
		if !isPlain(other) || slices.Contains(edits, other[0].Patch[0]) {
			continue
		}
		edits = append(edits, other[0].Patch[0])
		all.Patch, all.Why = slices.Concat(all.Patch, other[0].Patch), all.Why+" "+other[0].Why
		// A file's first import brings an empty line with it, and one is enough.
		if last, before := &all.Patch[len(all.Patch)-1], &all.Patch[len(all.Patch)-2]; last.Start == before.Start {
			if strings.HasSuffix(before.Text, "\n\n") {
				before.Text = strings.TrimSuffix(before.Text, "\n")
			} else if strings.HasPrefix(last.Text, "\n\n") {
				last.Text = last.Text[1:]
			}
		}
	}
	if len(edits) == len(imports[0].Patch) {
		return imports
	}
	imports[0].Cost++
	return append(imports, all)
}
