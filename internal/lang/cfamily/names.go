package cfamily

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/lang"
)

var namesPart = lang.Names{
	Declares: strings.Fields(`declaration.declarator parameter_declaration.declarator optional_parameter_declaration.declarator
		function_definition.declarator field_declaration.declarator for_range_loop.declarator type_definition.declarator
		struct_specifier.name class_specifier.name enum_specifier.name enumerator.name preproc_def.name preproc_function_def.name
		alias_declaration.name type_parameter_declaration.`),
	Patterns: strings.Fields(`init_declarator pointer_declarator array_declarator function_declarator reference_declarator
		structured_binding_declarator`),
	Builtins: slices.Concat([]string{"std", "main", "NULL"}, slices.Sorted(maps.Keys(cHeaders)), slices.Sorted(maps.Keys(cppHeaders))),
	Members: strings.Fields(`size length empty begin end rbegin rend front back push_back pop_back emplace_back insert erase
		clear resize find count at first second substr append c_str push pop top type npos`),
	Modules: strings.Fields(`stdio stdlib string math ctype limits stdbool stdint assert iostream vector algorithm`),
	Foreign: map[string]string{"null": "NULL", "boolean": "bool", "append": "push_back", "len": "size"},
	Imports: includes,
	Needs: func(s *lang.ErrorSite, _ lang.Import) string {
		switch {
		case isHeader(s.Path):
			return "the files that include " + s.Path + " get it from there"
		case s.Root.First("preproc_if", "preproc_ifdef") != nil:
			return "code of another configuration may use it"
		}
		return ""
	},
	Namespace: "std",
	Specifier: func(_, wanted, file string) string {
		if path.Ext(file) != path.Ext(wanted) {
			return ""
		}
		return file
	},
	Import:  addInclude,
	Declare: declare,
}

var cHeaders = lang.Homes(`
	stdio.h EOF FILE fclose fgets fopen fprintf getchar gets printf putchar puts scanf snprintf sprintf sscanf stderr stdin stdout
	stdlib.h EXIT_FAILURE EXIT_SUCCESS abs atof atoi calloc exit free malloc qsort rand realloc
	string.h memcpy memset strcat strchr strcmp strcpy strlen strncmp strncpy strstr
	math.h INFINITY M_PI ceil cos exp fabs floor fmod log pow round sin sqrt
	ctype.h isalpha isdigit islower isspace isupper tolower toupper
	limits.h CHAR_MAX CHAR_MIN INT_MAX INT_MIN LONG_MAX LONG_MIN UINT_MAX
	float.h DBL_MAX DBL_MIN FLT_MAX FLT_MIN
	stdbool.h bool false true
	stddef.h NULL size_t
	stdint.h int32_t int64_t uint8_t uint32_t uint64_t
	errno.h errno
	assert.h assert`)

var cppHeaders = lang.Homes(`
	string getline stod stof stoi stol string to_string
	vector vector
	map map
	set set
	list list
	deque deque
	array array
	stack stack
	queue priority_queue queue
	unordered_map unordered_map
	unordered_set unordered_set
	algorithm all_of any_of count count_if find find_if lower_bound max max_element min min_element reverse sort transform unique
	numeric accumulate gcd iota
	utility make_pair move pair swap
	iostream cerr cin cout endl
	sstream istringstream ostringstream stringstream
	memory make_shared make_unique shared_ptr unique_ptr
	optional nullopt optional
	functional function
	stdexcept invalid_argument out_of_range runtime_error
	limits numeric_limits
	thread jthread this_thread thread
	chrono chrono
	mutex lock_guard mutex scoped_lock unique_lock
	atomic atomic
	condition_variable condition_variable
	future async future promise
	fstream fstream ifstream ofstream
	iomanip setfill setprecision setw
	filesystem filesystem
	random mt19937 random_device uniform_int_distribution
	regex regex regex_match regex_search
	tuple make_tuple tie tuple
	variant variant visit
	string_view string_view
	bitset bitset
	span span
	cstdint int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
	cstring memcpy memset strcmp strlen`)

func includes(f *lang.File) (found []lang.Import) {
	for n := range f.Root.All("preproc_include") {
		found = append(found, lang.Import{Module: n.Child("path").Text(), Item: "*", Node: n})
	}
	return found
}

// addInclude finds a name in the project's headers, or in the library's.
func addInclude(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	name, use := s.Error.Name, s.Named()
	if name == "std" {
		name = use.Up().Child("name").First(kinds.Identifier...).Text()
	}
	if inner, ok := strings.CutPrefix(s.Error.Owner, "std::"); ok {
		name = inner // a namespace within the library has one header
	}
	var headers []string
	for other := range s.Mentioning(name) {
		way, err := filepath.Rel(path.Dir(s.Path), other.Path)
		if err == nil && isHeader(other.Path) && other.TopLevel(name).Name != nil {
			headers = append(headers, `"`+way+`"`)
		}
	}
	library := cHeaders[name]
	if path.Ext(s.Path) != ".c" {
		library = slices.Concat(cppHeaders[name], library)
		if s.Error.Owner == "std" && cppHeaders[name] != nil {
			library = cppHeaders[name]
		} else if len(library) > 1 && strings.HasPrefix(library[0], "c") && library[1] == library[0][1:]+".h" {
			library = library[1:] // only C's own header is sure to declare the name outside std
		}
	}
	for _, header := range library {
		headers = append(headers, "<"+header+">")
	}
	var sources []lang.Source
	for _, header := range headers {
		if !strings.Contains(string(s.Src), header) {
			sources = append(sources, lang.Source{Module: header, Edit: s.AddImport("#include " + header)})
		}
	}
	proposals = s.ImportFrom(sources)
	unqualified := use != nil && s.Error.Name == name && !use.Sibling(-1).Is("::") &&
		!strings.Contains(string(s.Src), "using namespace std")
	if cppHeaders[name] != nil && cHeaders[name] == nil && path.Ext(s.Path) != ".c" && unqualified {
		proposals = append(proposals, lang.Propose(name+" is in the namespace std.", s.Before(use, "std::")).
			Because("The standard library has this very name, and nothing else in scope does."))
	}
	return proposals
}
