package trial

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A region is a part of a function that can be switched: a value, a condition or some statements.
type region struct {
	start, end int
	form       form
}

type form int

const (
	statements form = iota
	condition
	value
)

// Size returns how many bytes a candidate adds to a batch, or 0 if it cannot be switched.
func Size(f *lang.File, c patch.Patch) int {
	if r, ok := regionOf(f, c); ok {
		return r.end - r.start + 40
	}
	return 0
}

// regionOf returns the smallest region that holds a candidate's edits. Any two
// regions are apart, or one holds the other.
func regionOf(f *lang.File, c patch.Patch) (region, bool) {
	start, end := len(f.Src), 0
	for _, e := range c {
		old := string(f.Src[e.Start:e.End])
		from := e.End - len(strings.TrimLeft(old, " \t\r\n"))
		start, end = min(start, from), max(end, from+len(strings.TrimSpace(old)))
	}
	kinds, nodes, trials := f.Pack.Kinds, f.Pack.Search.Nodes, f.Pack.Search.Trials
	n := f.Root.At(max(min(start, end-1), 0))
	if start == end && f.Root.At(start).Start == start {
		n = f.Root.At(start)
	}
	if isFixed(f, n) {
		return region{}, false
	}
	for ; n != nil; n = n.Parent {
		whole := n.Start <= start && end <= n.End
		switch {
		case !whole || f.Function(n.Parent) == nil:
		case isCondition(f, n) && !trials.WholeStatements:
			return region{n.Start, n.End, condition}, true
		case n.Field == "value" && trials.Match != "" && n.Parent.Is(nodes.Declaration...) && !n.Is(kinds.Function...) &&
			n.Parent.Child("name") == nil,
			n.Field == "body" && trials.Choice != "" && n.Parent.Is(kinds.Function...) && !n.Is(kinds.Block...):
			return region{n.Start, n.End, value}, true
		case n.Is(kinds.Block...) && !n.Parent.Is(nodes.Switch...):
			if r, ok := within(f, n, start, end); ok {
				return r, true
			}
		}
	}
	return region{}, false
}

// isFixed reports whether a node lies in code that can hold no switch.
func isFixed(f *lang.File, n *tree.Node) bool {
	fixed := f.Pack.Search.Trials.Fixed
	return fixed != nil && (fixed.MatchString(f.Statement(n).Text()) || fixed.MatchString(f.Function(n).Text()))
}

// CanMark reports whether a node is a statement of a function, before which a switch can stand.
func CanMark(f *lang.File, n *tree.Node) bool {
	flow, blocks := f.Pack.Flow, f.Pack.Kinds.Block
	if !n.Named || !n.Up().Is(blocks...) && !n.Up().Is(flow.Case...) || n.IsComment() || f.Function(n.Parent) == nil ||
		n.Is(slices.Concat(flow.Inert, flow.Entry, flow.Case)...) || n.Sibling(-1).Is(flow.Entry...) || isFixed(f, n) {
		return false
	}
	// Macros make the grammar cut a statement in two.
	if n.Sibling(-1).Errors() > 0 || f.Root.At(n.Start).Text() == "else" {
		return false
	}
	if n.Is(f.Pack.Search.Nodes.Effect) && n.Part(0).Is(f.Pack.Kinds.String...) {
		return false // documentation and directives must stay first
	}
	if n.Parent.Is(flow.Case...) {
		colon := slices.IndexFunc(n.Parent.Children, func(c *tree.Node) bool { return c.Is(":") })
		return colon >= 0 && n.Parent.Children[colon].End <= n.Start && !n.Is(blocks...) && !n.Sibling(1).Is(":")
	}
	start, _ := source.LineAt(f.Src, n.Start)
	return n.Parent.Is(blocks...) && !n.Parent.Up().Is(f.Pack.Search.Nodes.Switch...) &&
		(!f.Pack.Syntax.Offside || n.Start-start == len(source.Indent(f.Src, n.Start)))
}

// Statement returns the innermost statement that can be marked and with which a line runs, or nil.
func Statement(f *lang.File, line int) *tree.Node {
	start, _ := f.LineRange(line)
	n := f.Root.At(start + len(source.Indent(f.Src, start)))
	for n != nil && !CanMark(f, n) {
		n = n.Parent
	}
	return n
}

// isCondition reports whether a node decides an if or a loop, and declares nothing.
func isCondition(f *lang.File, n *tree.Node) bool {
	kinds, nodes, holder := f.Pack.Kinds, f.Pack.Search.Nodes, n
	if n.Parent.Is(nodes.Header...) && len(n.Parent.Parts()) == 1 {
		holder = n.Parent
	} else if n.Is(nodes.Header...) {
		return false
	}
	owner := holder.Parent
	heads := owner.Up().Is(kinds.Loop...) && owner.Field == "" // a loop's clause
	decides := owner.Is(kinds.If...) || owner.Is(kinds.Loop...) || heads
	return n.Named && holder.Field == "condition" && decides && !n.Is(nodes.Boolean...) &&
		n.First(slices.Concat(nodes.Pattern, nodes.Binding, []string{nodes.Effect})...) == nil
}

// within returns the statements of a block that hold a range. What one declares
// must stay in sight, so such a region goes on to the block's end.
func within(f *lang.File, block *tree.Node, start, end int) (region, bool) {
	parts := block.Parts()
	i := slices.IndexFunc(parts, func(n *tree.Node) bool { return start <= n.End })
	if i < 0 || start < parts[i].Start || end > parts[len(parts)-1].End {
		return region{}, false
	}
	r := region{parts[i].Start, parts[i].End, statements}
	if end > r.end || parts[i].Is(f.Pack.Search.Nodes.Declaration...) {
		r.end = parts[len(parts)-1].End
	}
	for _, n := range parts[i:] {
		if n.End <= r.end && n.Is(f.Pack.Search.Nodes.Effect) && isFixed(f, n) {
			return region{}, false
		}
	}
	if f.Pack.Syntax.Offside {
		for _, n := range parts {
			if first, _ := source.LineAt(f.Src, n.Start); n.Start-first != len(source.Indent(f.Src, n.Start)) {
				return region{}, false
			}
		}
	}
	return r, true
}

// A writer writes a file with its regions switched.
type writer struct {
	*lang.File
	lang.Trials
	regions  []region // those still to write, outer ones first
	variants map[region][]string
	first    map[region]int // the number of a region's first candidate
	extra    patch.Patch    // insertions into the code as it is
}

// render returns the file with some candidates built in, and these in the order of their numbers, from 1.
// The marks have the numbers after them.
func (b Batch) render(set []int) (src []byte, order []int) {
	w := &writer{
		File: b.File, Trials: b.Pack.Search.Trials, extra: b.Probes.In(b.File.Path),
		variants: map[region][]string{}, first: map[region]int{},
	}
	members := map[region][]int{}
	for _, i := range set {
		r, _ := regionOf(b.File, b.Candidates[i])
		if members[r] == nil {
			w.regions = append(w.regions, r)
		}
		members[r], w.variants[r] = append(members[r], i), append(w.variants[r], w.variant(r, b.Candidates[i]))
	}
	slices.SortFunc(w.regions, func(a, b region) int { return cmp.Or(a.start-b.start, b.end-a.end, int(a.form-b.form)) })
	for _, r := range w.regions {
		w.first[r], order = len(order)+1, append(order, members[r]...)
	}
	for i, n := range b.Marks {
		id := len(order) + 1 + i
		mark := fmt.Sprintf(w.Pick, id, id+1) + cmp.Or(w.Pack.Search.End, "\n"+source.Indent(w.Src, n.Start))
		w.extra = append(w.extra, patch.Insert(w.Path, n.Start, mark))
	}
	slices.SortStableFunc(w.extra, func(a, b patch.Edit) int { return a.Start - b.Start })
	return []byte(w.span(0, len(w.Src))), order
}

func (w *writer) variant(r region, c patch.Patch) string {
	start, end := r.start, r.end
	for _, e := range c {
		start, end = min(start, e.Start), max(end, e.End)
	}
	moved := slices.Clone(c)
	for i := range moved {
		moved[i].Start, moved[i].End = moved[i].Start-start, moved[i].End-start
	}
	text, _ := moved.Apply(w.Path, w.Src[start:end]) // a candidate's edits do not overlap
	return strings.TrimSpace(string(text))
}

// span writes a range of the file.
func (w *writer) span(start, end int) string {
	var out strings.Builder
	for len(w.regions) > 0 && w.regions[0].start < end {
		r := w.regions[0]
		w.regions = w.regions[1:]
		out.WriteString(w.plain(start, r.start) + w.choice(r, w.span(r.start, r.end)))
		start = r.end
	}
	return out.String() + w.plain(start, end)
}

func (w *writer) plain(start, end int) (text string) {
	for ; len(w.extra) > 0 && w.extra[0].Start < end; w.extra = w.extra[1:] {
		at := max(w.extra[0].Start, start)
		text, start = text+string(w.Src[start:at])+w.extra[0].Text, at
	}
	return text + string(w.Src[start:end])
}

// choice writes a region's switch. The code as it is comes first, so that types are inferred from it.
func (w *writer) choice(r region, original string) string {
	indent, from := source.Indent(w.Src, r.start), w.first[r]
	variants, comment := slices.Clone(w.variants[r]), w.Pack.Syntax.Lexicon.LineComment
	pick := fmt.Sprintf(w.Pick, from, from+len(variants))
	for i, text := range variants {
		if w.Pack.Syntax.Offside && r.form == statements {
			variants[i] = fmt.Sprintf("%s darn:%d\n%s%s\n%[3]s%[1]s darn:0", comment, from+i, indent, cmp.Or(text, w.Empty))
		} else {
			variants[i] = fmt.Sprintf("%s darn:%d\n%s", comment, from+i, w.guarded(r, pick, from+i, text))
		}
	}
	if w.Match != "" {
		return fmt.Sprintf(w.Match, pick, from, from+len(variants), original, strings.Join(variants, ""))
	}
	var halve func(from int, variants []string) string
	halve = func(from int, variants []string) string {
		if len(variants) == 1 {
			return variants[0]
		}
		half := len(variants) / 2
		lower := fmt.Sprintf("%s < %d", pick, from+half)
		return w.either(r, indent, lower, halve(from, variants[:half]), halve(from+half, variants[half:]))
	}
	elsewhere := fmt.Sprintf("%s < %d %s %[1]s >= %[4]d", pick, from, w.Pack.Search.Or, from+len(variants))
	return w.either(r, indent, elsewhere, original, halve(from, variants))
}

// guarded returns a variant such that whatever is wrong with it is reported on its own lines.
func (w *writer) guarded(r region, pick string, id int, text string) string {
	end := w.Pack.Syntax.Lexicon.LineComment + " darn:0\n"
	switch {
	case w.Match != "":
		return fmt.Sprintf(w.Arm, id, text) + "\n" + end
	case r.form == condition:
		return fmt.Sprintf("%s > 0 && (%s) &&\n%s0 < 1", pick, text, end)
	}
	return text + "\n" + end
}

func (w *writer) either(r region, indent, test, yes, no string) string {
	switch {
	case r.form == value:
		return fmt.Sprintf(w.Choice, test, yes, no)
	case r.form == condition:
		return fmt.Sprintf("((%s) && (%s) || !(%[1]s) && (%[3]s))", test, yes, no)
	case w.Branch != nil:
		return w.Branch(indent, test, yes, no)
	}
	return "if (" + test + ") {\n" + yes + "\n} else {\n" + no + "\n}"
}
