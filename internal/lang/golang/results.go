package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// convertResult converts the first of a call's several results, which takes a variable of its own.
func convertResult(s *lang.ErrorSite, call *tree.Node, got, want string) []lang.Proposal {
	statement, caller := s.Statement(call), s.Function(call)
	format, witness := conversion(s, call, got, want)
	at := slices.IndexFunc([]string{"data", "raw", "value"}, func(name string) bool { return s.CountUses(name, caller) == 0 })
	if witness == "" || at < 0 || call.Parent.Parent != statement {
		return nil
	}
	name := []string{"data", "raw", "value"}[at]
	var edits patch.Patch
	switch left := statement.Child("left"); {
	case statement.Is("assignment_statement"):
		edits = patch.Patch{
			s.LineAbove(statement, "var "+name+" "+got), s.Replace(left.Part(0), "%s", name),
			s.LineBelow(statement, left.Part(0).Text()+" = "+fmt.Sprintf(format, name)),
		}
	case statement.Is("return_statement") && len(results(caller)) == 2 && fails(caller):
		edits = patch.Patch{s.Replace(statement, "%s, err := %s\n%sreturn %s, err",
			name, call.Text(), source.Indent(s.Src, statement.Start), fmt.Sprintf(format, name))}
	default:
		return nil
	}
	return []lang.Proposal{lang.Propose(call.Text()+" gives "+got+", and it must be "+want+".", edits...).Because(witness)}
}

// hasSeveralResults reports whether a call stands alone where several values are wanted.
func hasSeveralResults(s *lang.ErrorSite, call *tree.Node) bool {
	statement := call.Up().Up()
	return call.Is("call_expression") && len(call.Parent.Parts()) == 1 &&
		(len(statement.Child("left").Parts()) > 1 || statement.Is("return_statement") && len(results(s.Function(call))) > 1)
}

// unhandle takes away the check of an error that a call no longer returns. It returns nil where that is not plain.
func unhandle(f *lang.File, call *tree.Node) patch.Patch {
	holder, statement := call.Up().Up(), f.Statement(call)
	left := holder.Child("left")
	last := left.Part(-1)
	isCheck := func(n *tree.Node) bool {
		return n.Is("if_statement") && n.Child("condition").Text() == last.Text()+" != nil" && n.Child("alternative") == nil
	}
	switch next := statement.Parent.Parts()[min(slices.Index(statement.Parent.Parts(), statement)+1, len(statement.Parent.Parts())-1)]; {
	case call.Parent == statement:
		return patch.Patch{}
	case holder.Is("return_statement") && len(call.Parent.Parts()) == 1 && len(results(f.Function(call))) > 1:
		return patch.Patch{f.After(call, ", nil")}
	case last == nil || len(call.Parent.Parts()) != 1:
		return nil
	case holder.Field == "initializer" && isCheck(statement) &&
		!strings.ContainsFunc(strings.TrimSuffix(left.Text(), last.Text()), isLetter):
		return patch.Patch{{File: f.Path, Start: statement.Start, End: call.Start}, {File: f.Path, Start: call.End, End: statement.End}}
	case holder != statement:
		return nil
	case last.Text() == "_" || isCheck(next) && next.Child("initializer") == nil:
		edits := patch.Patch{{File: f.Path, Start: statement.Start, End: call.Start}}
		if strings.ContainsFunc(strings.TrimSuffix(left.Text(), last.Text()), isLetter) {
			edits[0] = patch.Edit{File: f.Path, Start: left.Part(-2).End, End: last.End}
		}
		if last.Text() != "_" {
			edits = append(edits, f.Remove(next))
		}
		return edits
	}
	return nil
}

func isLetter(r rune) bool { return r != '_' && r != ',' && r != ' ' }
