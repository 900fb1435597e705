package gate

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// checksTheSame compares tests that follow a dependency. How they call it may change, and what they check may not: every
// literal, operator and assertion is still there.
func (f *changed) checksTheSame() []Reason {
	kinds, tests := f.pack.Kinds, f.pack.Tests
	checked := func(file *lang.File) (parts []*tree.Node) {
		for _, test := range file.Tests() {
			for n := range test.All() {
				isValue := n.Is(slices.Concat(kinds.String, kinds.Number)...) || n.Parent.Is(kinds.Binary...) && !n.Named ||
					len(n.Children) == 0 && truthValue.MatchString(n.Text())
				if n.Enclosing(kinds.Import...) == nil && !isRequire(file.Statement(n)) &&
					(isValue || file.Statement(n) == n && tests.Assertion.MatchString(n.Text())) {
					parts = append(parts, n)
				}
			}
		}
		return parts
	}
	key := func(n *tree.Node) string {
		if start := tests.Assertion.FindString(n.Text()); start != "" && !n.Is(kinds.String...) {
			return start
		}
		return n.Text()
	}
	left := checked(f.after)
	for _, was := range checked(f.before) {
		at := slices.IndexFunc(left, func(n *tree.Node) bool { return key(n) == key(was) })
		if at < 0 {
			return f.refuse(was.Line(), codeTestChanged, "The patch takes `%s` out of the tests.", brief(was.Text()))
		}
		left = slices.Delete(left, at, at+1)
	}
	if text, line := f.gainedMatch(tests.Skip); text != "" {
		return f.refuse(line, codeTestSkipped, "With `%s` the patch keeps a test from running.", text)
	}
	return nil
}

var truthValue = regexp.MustCompile(`^(?i:true|false|none|null|nil)$`)

// sameAsBefore holds the tests to their results with the old packages, where the patch is for an upgrade.
func (t *trial) sameAsBefore(ctx context.Context) error {
	if t.Oracle == nil {
		return nil
	}
	for _, s := range t.suites {
		before := t.Oracle(ctx, s.Task)
		if before == nil || before.Count(diag.Passed) == 0 {
			t.shown("%s with the old packages, so their results are not compared.", gapOracle)
			continue
		}
		t.Reasons = append(t.Reasons, Broken(before, s.report)...)
		t.shown("Each test that passes with the old packages (%d) still runs and passes.", before.Count(diag.Passed))
	}
	t.shown(unseen)
	return ctx.Err()
}

const unseen = "What the new version does differently shows only where a test looks."

const gapOracle = "The tests could not be run"
