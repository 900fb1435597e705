package typescript

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/lang"
)

// missingNew constructs a class that is called.
func missingNew(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`[Cc]onstructor (\w+) (?:cannot be invoked without|requires) 'new'|Did you mean to include 'new'`)
	for _, call := range s.OnLine("call_expression") {
		name := call.Child("function").Text()
		if m != nil && (m[1] == name || m[1] == "" && call.Start == s.Node().Start) {
			proposals = append(proposals, lang.Propose(name+" is a class, and needs `new`.", s.Before(call, "new ")).
				Because("A class can only be called through `new`."))
		}
	}
	return proposals
}

// calledOrNot calls a method that is used as its result, and stops calling a property.
func calledOrNot(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	for _, member := range s.OnLine("member_expression") {
		name, arguments := member.Child("property").Text(), member.Sibling(1)
		// At run time, a member that is not there at all is "not a function" too.
		atRunTime := s.Error.Kind == diag.Member && s.Error.AtRunTime && s.Error.Name == name
		call := lang.Propose(name+" is a method, and must be called.", s.After(member, "()"))
		switch {
		case arguments.Text() == "()" && !s.IsDropped(member.Parent) && (atRunTime || s.Says(`is not callable`) != nil):
			proposals = append(proposals, lang.Propose(name+" is a value, not a function.", s.Replace(arguments, "")).
				Because("The call passes nothing, and the code uses its result as the value that "+name+" holds.").
				Unless(atRunTime && name != "length", evidence.Symptom,
					name+" may be a method that is missing, which would then read as undefined."))
		case arguments.Is("arguments") || member.Field == "left" && member.Parent.Is(kinds.Assignment...):
		case s.Says(`[Tt]ypes? '\(.*\) =>|and '\(.*\) =>|mean to call`) != nil && !s.Error.AtRunTime:
			proposals = append(proposals, call.Because("The code uses "+name+" as the value that it returns."))
		case s.Error.AtRunTime && slices.Contains(takeNothing, name):
			proposals = append(proposals, call.Despite(evidence.Invented, "The error does not say that "+name+" is a method here."))
		}
	}
	return proposals
}

// takeNothing holds everyday methods that are called without arguments.
var takeNothing = strings.Fields("trim toLowerCase toUpperCase toString pop shift reverse keys values entries getTime json")
