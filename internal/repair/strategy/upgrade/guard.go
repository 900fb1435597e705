package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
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
	if Objection(p, candidate.Patch) != "" {
		return false
	}
	imported := len(candidate.Patch) > 0
	for _, e := range candidate.Patch {
		pack, src := p.Packs.For(e.File), p.Project.Read(e.File)
		if pack == nil || e.Start < 0 || e.End > len(src) {
			continue
		}
		imported = imported && len(bytes.TrimSpace(src[e.Start:e.End])) == 0 && c.Concerns(pack.Parse(e.File, []byte(e.Text)))
	}
	switch kind := candidate.Witness.Kind; {
	case imported && candidate.Rule == "other-suggestion":
		candidate.Evidence = says("The compiler finds that very name in the new version, behind this import.")
	case kind == evidence.Typo || kind == evidence.Tests || kind == evidence.Precedent:
		candidate.Evidence = candidate.But(evidence.RealWords, "The line worked before the upgrade, so it has no slip.")
	}
	return true
}

// Objection says why a patch is no way to follow an upgrade, or returns "".
func Objection(p *strategy.Problem, edits patch.Patch) string {
	switch {
	case takesPrivate(p, edits):
		return "it uses a private name of the dependency"
	case anyFile(p, edits, dropsArgument):
		return "it drops an argument"
	}
	return ""
}

func anyFile(p *strategy.Problem, edits patch.Patch, holds func(before, after *lang.File) bool) bool {
	after, err := p.Project.Apply(edits)
	return err == nil && slices.ContainsFunc(edits.Files(), func(file string) bool {
		was, is := p.Parse(file), p.Packs.Parse(after, file)
		return was != nil && is != nil && holds(was, is)
	})
}

func takesPrivate(p *strategy.Problem, edits patch.Patch) bool {
	return anyFile(p, edits, func(before, after *lang.File) bool {
		for n := range after.Root.All(after.Pack.Kinds.Identifier...) {
			name := n.Text()
			isTaken := lang.IsMember(n) && !lang.Qualifier(n).Is(role.Self) && lang.Qualifier(n).Text() != "self" || inImport(after, n)
			if strings.HasPrefix(name, "_") && name != "_" && !strings.HasSuffix(name, "__") && isTaken &&
				!hasWord(string(before.Src), name) {
				return true
			}
		}
		return false
	})
}

// dropsArgument reports whether a value that some call passed is nowhere in the file any more.
func dropsArgument(before, after *lang.File) bool {
	count := func(f *lang.File, text string) int { return bytes.Count(f.Src, []byte(text)) }
	arguments := func(f *lang.File) (total int) {
		for call := range f.Root.All(f.Pack.Kinds.Call...) {
			total += len(f.Args(call))
		}
		return total
	}
	if arguments(after) >= arguments(before) {
		return false
	}
	for call := range before.Root.All(before.Pack.Kinds.Call...) {
		for _, argument := range lang.Arguments(call).Parts() {
			value := cmp.Or(argument.Child("value"), argument)
			if value.First(before.Pack.Kinds.Call...) == nil && count(after, value.Text()) < count(before, value.Text()) {
				return true
			}
		}
	}
	return false
}
