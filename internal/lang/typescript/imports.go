package typescript

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var nodeModules = strings.Fields(`assert crypto events fs http https os path readline stream url util zlib`)

var homes = lang.Homes(`
	node:fs createReadStream existsSync mkdirSync readFileSync readdirSync rmSync statSync writeFileSync
	node:fs/promises mkdir readFile readdir rm writeFile
	node:path basename dirname extname join relative resolve
	node:child_process execSync spawn spawnSync
	node:crypto createHash randomBytes randomUUID
	node:url fileURLToPath pathToFileURL
	node:util inspect promisify
	node:events EventEmitter`)

// A binding is one name of an import.
type binding struct {
	module, clause string     // the clause is "x", "{ x }" or "* as x"
	user           *lang.File // that imports it so, or nil
}

// addImport follows the project's other files first, then its own exports, then Node's library.
func addImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name := s.Error.Name
	var found, own []binding
	for other := range s.Mentioning(name) {
		d := other.Declared(name, other.Root)
		switch statement := d.By.Enclosing("import_statement", "export_statement"); {
		case statement.Is("import_statement") && !strings.HasPrefix(moduleOf(statement), "."):
			found = append(found, binding{moduleOf(statement), clauseOf(d), other})
		case statement.Is("import_statement"):
			if file := find(s.Project, other.Path, moduleOf(statement)); file != "" && file != s.Path {
				found = append(found, binding{specifier(s, file), clauseOf(d), other})
			}
		case d.Name == nil || isTest(other.Path) && !isTest(s.Path):
		case statement != nil && statement.Children[1].Is("default"):
			own = append(own, binding{specifier(s, other.Path), name, nil})
		case statement != nil || exportsElsewhere(other, name):
			own = append(own, binding{specifier(s, other.Path), "{ " + name + " }", nil})
		}
	}
	found = append(found, own...)
	if slices.Contains(nodeModules, name) {
		found = append(found, binding{"node:" + name, name, nil})
	}
	for _, module := range homes[name] {
		found = append(found, binding{module, "{ " + name + " }", nil})
	}
	return imported(s, found)
}

// addInstalled looks for the name in the project's dependencies. Where the compiler runs, its own quick fix does that.
func addInstalled(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	read := func(dir string) manifest { return readManifest(s.Project, path.Join(dir, "package.json")) }
	name, own := s.Error.Name, read(s.Project.Above(s.Path, "package.json"))
	exports := regexp.MustCompile(`(?:export (?:type )?\{[^}]*\b|export (?:\w+ )+|exports\.)` + regexp.QuoteMeta(name) + `\b`)
	var found []binding
	declares := func(dir string, m manifest) bool {
		return slices.ContainsFunc([]string{m.Types, m.Typings, m.Main, "index.d.ts"}, func(entry string) bool {
			return exports.Match(s.Project.Read(path.Join(dir, entry)))
		})
	}
	for _, module := range own.needs() {
		dir := path.Join(s.Project.Above(s.Path, "node_modules/"+module+"/package.json"), "node_modules", module)
		if strings.EqualFold(strings.ReplaceAll(module, "-", ""), name) {
			found = append(found, binding{module, name, nil})
		} else if declares(dir, read(dir)) {
			found = append(found, binding{module, "{ " + name + " }", nil})
		}
	}
	return imported(s, found)
}

func moduleOf(statement *tree.Node) string {
	return strings.Trim(statement.Child("source").Text(), `"'`)
}

func clauseOf(d lang.Declaration) string {
	switch {
	case d.By.Is("import_specifier"):
		return "{ " + d.By.Text() + " }"
	case d.By.Is("namespace_import"):
		return d.By.Text()
	}
	return d.Name.Text()
}

func isCommonJS(f *lang.File) bool {
	return f.Root.First("import_statement", "export_statement") == nil &&
		!strings.Contains(path.Ext(f.Path), "t") && path.Ext(f.Path) != ".mjs" &&
		(strings.Contains(string(f.Src), "require(") || strings.Contains(string(f.Src), "exports"))
}

// asImported writes a file's path with the extension that an import gives it.
func asImported(text, wanted, file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case text[0] != '.':
		return ""
	case path.Ext(file) == path.Ext(wanted):
		return file
	case !extension.MatchString(file):
		return ""
	case extension.MatchString(wanted) && strings.Contains(path.Ext(file), "t"):
		return stem + path.Ext(wanted)
	case stem == wanted || extension.MatchString(wanted):
		return file // only the extension is wrong
	}
	return strings.TrimSuffix(stem, "/index")
}

// specifier returns how the error site's file names another, with the extension that its other imports have.
func specifier(s *lang.ErrorSite, file string) string {
	way, _ := filepath.Rel(path.Dir(s.Path), file) // both are relative
	if !strings.HasPrefix(way, "../") {
		way = "./" + way
	}
	stem, extension := strings.TrimSuffix(way, path.Ext(way)), path.Ext(way)
	if !strings.Contains(extension, "t") {
		return way
	}
	for _, f := range s.WithMentioning(" from ") {
		for statement := range f.Root.All("import_statement") {
			if module := moduleOf(statement); strings.HasPrefix(module, ".") && isFile(module) {
				return stem + path.Ext(module)
			} else if strings.HasPrefix(module, ".") && path.Ext(module) == "" {
				return stem
			}
		}
	}
	return stem
}

func imported(s *lang.ErrorSite, bindings []binding) []lang.Proposal {
	quote, end := `"`, ";"
	if first := s.Root.First("import_statement"); first != nil {
		quote = (first.Child("source").Text() + quote)[:1]
		if !strings.HasSuffix(first.Text(), ";") {
			end = ""
		}
	}
	var sources []lang.Source
	for _, b := range bindings {
		line := "import " + b.clause + " from " + quote + b.module + quote + end
		if isCommonJS(s.File) || s.Root.First("import_statement", "export_statement") == nil && path.Ext(s.Path) == ".js" && !isModule(s) {
			line = "const " + strings.TrimPrefix(b.clause, "* as ") + " = require(" + quote + b.module + quote + ")" + end
		}
		edit := s.AddImport(line)
		for statement := range s.Root.All("import_statement") {
			last := statement.First("named_imports").Part(-1)
			if last != nil && moduleOf(statement) == b.module && b.clause[0] == '{' && !statement.Children[1].Is("type") {
				edit = s.After(last, ", "+strings.Trim(b.clause, "{ }"))
			}
		}
		sources = append(sources, lang.Source{Module: strings.TrimPrefix(b.module, "node:"), Edit: edit, User: b.user})
	}
	return s.ImportFrom(sources)
}

func isModule(s *lang.ErrorSite) bool {
	return readManifest(s.Project, path.Join(s.Project.Above(s.Path, "package.json"), "package.json")).Type == "module"
}
