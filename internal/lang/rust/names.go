package rust

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var namesPart = lang.Names{
	Declares: strings.Fields(`let_declaration.pattern parameter.pattern closure_parameters. for_expression.pattern
		let_condition.pattern match_pattern. function_item.name function_signature_item.name struct_item.name enum_item.name
		enum_variant.name trait_item.name type_item.name const_item.name static_item.name mod_item.name macro_definition.name
		field_declaration.name type_parameters. use_list. use_as_clause.alias`),
	Patterns: strings.Fields(`tuple_pattern mut_pattern ref_pattern reference_pattern tuple_struct_pattern slice_pattern
		struct_pattern field_pattern`),
	Builtins: append(strings.Fields(`Some None Ok Err Option Result Vec String Box Default Clone Copy Debug PartialEq
		Iterator From Into bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize std drop vec format print
		println eprintln write panic assert assert_eq matches`), slices.Sorted(maps.Keys(homes))...),
	Members: strings.Fields(`new from into iter iter_mut into_iter len is_empty push push_str pop insert remove get get_mut
		contains contains_key entry or_insert or_default clone cloned copied collect map filter fold sum count enumerate rev
		zip skip take next any all find position last first min max abs pow sqrt sort sort_by dedup reverse join split trim
		chars bytes parse replace to_string to_owned to_vec as_str as_bytes unwrap unwrap_or expect is_some is_none ok
		starts_with ends_with to_lowercase to_uppercase`),
	Modules: strings.Fields(`std atomic collections cmp fmt fs io iter mem path rc cell sync thread time`),
	Foreign: map[string]string{
		"null": "None", "this": "self", "length": "len", "size": "len", "append": "push", "int": "i32", "double": "f64",
		"boolean": "bool",
	},
	Imports:   imports,
	Needs:     needs,
	Import:    addImport,
	Manifests: []string{"Cargo.toml"},
	Export: func(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
		for _, f := range s.WithMentioning(s.Error.Name) {
			for _, d := range f.Declarations() {
				item := strings.HasSuffix(d.By.Kind, "_item") || d.By.Is("field_declaration")
				if item && d.Name.Text() == s.Error.Name && !d.By.Part(0).Is("visibility_modifier") {
					why := s.Error.Name + " is used outside its module, so it must be pub."
					proposals = append(proposals, lang.Propose(why, f.Before(d.By, "pub ")).Because(lang.Exported).
						Unless(d.By.Is("field_declaration"), evidence.AsMeant, "A private field often guards what its type promises."))
				}
			}
		}
		return proposals
	},
	Declare: func(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
		if use := s.Named(); use.Up().Is("assignment_expression") && use.Field == "left" {
			return []lang.Proposal{lang.Guess(use.Text()+" is assigned and never declared.", s.Before(use, "let "))}
		}
		return nil
	},
}

var fromHere = regexp.MustCompile(`^(self|super)\b`)

// addImport follows the crate's other files first, then its own items, then the library.
func addImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	// Of two glob imports that give one name, the file must choose.
	if s.Error.Code == "E0659" {
		var sources []lang.Source
		for _, m := range regexp.MustCompile(`\| +use ([\w:]+)::\*`).FindAllStringSubmatch(s.Error.Detail, -1) {
			sources = append(sources, sourceOf(s, m[1], nil))
		}
		return s.ImportFrom(sources)
	}
	// Within a module, rustc knows better.
	if s.Named().Enclosing("mod_item") != nil {
		return nil
	}
	var sources []lang.Source
	for other := range s.Mentioning(s.Error.Name) {
		for _, i := range imports(other) {
			// Only a path from a crate's root means the same in every file.
			if i.Name == s.Error.Name && i.Item == i.Name && i.Module != "" && !fromHere.MatchString(i.Module) &&
				s.Project.Above(other.Path, "Cargo.toml") == s.Project.Above(s.Path, "Cargo.toml") {
				sources = append(sources, sourceOf(s, i.Module, other))
			}
		}
		if other.TopLevel(s.Error.Name).By.Part(0).Is("visibility_modifier") {
			sources = append(sources, sourceOf(s, spelled(s, nil, moduleOf(other.Path)), nil))
		}
	}
	for _, module := range homes[s.Error.Name] {
		sources = append(sources, sourceOf(s, module, nil))
	}
	return s.ImportFrom(sources)
}

func sourceOf(s *lang.ErrorSite, module string, user *lang.File) lang.Source {
	return lang.Source{Module: module, Edit: s.AddImport("use " + module + "::" + s.Error.Name + ";"), User: user}
}

var homes = lang.Homes(`
	std::collections BTreeMap BTreeSet BinaryHeap HashMap HashSet VecDeque
	std::cmp Ordering Reverse
	std::path Path PathBuf
	std::rc Rc
	std::cell RefCell
	std::sync Arc Mutex
	std::sync::atomic AtomicBool AtomicUsize Ordering
	std::time Duration Instant
	std::fs File
	std env fmt fs io mem thread`)
