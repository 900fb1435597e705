package python

import (
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	DottedModules: true,
	ExportList:    "__all__",
	InClassBody:   true,

	Keyword: "%s=%s",
	Sees:    func(f *lang.File, _ string) bool { return f.Root.First("wildcard_import") != nil },
	Relink:  relink,
	Await:   lang.Awaited,
	Block:   block,
	MakeAsync: func(f *lang.File, function *tree.Node) patch.Patch {
		if !function.Is("function_definition") || strings.HasPrefix(lang.NameOf(function), "__") ||
			function.First("yield") != nil || strings.Contains(function.Sibling(-1).Text(), "@property") {
			return nil
		}
		return patch.Patch{f.Before(function, "async ")}
	},
	Implement: implement,
	Stub:      stub,
}

// block runs a call to its end at the top of a script and in a test, which no one would await.
func block(f *lang.File, call *tree.Node) patch.Patch {
	if caller := f.Function(call); caller != nil && !strings.HasPrefix(lang.NameOf(caller), "test") {
		return nil
	}
	edits := patch.Patch{f.Before(call, "asyncio.run("), f.After(call, ")")}
	if f.Declared("asyncio", call).Name == nil {
		edits = append(patch.Patch{f.AddImport("import asyncio")}, edits...)
	}
	return edits
}

func implement(f *lang.File, class, member *tree.Node) patch.Patch {
	last := class.Child("body").Part(-1)
	if last == nil || member.Child("body") == nil {
		return nil
	}
	indent := "\n" + source.Indent(f.Src, last.Start)
	header := strings.TrimSpace(member.Text()[:member.Child("body").Start-member.Start])
	return patch.Patch{f.After(last, "\n"+indent+header+indent+"    raise NotImplementedError")}
}

// stub gives a call the argument that it lacks.
func stub(s *lang.ErrorSite, _ string, name, _ *tree.Node) patch.Patch {
	for _, call := range s.OnLine("call") {
		if last := call.Child("arguments").Part(-1); last != nil && s.Says(`missing`) != nil {
			return patch.Patch{s.After(last, ", "+name.Text()+"=NotImplemented")}
		}
	}
	return nil
}
