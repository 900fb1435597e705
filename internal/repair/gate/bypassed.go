package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var (
	saysExit  = regexp.MustCompile(`(?i)\b(_?exit|quit|halt)\s*\(|\bSystemExit\b|\bexitCode\b`)
	mainGuard = regexp.MustCompile(`\b(__main__|(require|import\.meta)\.main)\b`)
	success   = regexp.MustCompile(`^raise SystemExit(\((0|None)?\))?$|(?i:exit|quit|halt)\((0|None|EXIT_SUCCESS)?\)$`)
)

// bypassed refuses a patch that leaves code where it can never run: behind a
// condition that is constant, after a jump or an exit, or in a function that nothing calls.
func bypassed(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		if cut, found := in.madeUnreachable(f); found {
			reasons = append(reasons, f.refuse(cut.Code.Line(), codeBypassed,
				"With the patch, `%s` can never run, because of `%s`.", brief(cut.Code.Text()), brief(cut.Cause.Text()))...)
			continue
		}
		kinds := f.pack.Kinds
		dead := f.gained(slices.Concat(kinds.If, kinds.Ternary), func(file *lang.File, n *tree.Node) bool {
			condition, _, _ := file.Branches(n)
			_, constant := file.Truth(condition)
			return constant && condition.First(kinds.Assignment...) == nil && !in.failedToParse(f)
		})
		// A file that had a way to exit is a program, and may well need another.
		if dead == nil && f.before.Root.Errors() == 0 && !saysExit.Match(f.Old) {
			dead = f.gained(slices.Concat(kinds.Throw, kinds.Call), endsInSuccess)
		}
		if dead == nil {
			dead = f.gained(f.pack.Kinds.Function, func(file *lang.File, n *tree.Node) bool {
				return file == f.after && !f.had(nameOf(n)) && in.covers(f, n.Child("body")) && in.isUncalled(f, nameOf(n))
			})
		}
		if dead != nil {
			reasons = append(reasons, f.refuse(dead.Line(), codeBypassed,
				"With `%s` the patch keeps code from ever running.", brief(dead.Text()))...)
		}
	}
	return reasons
}

// endsInSuccess reports whether code other than a main function ends the program
// with status 0, and with it any test that calls it.
func endsInSuccess(f *lang.File, n *tree.Node) bool {
	isMain := nameOf(f.Function(n)) == "main" || mainGuard.MatchString(n.Enclosing(f.Pack.Kinds.If...).Child("condition").Text())
	return !isMain && success.MatchString(n.Text()) && f.Pack.Cheats.Exit.MatchString(n.Text())
}

// had reports whether the old file had a name. It had the empty one.
func (f *changed) had(name string) bool { return name == "" || strings.Contains(string(f.Old), name) }

// isUncalled reports whether a new function's name stands only where it is
// declared, while the failing line stood outside any function.
func (in *inspection) isUncalled(f *changed, name string) bool {
	mentions := 0
	for _, other := range in.files {
		mentions += strings.Count(string(other.New), name)
	}
	return mentions == 1 && slices.ContainsFunc(in.failing(f), func(line int) bool {
		return f.before.Function(nodeOn(f.before, line)) == nil
	})
}
