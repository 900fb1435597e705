package python

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// missingSelfParameter gives a method the parameter that its object is passed in.
func missingSelfParameter(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`(\w+)\(\) (?:takes .*positional argument.* given|got multiple values)`)
	files := []*lang.File{s.File}
	if m != nil {
		files = slices.AppendSeq(files, s.Mentioning("def "+m[1]))
	}
	usesSelf := s.Error.Kind == diag.Undefined && s.Error.Name == "self"
	for _, f := range files {
		for method := range f.Root.All("function_definition") {
			parameters := method.Child("parameters")
			first, text := parameters.Part(0).Text(), "self, "
			blamed := m != nil && method.Child("name").Text() == m[1] || usesSelf && method.Contains(s.Named())
			if !blamed || first == "self" || first == "cls" || method.Enclosing("class_definition") == nil || isStatic(method) {
				continue
			}
			if first == "" {
				text = "self"
			}
			mayBeSelf := len(f.Uses("self", method)) == 0 &&
				slices.ContainsFunc(f.Uses(first, method), func(n *tree.Node) bool { return n.Field == "object" })
			proposals = append(proposals, lang.Propose("A method's first parameter is self.", f.After(parameters.Children[0], text)).
				Because("Python passes the object first, and the method has no parameter for it.").
				Unless(mayBeSelf, evidence.AsMeant, first+" may be the method's name for its object."))
		}
	}
	return proposals
}

func isStatic(method *tree.Node) bool {
	return slices.ContainsFunc(method.Parent.Parts(), func(n *tree.Node) bool {
		return n.Text() == "@staticmethod" || n.Text() == "@classmethod"
	})
}

// calledOrNot calls a method that is used as its result, and stops calling what is no function.
func calledOrNot(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	return slices.Concat(uncalled(s), notCallable(s), lengthOf(s))
}

var methodAsValue = regexp.MustCompile(`'(builtin_function_or_method|method|function)'|Callable\[`)

func uncalled(s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !methodAsValue.MatchString(s.Error.Message) || s.Error.Type == "KeyError" {
		return nil
	}
	for _, n := range s.OnLine("attribute", "identifier") {
		if n.Is("identifier") && !lang.IsMember(n) {
			n = s.Value(n)
		}
		if n.Is("attribute") && n.Field != "function" && (n.Field != "left" || n.Parent.Is("binary_operator")) {
			proposals = append(proposals, lang.Propose(n.Text()+" is a method, and must be called.", s.After(n, "()")).
				Because("The code uses "+n.Text()+" as the value that it returns."))
		}
	}
	return proposals
}

func notCallable(s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`^["'](\w+).*not callable`)
	if m == nil || m[1] == "NoneType" || m[1] == "None" || m[1] == "module" {
		return nil
	}
	for _, call := range s.OnLine("call") {
		function, arguments := call.Child("function"), call.Child("arguments")
		name := function.Text()
		var p lang.Proposal
		switch {
		case s.Declared(name, call).By.Is("class_definition"):
			continue
		case s.IsDropped(call): // without the call, the statement would do nothing
			continue
		case len(arguments.Parts()) == 0:
			p = lang.Propose(name+" is a value, not a function.", s.Replace(arguments, "")).
				Because("The call passes nothing, and the code uses its result as the value that " + name + " holds.")
		case len(arguments.Parts()) == 1 && slices.Contains([]string{"list", "dict", "tuple", "str"}, m[1]):
			p = lang.Propose(name+" is indexed with square brackets.", s.Replace(arguments, "[%s]", arguments.Part(0).Text())).
				Because(name + " is a " + m[1] + ", which takes one value only as an index.")
		default:
			continue
		}
		last := cmp.Or(function.Child("attribute"), function).Text()
		hides := slices.Contains(s.Pack.Names.Builtins, name) || bytes.Contains(s.Src, []byte("def "+last+"(")) && !isProperty(s.File, last)
		proposals = append(proposals, p.Unless(hides, evidence.Symptom, "A value hides the function "+last+", which may be what is meant."))
	}
	return proposals
}

func isProperty(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Uses(name, f.Root), func(n *tree.Node) bool {
		return n.Field == "name" && strings.HasSuffix(n.Parent.Sibling(-1).Text(), "property")
	})
}

// lengthOf puts len() for another language's way of asking for a length.
func lengthOf(s *lang.ErrorSite) []lang.Proposal {
	member := s.Named().Up()
	if s.Error.Kind != diag.Member || !slices.Contains([]string{"length", "size", "len"}, s.Error.Name) || !member.Is("attribute") {
		return nil
	}
	whole := member
	if member.Field == "function" {
		whole = member.Parent
	}
	if whole.Child("arguments").Part(0) != nil {
		return nil
	}
	builtin := slices.Contains([]string{"list", "str", "dict", "tuple", "set", "bytes"}, s.Error.Owner)
	return []lang.Proposal{lang.Propose("Python has len().", s.Replace(whole, "len(%s)", member.Child("object").Text())).
		Because("The "+s.Error.Name+" of a "+s.Error.Owner+" is what len() gives.").
		Unless(!builtin, evidence.RealWords, s.Error.Owner+" may be meant to have a "+s.Error.Name+" of its own.")}
}
