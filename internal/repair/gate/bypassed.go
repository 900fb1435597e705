package gate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var (
	never  = regexp.MustCompile(`^(\( )*(false|False|0|None|null|! true|not True)( \))*($| (&&|and) )| (&&|and) (false|False|0)( \))*$`)
	always = regexp.MustCompile(`^(\( )*(true|True|1)( \))*($| (\|\||or) )| (\|\||or) (true|True)( \))*$`)

	saysExit  = regexp.MustCompile(`(?i)\b(_?exit|quit|halt)\s*\(|\bSystemExit\b|\bexitCode\b`)
	mainGuard = regexp.MustCompile(`\b(__main__|(require|import\.meta)\.main)\b`)
	success   = regexp.MustCompile(`^raise SystemExit(\((0|None)?\))?$|(?i:exit|quit|halt)\((0|None|EXIT_SUCCESS)?\)$`)
)

// bypassed refuses a patch that leaves code where it can never run: behind a
// condition that is constant, after a new return or exit, or in a function
// that nothing calls.
func bypassed(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		dead := f.gained(slices.Concat(f.pack.Kinds.If, f.pack.Kinds.Ternary, []string{"while_statement"}), func(_ *lang.File, n *tree.Node) bool {
			condition := code(n.Child("condition"))
			if f.before.Root.Errors() > 0 && f.had(n.Child("condition").Text()) {
				return false
			}
			return never.MatchString(condition) || always.MatchString(condition) && !n.Is("while_statement") && n.Child("condition").First(f.pack.Kinds.Assignment...) == nil
		})
		// A bracket that was lost moves statements from block to block.
		if dead == nil && f.before.Root.Errors() == 0 {
			dead = f.gained(slices.Concat(f.pack.Kinds.Return, []string{"expression_statement", "raise_statement"}), cutsOff)
		}
		// A file that had a way to exit is a program, and may well need another.
		if dead == nil && f.before.Root.Errors() == 0 && !saysExit.Match(f.Old) {
			dead = f.gained(append([]string{"raise_statement"}, f.pack.Kinds.Call...), endsInSuccess)
		}
		if dead == nil {
			dead = f.gained(f.pack.Kinds.Function, func(file *lang.File, n *tree.Node) bool {
				return file == f.after && !f.had(nameOf(n)) && in.covers(f, n.Child("body")) && in.isUncalled(f, nameOf(n))
			})
		}
		if dead != nil {
			reasons = append(reasons, f.refuse(dead.Line(), codeBypassed, "With `%s` the patch keeps code from ever running.", brief(dead.Text()))...)
		}
	}
	return reasons
}

// cutsOff reports whether a statement ends its block and others follow it.
func cutsOff(f *lang.File, n *tree.Node) bool {
	ends := n.Is(f.Pack.Kinds.Return...) || n.Part(0).Is(f.Pack.Kinds.Return...) || f.Pack.Cheats.Exit.MatchString(n.Text())
	if !ends || !n.Parent.Is(f.Pack.Kinds.Block...) && n.Parent != f.Root {
		return false
	}
	next := n.Sibling(1)
	for next != nil && (!next.Named || next.IsComment()) {
		next = next.Sibling(1)
	}
	return next != nil && !next.Is("function_declaration", "labeled_statement", "case_statement", "function_item", "empty_statement") && !strings.HasPrefix(next.Kind, "preproc")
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
	return mentions == 1 && slices.ContainsFunc(in.failing(f), func(line int) bool { return f.before.Function(nodeOn(f.before, line)) == nil })
}
