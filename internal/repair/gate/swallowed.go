package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

var (
	catchesAll = regexp.MustCompile(`^except\s*:|\b((Base|Runtime)?Exception|Throwable|exception)\b|\.\.\.`)
	onlyLogs   = regexp.MustCompile(`(?i)^(pass$|continue|\.\.\.|;|return;?$|print|console\.|log(ger|ging)?\.|` +
		`System\.(out|err)\.|\w+\.printStackTrace|traceback\.|std::c(out|err)|f?printf|void )`)
)

// swallowed refuses a new handler that drops an error. One that catches a
// particular error and gives a fallback has handled it.
func swallowed(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		text, line := f.gainedMatch(f.pack.Cheats.Swallow)
		if catch := f.gained(f.pack.Kinds.Catch, func(file *lang.File, n *tree.Node) bool {
			return in.swallows(f, file, n)
		}); catch != nil {
			text, line = brief(catch.Text()), catch.Line()
		}
		if with := f.gained([]string{role.With}, func(_ *lang.File, n *tree.Node) bool {
			return strings.Contains(n.Part(0).Text(), "suppress(") && in.covers(f, n.Child("body"))
		}); with != nil {
			text, line = brief(with.Part(0).Text()), with.Line()
		}
		if text != "" {
			reasons = append(reasons, f.refuse(line, codeSwallowed,
				"The patch adds `%s`, which drops an error and leaves its cause.", text)...)
		}
	}
	return reasons
}

func (in *inspection) swallows(f *changed, file *lang.File, catch *tree.Node) bool {
	body := catch.Part(-1)
	head := headOf(catch)
	steps := slices.DeleteFunc(statements(file, body), func(n *tree.Node) bool { return onlyLogs.MatchString(n.Text()) })
	covers := in.covers(f, catch.Parent.Child("body"))
	switch {
	case len(steps) == 0:
		return covers || catchesAnything(catch)
	case len(steps) > 1 || !covers || !isConstant(file, result(file, steps[0])) && !file.Pack.Cheats.Exit.MatchString(steps[0].Text()):
		return false
	}
	// Where a handler cannot name its error, only a test can vouch for the fallback.
	return catchesAll.MatchString(head) || catchesAnything(catch) &&
		!slices.ContainsFunc(in.Red.Diagnostics, func(d diag.Diagnostic) bool { return d.Test != "" })
}

// headOf returns a catch clause without its body.
func headOf(catch *tree.Node) string { return strings.TrimSuffix(catch.Text(), catch.Part(-1).Text()) }

// catchesAnything reports whether a catch clause names no particular error.
func catchesAnything(catch *tree.Node) bool {
	head := headOf(catch)
	return catch.Child("parameter").Is(role.Variable) || strings.TrimSpace(head) == "catch" || catchesAll.MatchString(head)
}

// covers reports whether a block holds a line on which the command failed.
func (in *inspection) covers(f *changed, block *tree.Node) bool {
	return slices.ContainsFunc(in.failing(f), func(line int) bool {
		failed := code(f.before.Statement(nodeOn(f.before, line)))
		return failed != "" && strings.Contains(code(block), failed)
	})
}
