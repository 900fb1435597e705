package typescript

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// commonJSInModule rewrites what an ES module does not have: __dirname, __filename, require and module.exports.
func commonJSInModule(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	isESM := isModule(s) || strings.HasPrefix(path.Ext(s.Path), ".m") || s.Root.First("import_statement", "export_statement") != nil
	if !s.Error.AtRunTime || !isESM || !slices.Contains([]string{"__dirname", "__filename", "require", "module", "exports"}, s.Error.Name) {
		return nil
	}
	var edits patch.Patch
	for _, statement := range s.Root.Parts() {
		if text := asImport(s, statement) + asExport(s, statement); text != "" {
			edits = append(edits, s.Replace(statement, "%s", text))
		}
	}
	// needs reports whether the file still uses one of the names.
	needs := func(name string) bool {
		return s.Declared(name, s.Root).Name == nil && slices.ContainsFunc(s.Uses(name, s.Root), func(n *tree.Node) bool {
			return !lang.IsMember(n) && n.Field != "key" &&
				(strings.HasPrefix(name, "__") || !slices.ContainsFunc(edits, func(e patch.Edit) bool {
					return e.Start == n.Parent.Parent.Parent.Start
				}))
		})
	}
	var imported, declared []string
	use := func(name, module string) string {
		if line := "import { " + name + ` } from "node:` + module + `";`; s.Declared(name, s.Root).Name == nil &&
			!slices.Contains(imported, line) {
			imported = append(imported, line)
		}
		return name
	}
	if needs("require") {
		declared = append(declared, "const require = "+use("createRequire", "module")+"(import.meta.url);")
	}
	if needs("__dirname") {
		dirname := "path.dirname"
		if !slices.ContainsFunc(imports(s.File), func(i lang.Import) bool {
			return i.Name == "path" && path.Base(strings.TrimPrefix(i.Module, "node:")) == "path"
		}) {
			dirname = use("dirname", "path")
		}
		declared = append(declared, "const __dirname = "+dirname+"("+use("fileURLToPath", "url")+"(import.meta.url));")
	}
	if needs("__filename") {
		declared = append(declared, "const __filename = "+use("fileURLToPath", "url")+"(import.meta.url);")
	}
	if declared != nil {
		lines := strings.Join(slices.Concat(imported, []string{""}, declared), "\n")
		if last := lastImport(s.File); last != nil && endOf(last) == "" {
			lines = strings.ReplaceAll(lines, ";", "")
		}
		if strings.HasPrefix(lastImport(s.File).Child("source").Text(), "'") {
			lines = strings.ReplaceAll(lines, `"`, "'")
		}
		edits = append(patch.Patch{s.AddImport(lines)}, edits...)
	}
	if edits == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("An ES module has no "+s.Error.Name+".", edits...).
		Because("The module gets the same values in the way that ES modules have for it.")}
}

// asImport returns the import for a statement that requires a module of Node, or an ES module of the project. Else it returns "".
func asImport(s *lang.ErrorSite, statement *tree.Node) string {
	declarator := statement.Part(0)
	call, names := declarator.Child("value"), declarator.Child("name")
	if !strings.HasPrefix(statement.Text(), "const ") || len(statement.Parts()) != 1 || call.Child("function").Text() != "require" ||
		names.First("object_assignment_pattern", "rest_pattern", "array_pattern") != nil || strings.Count(names.Text(), "{") > 1 {
		return ""
	}
	literal := call.Child("arguments").Part(0)
	module, clause := unquoted(literal), strings.ReplaceAll(names.Text(), ": ", " as ")
	switch target := (lang.Packs{s.Pack}).Parse(s.Project, find(s.Project, s.Path, module)); {
	case !literal.Is("string"):
		return ""
	case strings.HasPrefix(module, "node:") || slices.Contains(nodeModules, strings.Split(module, "/")[0]):
	case target == nil || !strings.HasPrefix(module, ".") || path.Ext(target.Path) == ".cjs":
		return ""
	default:
		module = withExtension(s.Path, target.Path, true)
		hasDefault := strings.Contains(string(target.Src), "export default") ||
			strings.Contains(string(target.Src), "module.exports =") && exportsObject(target) == nil
		if names.Is("identifier") && !hasDefault {
			clause = "* as " + clause
		}
	}
	quote := literal.Text()[:1]
	return "import " + clause + " from " + quote + module + quote + endOf(statement)
}

// asExport returns the export for a statement that assigns to module.exports, or "".
func asExport(s *lang.ErrorSite, statement *tree.Node) string {
	assignment := statement.Part(0)
	left, value := strings.TrimPrefix(assignment.Child("left").Text(), "module."), assignment.Child("right")
	name, isOne := strings.CutPrefix(left, "exports.")
	switch {
	case !statement.Is("expression_statement") || !assignment.Is("assignment_expression"):
	case isOne && value.Text() == name:
		return "export { " + name + " }" + endOf(statement)
	case isOne && !strings.Contains(name, ".") && s.Declared(name, s.Root).Name == nil:
		return "export const " + name + " = " + value.Text() + endOf(statement)
	case left == "exports" && !value.Is("object"):
		return "export default " + value.Text() + endOf(statement)
	case left == "exports" && !slices.ContainsFunc(value.Parts(),
		func(n *tree.Node) bool { return !n.Is("shorthand_property_identifier") }):
		return "export " + value.Text() + endOf(statement)
	case left == "exports":
		return "export default " + value.Text() + endOf(statement)
	}
	return ""
}
