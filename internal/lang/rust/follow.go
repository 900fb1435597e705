package rust

import (
	"cmp"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	Sees:     func(f *lang.File, _ string) bool { return f.Root.First("use_wildcard") != nil },
	Relink:   relink,
	Fails:    fails,
	Handle:   handle,
	Unhandle: unhandle,
	Unused:   "_",
	Implement: func(f *lang.File, class, member *tree.Node) patch.Patch {
		return f.AppendTo(class.Child("body"), strings.TrimSuffix(member.Text(), ";")+" { todo!() }")
	},
	Await: func(f *lang.File, call *tree.Node) patch.Patch { return patch.Patch{f.After(call, ".await")} },
	Block: func(*lang.File, *tree.Node) patch.Patch { return nil },
	MakeAsync: func(f *lang.File, function *tree.Node) patch.Patch {
		// main and tests need a runtime, and a trait's method the trait's consent.
		if !function.Is("function_item") || lang.NameOf(function) == "main" || isTestFunction(function) ||
			function.Up().Up().Child("trait") != nil {
			return nil
		}
		return patch.Patch{f.Before(function.Child("name").Sibling(-1), "async ")}
	},
	Stub: stub,
}

var resultType = regexp.MustCompile(`^(\w+::)*Result\b`)

func fails(function *tree.Node) bool {
	return resultType.MatchString(function.Child("return_type").Text())
}

func isTestFunction(function *tree.Node) bool {
	for n := function.Sibling(-1); n.Is("attribute_item"); n = n.Sibling(-1) {
		if marksTest(n.Text()) {
			return true
		}
	}
	return false
}

func handle(f *lang.File, call, _ *tree.Node) patch.Patch {
	switch caller := f.Function(call); {
	case fails(caller):
		return patch.Patch{f.After(call, "?")}
	case isTestFunction(caller):
		return patch.Patch{f.After(call, ".unwrap()")}
	}
	return nil
}

func unhandle(f *lang.File, call *tree.Node) patch.Patch {
	switch taker := call.Parent.Child("field").Text(); {
	case call.Parent.Is("try_expression"):
		return patch.Patch{{File: f.Path, Start: call.End, End: call.Parent.End}}
	case taker == "unwrap" || taker == "expect":
		return patch.Patch{{File: f.Path, Start: call.End, End: call.Parent.Parent.End}}
	}
	return nil
}

func stub(s *lang.ErrorSite, owner string, name, member *tree.Node) patch.Patch {
	at := s.Node()
	switch member.Kind {
	case "enum_variant":
		payload := map[string]string{
			"ordered_field_declaration_list": "(..)", "field_declaration_list": " { .. }",
		}[cmp.Or(member.Child("body"), member).Kind]
		if first := at.Enclosing("match_expression").Child("body").Part(0); first != nil {
			return patch.Patch{s.LineAbove(first, owner+"::"+name.Text()+payload+" => todo!(),")}
		}
	case "field_declaration":
		return s.Prepend(at.Enclosing("struct_expression").Child("body"), name.Text()+": todo!()")
	}
	return nil
}
