package template

import (
	"context"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// swappedArguments exchanges an argument of the wrong type with its neighbour.
func swappedArguments(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`(?i)argument|incompatible types`) == nil || s.Says(`(?i)too (many|few)|not enough|Expected \d|differ in length`) != nil {
		return nil
	}
	calls := s.OnLine(s.Pack.Kinds.Call...)
	for _, call := range calls[:min(len(calls), 2)] {
		args := call.Child("arguments").Parts()
		var parameters []lang.Declaration
		if defined := definitions(s, callee(s.File, call).Text()); len(defined) == 1 {
			parameters = defined[0].parameters()
		}
		for i := 1; i < len(args) && i < 4; i++ {
			a, b := args[i-1], args[i]
			fits := len(parameters) == len(args) && crossed(a, b, parameters[i-1], parameters[i])
			proposals = append(proposals,
				lang.Propose("Two arguments have changed places.", s.Replace(a, "%s", b.Text()), s.Replace(b, "%s", a.Text())).
					Because("Each of the two arguments fits only the other's parameter.").
					Unless(!fits, evidence.Invented, "The types allow the exchange, and nothing shows that it is meant."))
		}
	}
	return proposals
}

// plainType matches the annotation of a type that is one name, and looseType one that values of other types fit too.
var (
	plainType = regexp.MustCompile(`^(: *)?[\w.]+$`)
	looseType = regexp.MustCompile(`(?i)\b(any|object|unknown|[A-Z])$`)
)

// crossed reports whether two arguments that pass the type check in the other order belong in that order.
func crossed(a, b *tree.Node, first, second lang.Declaration) bool {
	switch {
	case a.Text() == first.Name.Text() || b.Text() == second.Name.Text():
		return false
	case a.Text() == second.Name.Text() && b.Text() == first.Name.Text():
		return true
	}
	x, y := first.By.Child("type").Text(), second.By.Child("type").Text()
	return x != y && plainType.MatchString(x) && plainType.MatchString(y) && !looseType.MatchString(x) && !looseType.MatchString(y)
}
