package python

import (
	"cmp"
	"context"
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var stdModules = strings.Fields(`abc argparse array ast asyncio base64 bisect calendar cmath collections contextlib copy csv dataclasses
	datetime decimal difflib enum fnmatch fractions functools glob gzip hashlib heapq hmac html importlib inspect io itertools json
	logging math multiprocessing operator os pathlib pickle platform pprint queue random re secrets shlex shutil signal socket sqlite3
	statistics string struct subprocess sys tempfile textwrap threading time traceback types typing unicodedata unittest urllib uuid
	warnings weakref zipfile`)

var homes = lang.Homes(`
	typing Any Callable ClassVar Dict Final FrozenSet Generator Generic Iterable Iterator List Literal Mapping NamedTuple Optional
	typing Protocol Sequence Set TYPE_CHECKING Tuple Type TypeVar TypedDict Union cast overload
	collections ChainMap Counter OrderedDict defaultdict deque namedtuple
	itertools accumulate chain combinations cycle groupby islice permutations product zip_longest
	functools cache cached_property cmp_to_key lru_cache partial reduce total_ordering wraps
	math ceil cos exp factorial floor gcd inf isclose log pi sin sqrt
	dataclasses asdict dataclass field
	datetime date datetime timedelta timezone
	abc ABC abstractmethod
	enum Enum IntEnum auto
	contextlib contextmanager suppress
	operator attrgetter itemgetter
	heapq heapify heappop heappush
	pathlib Path
	decimal Decimal
	fractions Fraction
	copy deepcopy
	io BytesIO StringIO
	time sleep time
	asyncio sleep
	random choice randint shuffle
	secrets choice
	unittest.mock MagicMock Mock patch`)

var nicknames = map[string]string{"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}

// values holds the names in lower case among homes that are used without being called.
var values = strings.Fields(`date datetime inf pi timedelta timezone defaultdict deque`)

// addImport follows the project's other files first, then the library, then the project's own modules.
func addImport(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	name, use := s.Error.Name, s.Named()
	variable := name + " may be a variable that is not written yet."
	var sources, own []lang.Source
	for other := range s.Mentioning(name) {
		line := importOf(other, name)
		if line != "" && (!strings.HasPrefix(line, "from .") || path.Dir(other.Path) == path.Dir(s.Path)) {
			sources = append(sources, sourceOf(s, line, other))
		} else if d := other.TopLevel(name); d.Name != nil && (!isTest(other.Path) || isTest(s.Path)) {
			source := sourceOf(s, "from "+moduleName(s, other.Path)+" import "+name, nil)
			if !d.By.Is("function_definition", "class_definition") && name == strings.ToLower(name) {
				source.Doubt = variable
			}
			own = append(own, source)
		}
	}
	isModule := slices.Contains(stdModules, name) || s.Project.Read(path.Join(path.Dir(s.Path), name+".py")) != nil
	if use.Up().Is("attribute") && isModule && hasMembers(ctx, s) {
		sources = append(sources, sourceOf(s, "import "+name, nil))
	}
	sources = append(sources, own...)
	called := s.CallOf(use) != nil || use.Up().Is("decorator")
	for _, module := range homes[name] {
		if called && module == "typing" && slices.Contains(s.Pack.Names.Builtins, strings.ToLower(name)) {
			continue // List cannot be called, and list can
		}
		source := sourceOf(s, "from "+module+" import "+name, nil)
		if !called && name == strings.ToLower(name) && spell.IsWord(name) && !slices.Contains(values, name) {
			source.Doubt = variable
		}
		sources = append(sources, source)
	}
	if module := nicknames[name]; module != "" {
		sources = append(sources, sourceOf(s, "import "+module+" as "+name, nil))
	}
	return s.ImportFrom(sources)
}

// hasMembers reports whether the module of the unknown name has all that the file takes of it. Under a linter, any
// module would do for a variable named queue or string. A run that gets to the line tells by itself.
func hasMembers(ctx context.Context, s *lang.ErrorSite) bool {
	if s.Error.AtRunTime {
		return true
	}
	members := lookUp(ctx, s, "members", s.Error.Name)
	for member := range s.MembersTaken(s.Error.Name) {
		if len(members) > 0 && !slices.Contains(members, member) {
			return false
		}
	}
	return true
}

// addInstalled imports an installed module of the name, where an attribute is taken of it.
func addInstalled(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	if !s.Named().Up().Is("attribute") || len(lookUp(ctx, s, "installed", s.Error.Name)) == 0 || !hasMembers(ctx, s) {
		return nil
	}
	return s.ImportFrom([]lang.Source{sourceOf(s, "import "+s.Error.Name, nil)})
}

// sourceOf adds an import, to one from the same module if there is one.
func sourceOf(s *lang.ErrorSite, line string, user *lang.File) lang.Source {
	words := strings.Fields(line)
	source := lang.Source{Module: cmp.Or(find(s.Project, s, s.Path, words[1]), words[1]), Edit: s.AddImport(line), User: user}
	if words[0] == "from" && words[1] == s.Error.Name {
		source.Module += "." + s.Error.Name // the class datetime is not its module
	}
	for _, n := range s.Root.Children {
		name, ok := strings.CutPrefix(line, "from "+n.Child("module_name").Text()+" import ")
		if ok && !n.Part(-1).Is("wildcard_import") {
			source.Edit = s.After(n.Part(-1), ", "+name)
			break
		}
	}
	return source
}

// importOf returns the import by which a file knows a name, or "".
func importOf(f *lang.File, name string) string {
	d := f.Declared(name, f.Root)
	statement := d.Name.Enclosing("import_statement", "import_from_statement")
	if statement == nil {
		return ""
	}
	item := d.Name.Enclosing("aliased_import", "dotted_name")
	if statement.Is("import_statement") {
		return "import " + item.Text()
	}
	return "from " + statement.Child("module_name").Text() + " import " + item.Text()
}

// moduleName returns the name by which the error site's file imports another.
func moduleName(s *lang.ErrorSite, file string) string {
	top := path.Dir(file)
	for top != "." && s.Project.Read(path.Join(top, "__init__.py")) != nil {
		top = path.Dir(top)
	}
	if top == path.Dir(file) && top != path.Dir(s.Path) && path.Base(top) != "src" {
		top = s.Dir // a package without __init__.py
	}
	name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(file, top+"/"), ".py"), "/__init__")
	relative := slices.ContainsFunc(s.Root.Children, func(n *tree.Node) bool { return n.Child("module_name").Is("relative_import") })
	if relative && path.Dir(file) == path.Dir(s.Path) {
		return "." + strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".py"), "__init__")
	}
	return strings.ReplaceAll(name, "/", ".")
}

//go:embed lookup.py
var lookupScript string

func lookUp(ctx context.Context, s *lang.ErrorSite, question, name string) []string {
	return s.Words(ctx, interpreter(s.Site), "-c", lookupScript, question, name)
}
