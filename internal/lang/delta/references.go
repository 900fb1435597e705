package delta

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxAsked is how many symbols a checker is asked about.
const maxAsked = 40

// References returns where the base uses a symbol that has been renamed or has a new signature. The base is asked
// because it still builds. A language's checker runs once, for all such symbols.
func (d *Delta) References(ctx context.Context, s lang.Site, old Symbol) []lang.Span {
	if places, ok := d.references[old.At]; ok || old.At == nil {
		return places
	}
	symbols := []Symbol{old}
	add := func(other Symbol) {
		known := slices.ContainsFunc(symbols, func(s Symbol) bool { return s.At == other.At })
		if !known && !other.Local && other.At != nil && other.File.Pack == old.File.Pack && len(symbols) < maxAsked {
			symbols = append(symbols, other)
		}
	}
	for _, r := range d.Renames {
		add(r.Old)
	}
	for _, signature := range d.Signatures {
		add(signature.Old)
	}
	var questions []lang.Question
	for _, symbol := range symbols {
		questions = append(questions, symbol.File.About(lang.References, symbol.At))
	}
	if s.Project = d.Base; d.references == nil {
		d.references = map[*tree.Node][]lang.Span{}
	}
	for i, answer := range old.File.Pack.Check(ctx, s, questions...) {
		d.references[symbols[i].At] = answer.Places
	}
	return d.references[old.At]
}

// Trace finds places of the base again in a later version of a file. A name there has one of some spellings.
// On lines that have changed it is known by its turn, if they have as many of it as before.
func (d *Delta) Trace(places []lang.Span, now *lang.File, spellings ...string) (found []*tree.Node) {
	path := d.Was(now.Path)
	places = slices.DeleteFunc(slices.Clone(places), func(p lang.Span) bool { return p.File != path })
	if len(places) == 0 {
		return nil
	}
	base := now.Pack.Parse(path, d.Base.Read(path))
	within := func(f *lang.File, start, end int) (names []*tree.Node) {
		for _, spelling := range slices.Compact(spellings) {
			names = append(names, f.Uses(spelling, f.Root)...)
		}
		slices.SortFunc(names, func(a, b *tree.Node) int { return cmp.Compare(a.Start, b.Start) })
		return slices.DeleteFunc(names, func(n *tree.Node) bool { return n.Start < start || n.Start >= end })
	}
	hunks := patch.Change{Old: base.Src, New: now.Src}.Edits()
	for _, place := range places {
		at := place.Start.Offset(base.Src)
		from, to := source.LineAt(base.Src, at)
		shift, length := 0, to-from
		for _, h := range hunks {
			if h.End <= at {
				shift += len(h.Text) - (h.End - h.Start)
			} else if h.Start <= at {
				from, to, length = h.Start, h.End, len(h.Text)
			}
		}
		was, is := within(base, from, to), within(now, from+shift, from+shift+length)
		if i := slices.IndexFunc(was, func(n *tree.Node) bool { return n.Start == at }); i >= 0 && len(was) == len(is) {
			found = append(found, is[i])
		}
	}
	return found
}
