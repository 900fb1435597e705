package gate

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

var unwritten = regexp.MustCompile(`(?i)not.?implemented|unimplemented|unsupportedoperation|todo`)

// placeholder refuses a body that does nothing: in place of one that did
// something, or for a function that the command was missing.
func placeholder(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		if text, line := f.gainedMatch(f.pack.Cheats.Unfilled); text != "" {
			reasons = append(reasons, f.refuse(line, codePlaceholder,
				"The patch adds `%s`, which stands for code that is not written.", text)...)
			continue
		}
		hollowed := f.gained(f.pack.Kinds.Function, func(file *lang.File, n *tree.Node) bool {
			name := nameOf(n)
			if name == "" || !isHollow(file, n) {
				return false
			}
			if in.lacked(name) {
				return file == f.after && (n.Child("parameters").Part(0) != nil ||
					result(file, n.Child("body").Part(-1)).Is(role.Nothing) || n.Child("body").Part(0) == nil)
			}
			// Another class's method of that name may be hollow by right.
			class := n.Enclosing(f.pack.Kinds.Class...).Child("name", "type").Text() + n.Child("receiver").Text()
			return file == f.after && slices.ContainsFunc(slices.Collect(f.before.Root.All(n.Kind)), func(old *tree.Node) bool {
				same := nameOf(old) == name &&
					old.Enclosing(f.pack.Kinds.Class...).Child("name", "type").Text()+old.Child("receiver").Text() == class
				return same && old.Errors() == 0 && code(old.Child("parameters")) == code(n.Child("parameters")) &&
					(!isHollow(f.before, old) || unwritten.MatchString(old.Text()) && !unwritten.MatchString(n.Text()))
			})
		})
		if hollowed != nil {
			reasons = append(reasons, f.refuse(hollowed.Line(), codePlaceholder,
				"The patch leaves %s with a body that computes nothing.", nameOf(hollowed))...)
		}
	}
	return reasons
}

// lacked reports whether the command failed for want of a name.
func (in *inspection) lacked(name string) bool {
	return slices.ContainsFunc(in.Red.Diagnostics, func(d diag.Diagnostic) bool { return d.Name == name && d.Kind != diag.Unused })
}

// isHollow reports whether a function does nothing, or gives one constant whatever it is given.
func isHollow(f *lang.File, function *tree.Node) bool {
	body := function.Child("body")
	steps := statements(f, body)
	switch {
	case body == nil || len(steps) > 1:
		return false
	case len(steps) == 0:
		// A modifier of the function itself sets nothing.
		return !slices.ContainsFunc(slices.Collect(function.All(role.Initializer)), func(n *tree.Node) bool {
			return n.Start > function.Start
		})
	case steps[0].Is(f.Pack.Kinds.Throw...):
		return unwritten.MatchString(steps[0].Text())
	}
	return steps[0].First(f.Pack.Kinds.Assignment...) == nil && isConstant(f, steps[0])
}
