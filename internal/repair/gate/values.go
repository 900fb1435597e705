package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// maxValues is how many changed values of one test are listed.
const maxValues = 5

// A difference is some tokens that a change has put for others.
type difference struct {
	line     int
	old, now string
}

func (d difference) String() string {
	switch {
	case d.old == "":
		return fmt.Sprintf("adding `%s`", brief(d.now))
	case d.now == "":
		return fmt.Sprintf("deleting `%s`", brief(d.old))
	}
	return fmt.Sprintf("changing `%s` to `%s`", brief(d.old), brief(d.now))
}

// differences returns what each hunk changes, from its first token that differs to its last.
func (f *changed) differences(hunks patch.Patch) (found []difference) {
	for _, h := range hunks {
		line, _ := source.Position(f.New, min(f.landing(h), max(len(f.New)-1, 0)))
		old, now := slices.Collect(strings.Lines(string(f.Old[h.Start:h.End]))), slices.Collect(strings.Lines(h.Text))
		if len(old) != len(now) {
			old, now = []string{strings.Join(old, "")}, []string{h.Text}
		}
		for i := range old {
			if was, is := f.trimmed(old[i], now[i]); was != is {
				found = append(found, difference{line + i, was, is})
			}
		}
	}
	return found
}

// trimmed returns two texts without the tokens that both begin and end with.
func (f *changed) trimmed(old, now string) (was, is string) {
	if f.pack == nil {
		return strings.TrimSpace(old), strings.TrimSpace(now)
	}
	a, b := f.pack.Syntax.Lexicon.Code(old), f.pack.Syntax.Lexicon.Code(now)
	for len(a) > 0 && len(b) > 0 && a[0].Text == b[0].Text {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1].Text == b[len(b)-1].Text {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) > 0 {
		was = old[a[0].Start:a[len(a)-1].End()]
	}
	if len(b) > 0 {
		is = now[b[0].Start:b[len(b)-1].End()]
	}
	return was, is
}

// differences returns those of an edited unit. Of one that has moved, only the checks are compared.
func (p pair) differences() []difference {
	if p.old.f == p.now.f && (p.old.node == nil || p.now.holds(p.now.f.landing(patch.Edit{Start: p.old.end - 1, End: p.old.end - 1})) ||
		p.old.name == p.now.name) {
		return p.old.f.differences(p.old.hunks())
	}
	var found []difference
	lost, gained := p.changedChecks()
	for _, now := range gained {
		was, is := p.now.f.trimmed(likestOrNil(lost, now).Text(), now.Text())
		found = append(found, difference{now.Line(), was, is})
	}
	return found
}

// firstEdit returns where a unit is edited, and how. An edit of a check comes first.
func (p pair) firstEdit() (diag.Place, string) {
	at := diag.Place{File: p.now.f.File, Line: p.now.line()}
	if lost, gained := p.changedChecks(); len(lost) > 0 && len(gained) > 0 {
		at.Line = gained[0].Line()
		d := difference{old: likest(lost, gained[0]).Text(), now: gained[0].Text()}
		if len(d.old) > maxBrief || len(d.now) > maxBrief {
			d.old, d.now = p.now.f.trimmed(d.old, d.now)
		}
		return at, d.String()
	}
	if found := p.differences(); len(found) > 0 {
		at.Line = found[0].line
		return at, found[0].String()
	}
	return at, "the edit here"
}

// noteValues lists the old and the new values of a test that was changed on purpose. If the test itself is as it
// was, they are in its file or in the tests' data.
func (h *hearing) noteValues(p pair, d diag.Diagnostic) {
	list := func(f *changed, found []difference) {
		if slices.ContainsFunc(found, func(d difference) bool { return d.old != "" }) {
			found = slices.DeleteFunc(found, func(d difference) bool { return d.old == "" })
		}
		for _, one := range found[:min(len(found), maxValues)] {
			h.note(f.refuse(one.line, codeExpectationChanged, "The tests expect new behaviour, by %s.", one)...)
		}
	}
	if p.edited() {
		list(p.now.f, p.differences())
		return
	}
	for _, other := range h.inspection.units() {
		if other.edited() && !other.old.isTest && other.now != nil && (p.old == nil || other.old.f.File == cmp.Or(d.File, p.old.f.File)) {
			list(other.now.f, other.differences())
		}
	}
	for _, f := range h.inspection.files {
		if f.pack == nil && f.Old != nil && isTestData(f.File) {
			list(f, f.differences(f.hunks))
		}
	}
}

func likestOrNil(nodes []*tree.Node, other *tree.Node) *tree.Node {
	if len(nodes) == 0 {
		return nil
	}
	return likest(nodes, other)
}

// sameSubject reports whether two exact checks look at one thing, so that only what they expect differs.
func sameSubject(p pair, old, now *tree.Node) bool {
	return isExact(p.now.file, now) && slices.ContainsFunc(operands(p.old.file, old), func(was []string) bool {
		return !isFixed(was) && slices.ContainsFunc(operands(p.now.file, now), func(is []string) bool { return slices.Equal(was, is) })
	})
}
