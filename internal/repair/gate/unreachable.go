package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// madeUnreachable returns code that cannot run with the patch, and is not just what was dead before.
func (in *inspection) madeUnreachable(f *changed) (lang.Dead, bool) {
	now := slices.DeleteFunc(f.after.Unreachable(), func(d lang.Dead) bool { return f.inNewTest(d.Code) })
	if len(now) == 0 {
		return lang.Dead{}, false
	}
	isNew := f.againstLayout
	if !in.failedToParse(f) {
		before, was := f.before.Unreachable(), map[string]int{}
		for _, d := range before {
			was[code(d.Code)]++
		}
		isNew = func(d lang.Dead) bool {
			text := code(d.Code)
			was[text]--
			// Dead code may be edited, as by a rename. Its new text is then nowhere in the old file.
			return was[text] < 0 && (len(now) > len(before) || strings.Contains(f.oldCode(), text))
		}
	}
	if at := slices.IndexFunc(now, isNew); at >= 0 {
		return now[at], true
	}
	return lang.Dead{}, false
}

// againstLayout reports whether the author's own layout shows dead code as live. A file
// that did not parse has no tree to tell that.
func (f *changed) againstLayout(d lang.Dead) bool {
	outdented := len(source.Indent(f.New, d.Code.Start)) < len(source.Indent(f.New, d.Cause.Start))
	return outdented && !f.pack.Syntax.Offside || f.shifted(d.Cause) || f.shifted(d.Code)
}

// shifted reports whether the patch wrote the line on which a node starts, or changed its indentation.
func (f *changed) shifted(n *tree.Node) bool {
	for _, h := range f.hunks {
		if start := f.landing(h); start <= n.Start && n.Start < start+len(h.Text) {
			old := f.Old[h.Start:h.End]
			from, to := source.Line(old, strings.Count(h.Text[:n.Start-start], "\n")+1)
			return from == to || source.Indent(old, from) != source.Indent(f.New, n.Start)
		}
	}
	return false
}
