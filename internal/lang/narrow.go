package lang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// Narrow proposes to stop with an error where a value is absent, just before the statement that would fail on it.
// guard is the format of the lines that do so, and declare that of a new variable, for a value that has no name.
func (s *ErrorSite) Narrow(value *tree.Node, guard, declare string) []Proposal {
	kinds, statement := s.Pack.Kinds, s.Statement(value)
	if value == nil || statement == nil || s.Function(value) != s.Function(statement) {
		return nil
	}
	if start, _ := source.LineAt(s.Src, statement.Start); strings.TrimSpace(string(s.Src[start:statement.Start])) != "" {
		return nil
	}
	// What is reached only on some condition cannot be checked before the statement.
	for n := value; n != statement; n = n.Parent {
		isLater := n.Start > n.Parent.Start && n.Parent.Child("operator").Is("&&", "||", "??", "and", "or")
		if isLater || n.Parent.Is(slices.Concat(kinds.Ternary, kinds.Loop)...) && n.Field != "right" || n.Field == "alternative" {
			return nil
		}
	}
	var lines []string
	var edits patch.Patch
	name := value.Text()
	if value.First(slices.Concat(kinds.Call, kinds.Index)...) != nil {
		name = "found"
		if s.CountUses(name, s.Function(value)) > 0 || s.Function(value) == nil {
			return nil
		}
		lines, edits = []string{fmt.Sprintf(declare, name, value.Text())}, patch.Patch{s.Replace(value, "%s", name)}
	}
	lines = append(lines, strings.Split(fmt.Sprintf(guard, name), "\n")...)
	return []Proposal{Propose(value.Text()+" can be absent, and the code then stops with a plain error.",
		append(patch.Patch{s.LineAbove(statement, lines...)}, edits...)...).
		Despite(evidence.Invented, "The edit takes an absent value for a fault, and a default may be meant.")}
}
