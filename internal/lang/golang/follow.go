package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	Sees:      func(f *lang.File, declaring string) bool { return path.Dir(f.Path) == path.Dir(declaring) },
	Relink:    relink,
	Fails:     fails,
	Handle:    handle,
	Unhandle:  unhandle,
	Implement: implement,
}

// results returns the types that a function returns.
func results(function *tree.Node) (types []string) {
	result := function.Child("result")
	if result != nil && !result.Is("parameter_list") {
		return []string{result.Text()}
	}
	for _, part := range result.Parts() {
		for range max(len(part.Parts())-1, 1) {
			types = append(types, part.Child("type").Text())
		}
	}
	return types
}

func fails(function *tree.Node) bool {
	types := results(function)
	return len(types) > 0 && types[len(types)-1] == "error"
}

// handle checks the new error where the call is a whole statement or the whole value of one.
func handle(f *lang.File, call, function *tree.Node) patch.Patch {
	caller, statement, values := f.Function(call), f.Statement(call), len(results(function))-1
	onError := giveUp(f, caller)
	check := "if err != nil {\n\t" + onError + "\n}"
	indent := strings.NewReplacer("\n", "\n"+source.Indent(f.Src, statement.Start)).Replace
	whole := call.Parent.Is("expression_list") && call.Parent.Parent == statement
	switch list := call.Parent.Parts(); {
	case onError == "":
	case call.Parent == statement && statement.Is("expression_statement"):
		return patch.Patch{
			f.Before(call, "if "+strings.Repeat("_, ", values)+"err := "), f.After(call, indent("; err != nil {\n\t"+onError+"\n}")),
		}
	case whole && statement.Is("short_var_declaration") && len(list) == 1:
		return patch.Patch{f.After(statement.Child("left"), ", err"), f.LineBelow(statement, indent(check))}
	case whole && statement.Is("assignment_statement") && len(list) == 1 && statement.Child("operator").Is("="):
		edits := patch.Patch{f.After(statement.Child("left"), ", err"), f.LineBelow(statement, indent(check))}
		if f.Declared("err", call).Name == nil || f.Declared("err", call).Name.Start > call.Start {
			edits = append(edits, f.LineAbove(statement, "var err error"))
		}
		return edits
	case whole && statement.Is("return_statement") && len(list) == 2 && list[0] == call && list[1].Text() == "nil":
		return patch.Patch{{File: f.Path, Start: call.End, End: list[1].End}}
	}
	return nil
}

// giveUp returns the statement with which a function passes an error on, or "".
func giveUp(f *lang.File, caller *tree.Node) string {
	for _, p := range f.Params(caller.Child("parameters")) {
		if strings.HasPrefix(strings.TrimPrefix(p.Type, "*"), "testing.") {
			return p.Name + ".Fatal(err)"
		}
	}
	if !fails(caller) {
		return ""
	}
	values := results(caller)
	for i, t := range values {
		values[i] = zeroOf(f, t)
	}
	return "return " + strings.Join(append(values[:len(values)-1], "err"), ", ")
}

func zeroOf(f *lang.File, t string) string {
	under := f.TopLevel(t).By.Child("type")
	switch {
	case under.Is("struct_type"):
		return t + "{}"
	case under != nil && under.Text() != t:
		return zeroOf(f, under.Text())
	case t == "string":
		return `""`
	case t == "bool":
		return "false"
	case slices.Contains([]string{"int", "uint", "float", "byte", "rune", "time.Duration"}, strings.TrimRight(t, "0123456789")):
		return "0"
	case t == "any" || t == "error" || slices.ContainsFunc([]string{"*", "[]", "map[", "func", "chan", "interface"},
		func(start string) bool { return strings.HasPrefix(t, start) }):
		return "nil"
	}
	return "*new(" + t + ")"
}

// implement gives a type a method that panics, with the receiver that its others have.
func implement(f *lang.File, class, member *tree.Node) patch.Patch {
	receiver := "(" + lang.NameOf(class) + ")"
	for method := range f.Root.All("method_declaration") {
		if method.Child("receiver").First("type_identifier").Text() == lang.NameOf(class) {
			receiver = method.Child("receiver").Text()
		}
	}
	return patch.Patch{patch.Insert(f.Path, len(f.Src), "\nfunc "+receiver+" "+member.Text()+" {\n\tpanic(\"not implemented\")\n}\n")}
}
