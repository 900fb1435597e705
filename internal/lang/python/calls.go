package python

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

// missingSelfParameter gives a method the parameter that its object is passed in.
func missingSelfParameter(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`(\w+)\(\) (?:takes .*positional argument.* given|got multiple values)`)
	files := []*lang.File{s.File}
	if m != nil {
		files = slices.AppendSeq(files, s.Mentioning("def "+m[1]))
	}
	for _, f := range files {
		for method := range f.Root.All("function_definition") {
			parameters := method.Child("parameters")
			blamed := m != nil && method.Child("name").Text() == m[1] || s.Error.Kind == diag.Undefined && s.Error.Name == "self" && method.Contains(s.Named())
			if first := parameters.Part(0).Text(); !blamed || first == "self" || first == "cls" || method.Enclosing("class_definition") == nil {
				continue
			}
			text := "self, "
			if parameters.Part(0) == nil {
				text = "self"
			}
			proposals = append(proposals, lang.Propose("A method's first parameter is self.", f.After(parameters.Children[0], text)))
		}
	}
	return proposals
}

// calledOrNot calls a method that is used as its result, and stops calling what is no function.
func calledOrNot(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`'(builtin_function_or_method|method|function)'|Callable\[`) != nil {
		for _, n := range s.OnLine("attribute") {
			if n.Field != "function" && n.Field != "left" || n.Parent.Is("binary_operator") {
				proposals = append(proposals, lang.Propose(n.Text()+" is a method, and must be called.", s.After(n, "()")))
			}
		}
		for _, n := range s.OnLine("identifier") {
			if value := s.Value(n); value.Is("attribute") {
				proposals = append(proposals, lang.Propose(value.Text()+" is a method, and must be called.", s.After(value, "()")))
			}
		}
	}
	for _, call := range s.OnLine("call") {
		function, arguments := call.Child("function").Text(), call.Child("arguments")
		if m := s.Says(`^["'](\w+).*not callable`); m != nil && len(arguments.Parts()) == 0 {
			proposals = append(proposals, lang.Propose(function+" is a value, not a function.", s.Replace(arguments, "")))
		} else if m != nil && len(arguments.Parts()) == 1 && slices.Contains([]string{"list", "dict", "tuple", "str"}, m[1]) {
			proposals = append(proposals, lang.Propose(function+" is indexed with square brackets.", s.Replace(arguments, "[%s]", arguments.Part(0).Text())))
		}
	}
	if s.Error.Kind == diag.Member && (s.Error.Name == "length" || s.Error.Name == "size" || s.Error.Name == "len") && s.Named().Up().Is("attribute") {
		whole := s.Named().Parent
		if object := whole.Child("object"); whole.Field == "function" {
			proposals = append(proposals, lang.Propose("Python has len().", s.Replace(whole.Parent, "len(%s)", object.Text())))
		} else {
			proposals = append(proposals, lang.Propose("Python has len().", s.Replace(whole, "len(%s)", object.Text())))
		}
	}
	return proposals
}
