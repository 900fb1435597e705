package python

import (
	"context"
	_ "embed"
	"path"
	"slices"
	"strings"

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
	time sleep
	random choice randint shuffle
	unittest.mock MagicMock Mock patch`)

var nicknames = map[string]string{"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}

// addImport follows the project's other files first, then the library, then the project's own modules.
func addImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name := s.Error.Name
	var lines, own []string
	for other := range s.Mentioning(name) {
		if line := importOf(other, name); line != "" && (!strings.HasPrefix(line, "from .") || path.Dir(other.Path) == path.Dir(s.Path)) {
			lines = append(lines, line)
		} else if other.TopLevel(name).Name != nil && (!isTest(other.Path) || isTest(s.Path)) {
			own = append(own, "from "+moduleName(s, other.Path)+" import "+name)
		}
	}
	if s.Named().Up().Is("attribute") && (slices.Contains(stdModules, name) || s.Project.Read(path.Join(path.Dir(s.Path), name+".py")) != nil) {
		lines = append(lines, "import "+name)
	}
	lines = append(lines, own...)
	for _, module := range homes[name] {
		lines = append(lines, "from "+module+" import "+name)
	}
	if module := nicknames[name]; module != "" {
		lines = append(lines, "import "+module+" as "+name)
	}
	var proposals []lang.Proposal
	for _, line := range lines {
		proposals = append(proposals, imported(s, line))
	}
	return proposals
}

// addInstalled imports an installed module of the name, where an attribute is taken of it.
func addInstalled(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	if !s.Named().Up().Is("attribute") || len(lookUp(ctx, s, "installed", s.Error.Name)) == 0 {
		return nil
	}
	return []lang.Proposal{imported(s, "import "+s.Error.Name)}
}

// imported adds an import, to one from the same module if there is one.
func imported(s *lang.ErrorSite, line string) lang.Proposal {
	why := s.Error.Name + " needs `" + line + "`."
	for _, n := range s.Root.Children {
		from := "from " + n.Child("module_name").Text() + " import "
		if name, ok := strings.CutPrefix(line, from); ok && !n.Part(-1).Is("wildcard_import") {
			return lang.Propose(why, s.After(n.Part(-1), ", "+name))
		}
	}
	return lang.Propose(why, s.AddImport(line))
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
