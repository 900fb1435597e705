package typescript

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxModules is how many files are followed from the one at fault.
const maxModules = 500

func wantsExtension(d diag.Diagnostic) bool { return d.Code == "TS2834" || d.Code == "TS2835" }

// importExtensions gives relative imports the file names that ES modules ask for. The compiler points at each
// file that needs them. Node stops at the first, so there all that the file imports is followed.
func importExtensions(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	running := s.Says(`^(Cannot find module|Directory import) '.*' .*imported from`) != nil
	files := []string{s.Path}
	for _, d := range s.Others {
		if (wantsExtension(d) || running && d.Tool == s.Error.Tool) && d.File != "" && !slices.Contains(files, d.File) {
			files = append(files, d.File)
		}
	}
	var edits patch.Patch
	for i := 0; i < min(len(files), maxModules) && (running || wantsExtension(s.Error) || s.Error.Code == "TS2307" && len(files) > 1); i++ {
		f := (lang.Packs{s.Pack}).Parse(s.Project, files[i])
		for _, literal := range relativeImports(f) {
			target := find(s.Project, f.Path, unquoted(literal))
			if running && target != "" && !slices.Contains(files, target) {
				files = append(files, target)
			}
			if target != "" && isFile(target) && !isFile(unquoted(literal)) {
				edits = append(edits, f.Replace(literal, "%[1]s%[2]s%[1]s", literal.Text()[:1], withExtension(f.Path, target, running)))
			}
		}
	}
	if edits == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("An ES module must name the files that it imports in full.", edits...).
		Because("Each import names the file that it has always led to.")}
}

func relativeImports(f *lang.File) (literals []*tree.Node) {
	if f == nil {
		return nil
	}
	for n := range f.Root.All("string") {
		if strings.HasPrefix(unquoted(n), ".") && (n.Field == "source" || n.Up().Up().Child("function").Is("import")) {
			literals = append(literals, n)
		}
	}
	return literals
}

var compiled = strings.NewReplacer(".d.ts", ".js", ".tsx", ".js", ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs")

// withExtension returns the specifier of a file. The compiler wants the name of what it makes of the file.
func withExtension(from, file string, running bool) string {
	way, _ := filepath.Rel(path.Dir(from), file) // both are relative
	if !strings.HasPrefix(way, "../") {
		way = "./" + way
	}
	if end := extension.FindString(way); !running {
		way = strings.TrimSuffix(way, end) + compiled.Replace(end)
	}
	return way
}

// defaultOrNamed imports a name in the way in which its module exports it.
func defaultOrNamed(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Kind != diag.Export && s.Says(`has no default export|Named export '.*' not found`) == nil {
		return nil
	}
	propose := func(why string, edits ...patch.Edit) {
		proposals = append(proposals, lang.Propose(why,
			edits...).Because("The module has this very name, and only the form of the import changes."))
	}
	for _, i := range imports(s.File) {
		statement := i.Node.Enclosing("import_statement")
		if statement == nil {
			proposals = append(proposals, requiredOtherwise(s, i)...)
			continue
		}
		if statement.Line() > s.Error.Line || s.Error.Line > statement.Child("source").Line() {
			continue
		}
		clause, target := statement.First("import_clause"), (lang.Packs{s.Pack}).Parse(s.Project, find(s.Project, s.Path, i.Module))
		switch named := clause.First("named_imports"); {
		case s.Says(`Named export '`+regexp.QuoteMeta(i.Item)+`' not found`) != nil && clause.Part(0) == named && freeName(s, i) != "":
			propose(i.Module+" is a CommonJS module, whose names Node cannot see.", s.Replace(named, "%s", freeName(s, i)),
				s.LineBelow(lastImport(s.File), "\nconst "+strings.ReplaceAll(named.Text(), " as ", ": ")+" = "+freeName(s,
					i)+endOf(statement)))
		case i.Item == "default" && s.Says(`default`) != nil && named != nil:
			propose(i.Name+" is a named export.", patch.Edit{File: s.Path, Start: clause.Start, End: named.Start + 1,
				Text: "{ " + i.Name + ","})
		case i.Item == "default" && s.Says(`default`) != nil && isNamespace(s, i, target):
			propose(i.Module+" has only named exports.", s.Replace(clause, "* as %s", i.Name))
		case i.Item == "default" && s.Says(`default`) != nil && (target == nil || exports(target, i.Name)):
			propose(i.Name+" is a named export.", s.Replace(clause, "{ %s }", i.Name))
		case i.Item != s.Error.Name || clause.Part(0) != named || !isDefault(i, target):
		case len(named.Parts()) == 1:
			propose(i.Item+" is the default export.", s.Replace(named, "%s", i.Name))
		default:
			propose(i.Item+" is the default export.", s.Before(named, i.Name+", "), s.RemoveAll([]*tree.Node{i.Node})[0])
		}
	}
	return proposals
}

// requiredOtherwise takes or leaves the braces around what is required.
func requiredOtherwise(s *lang.ErrorSite, i lang.Import) []lang.Proposal {
	target := (lang.Packs{s.Pack}).Parse(s.Project, find(s.Project, s.Path, i.Module))
	pattern := s.Declared(i.Name, s.Root).By.Child("name")
	if target == nil || pattern == nil || i.Name != s.Error.Name {
		return nil
	}
	var edit patch.Edit
	switch whole := regexp.MustCompile(`module\.exports = (async )?(function |class )?` + regexp.QuoteMeta(i.Name) +
		`\b`).Match(target.Src); {
	case whole && len(pattern.Parts()) == 1:
		edit = s.Replace(pattern, "%s", i.Name)
	case !whole && pattern.Is("identifier") && exports(target, i.Name):
		edit = s.Replace(pattern, "{ %s }", i.Name)
	default:
		return nil
	}
	return []lang.Proposal{lang.Propose(target.Path+" exports "+i.Name+" in another form.", edit).
		Because("The module has this very name, and only the form of the import changes.")}
}

func exports(f *lang.File, name string) bool {
	statement := f.TopLevel(name).By.Enclosing("export_statement")
	return statement != nil && !statement.Children[1].Is("default") || exportsElsewhere(f, name)
}

var notLetters = regexp.MustCompile(`[^a-z\d]`)

// isDefault reports whether a module's default export goes by an import's name: its own, or else that of the module.
func isDefault(i lang.Import, target *lang.File) bool {
	plain := func(name string) string { return notLetters.ReplaceAllString(strings.ToLower(name), "") }
	namesake := plain(extension.ReplaceAllString(path.Base(i.Module), "")) == plain(i.Item)
	if target == nil {
		return namesake
	}
	return slices.ContainsFunc(target.Root.Children, func(n *tree.Node) bool {
		if !n.Is("export_statement") || !n.Children[1].Is("default") {
			return false
		}
		value := n.Child("declaration", "value")
		name := cmp.Or(value.Child("name"), value)
		return name.Text() == i.Item || namesake && !name.Is("identifier", "type_identifier")
	})
}

// isNamespace reports whether a file only takes members of a default import, which the module does not have by that name.
func isNamespace(s *lang.ErrorSite, i lang.Import, target *lang.File) bool {
	return (target == nil || !exports(target, i.Name)) && !slices.ContainsFunc(s.Uses(i.Name, s.Root), func(n *tree.Node) bool {
		return !n.Sibling(1).Is(".") && n.Enclosing("import_statement") == nil
	})
}

// freeName returns a name for a whole module that the file does not use yet, or "".
func freeName(s *lang.ErrorSite, i lang.Import) string {
	name := notLetters.ReplaceAllString(strings.ToLower(extension.ReplaceAllString(path.Base(i.Module), "")), "")
	for _, name := range []string{name, name + "Module"} {
		if name != "" && name[0] > '9' && s.CountUses(name, s.Root) == 0 {
			return name
		}
	}
	return ""
}

func lastImport(f *lang.File) (last *tree.Node) {
	for _, n := range f.Root.Children {
		if n.Is("import_statement") {
			last = n
		} else if last != nil && !n.IsComment() {
			break
		}
	}
	return last
}

// endOf returns the semicolon with which a statement ends, if it has one.
func endOf(statement *tree.Node) string {
	if strings.HasSuffix(statement.Text(), ";") {
		return ";"
	}
	return ""
}
