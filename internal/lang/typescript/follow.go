package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	TypeChecker: "tsc",
	Sees:        func(*lang.File, string) bool { return false },
	Relink:      relink,
	Await:       lang.Awaited,
	Block:       func(*lang.File, *tree.Node) patch.Patch { return nil },
	MakeAsync:   makeAsync,
	Implement:   implement,
	Stub:        stub,
}

// makeAsync leaves a callback alone unless it is a test's: map and filter do not wait.
func makeAsync(f *lang.File, function *tree.Node) patch.Patch {
	taker, _, _ := strings.Cut(function.Up().Up().Child("function").Text(), ".")
	switch name := lang.NameOf(function); {
	case function == nil && isCommonJS(f):
		return nil
	case function == nil:
		return patch.Patch{} // a module may await at its top
	case function.Parent.Is("arguments") &&
		!slices.Contains([]string{"test", "it", "beforeEach", "beforeAll", "afterEach", "afterAll"}, taker),
		name == "constructor", function.Is("method_definition") && function.Child("name").Sibling(-1).Is("get", "set"):
		return nil
	}
	edits := patch.Patch{f.Before(function, "async ")}
	if function.Is("method_definition") {
		edits[0] = f.Before(function.Child("name"), "async ")
	}
	if result := function.Child("return_type").Part(0); result != nil && !strings.HasPrefix(result.Text(), "Promise<") {
		edits = append(edits, f.Before(result, "Promise<"), f.After(result, ">"))
	}
	return edits
}

const unwritten = `throw new Error("not implemented");`

func implement(f *lang.File, class, member *tree.Node) patch.Patch {
	signature := strings.TrimPrefix(member.Text(), "abstract ")
	switch {
	case !class.Is("class_declaration", "class"):
		return nil
	case member.Is("property_signature"):
		return f.AppendTo(class.Child("body"), strings.Replace(signature, ":", "!:", 1)+"; // TODO")
	}
	return f.AppendTo(class.Child("body"), signature+" { "+unwritten+" }")
}

func stub(s *lang.ErrorSite, owner string, name, member *tree.Node) patch.Patch {
	at := s.Node()
	if member.Enclosing("enum_body") != nil {
		within := cmp.Or(at.Enclosing("switch_statement"), s.Function(at).First("switch_statement"))
		if first := within.Child("body").Part(0); first != nil {
			return patch.Patch{s.LineAbove(first, "case "+owner+"."+name.Text()+": "+unwritten)}
		}
		return nil
	}
	if at.Up().Is("class_declaration", "class") {
		return nil
	}
	return s.Prepend(cmp.Or(at.Up().Child("value").First("object"), at.Enclosing("object"), s.Statement(at).First("object")),
		name.Text()+": (() => { "+unwritten+" })()")
}

func unquoted(literal *tree.Node) string { return strings.Trim(literal.Text(), "\"'`") }

// packageOf returns the package that a specifier leads into.
func packageOf(specifier string) string {
	parts := strings.Split(specifier, "/")
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}
