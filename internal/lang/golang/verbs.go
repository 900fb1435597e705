package golang

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var verb = regexp.MustCompile(`%[-+# 0]*\d*(?:\.\d+)?[a-zA-Z%]`)

// formatVerb mends what go vet finds in a call that prints.
func formatVerb(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m := s.Says(`(\w+)(?: format (%\S+) has arg (.*) of wrong type (.*)| call has possible (?:Printf )?formatting directive|` +
		` does not support error-wrapping directive %w)`)
	if m == nil {
		return nil
	}
	s.Error.Name, s.Error.Column = m[1], 0
	call := s.CallOf(s.Named())
	for _, around := range s.OnLine("call_expression") {
		if call == nil && strings.HasSuffix(around.Child("function").Text(), m[1]) {
			call = around
		}
	}
	arguments := call.Child("arguments").Parts()
	at := slices.IndexFunc(arguments, func(n *tree.Node) bool { return n.Is(kinds.String...) && verb.MatchString(n.Text()) })
	if at < 0 {
		return nil
	}
	format, values := arguments[at], arguments[at+1:]
	verbs := slices.DeleteFunc(verb.FindAllStringIndex(format.Text(), -1), func(v []int) bool { return format.Text()[v[1]-1] == '%' })
	if len(verbs) != len(values) {
		return nil
	}
	if strings.Contains(m[0], "has possible") {
		name := call.Child("function")
		edits := patch.Patch{s.Replace(name, "%sf", strings.TrimSuffix(name.Text(), "ln"))}
		if strings.HasSuffix(m[1], "rintln") && format.Is("interpreted_string_literal") && !strings.HasSuffix(format.Text(), `\n"`) {
			edits = append(edits, patch.Insert(s.Path, format.End-1, `\n`))
		}
		return []lang.Proposal{lang.Propose(m[1]+" takes no format.",
			edits...).Because("The text has one verb for each value that follows it.")}
	}
	for i, v := range verbs {
		written, letter := format.Text()[v[0]:v[1]], "v"
		if written != cmp.Or(m[2], "%w") || m[3] != "" && strings.Join(values[i].Tokens(), "") != strings.ReplaceAll(m[3], " ", "") {
			continue
		}
		if kind := strings.TrimPrefix(m[4], "u"); strings.HasPrefix(kind, "int") && !strings.HasPrefix(kind, "interface") {
			letter = "d"
		} else if kind == "string" {
			letter = "s"
		}
		// Where another place of the text has the verb that fits, the values may be in the wrong order.
		swapped := letter != "v" && strings.Contains(format.Text(), "%"+letter)
		edit := patch.Edit{File: s.Path, Start: format.Start + v[1] - 1, End: format.Start + v[1], Text: letter}
		return []lang.Proposal{lang.Propose(written+" cannot print "+values[i].Text()+".", edit).
			Because("The value is printed as it is, where the text has its place.").
			Unless(swapped || len(written) > 2 || strings.HasPrefix(m[4], "*") || strings.HasPrefix(m[4], "func"), evidence.Rival,
				"It may be the value that is wrong, and not the verb.")}
	}
	return nil
}
