package cfamily

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var mayRepeat = regexp.MustCompile(`\b(static|inline|extern|constexpr)\b`)

// definitionInHeader lets several files include a header that defines a function or a variable, and still share one.
func definitionInHeader(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name := s.Error.Name[strings.LastIndexByte(s.Error.Name, ':')+1:]
	name, _, _ = strings.Cut(name, "[") // the tag of an ABI
	if !strings.HasPrefix(s.Error.Message, "multiple definition") {
		return nil
	}
	for _, f := range s.WithMentioning(name) {
		for _, use := range f.Uses(name, f.Root) {
			definition := use.Enclosing("function_definition", "declaration")
			if !isHeader(f.Path) || definition == nil ||
				!definition.Parent.Is("translation_unit", "preproc_ifdef", "preproc_if", "declaration_list") ||
				!definition.Child("declarator").Contains(use) || mayRepeat.MatchString(string(f.Src[definition.Start:use.Start])) ||
				definition.Is("declaration") && use.Enclosing("function_declarator") != nil {
				continue
			}
			return shared(s, f, definition, name)
		}
	}
	return nil
}

func shared(s *lang.ErrorSite, header *lang.File, definition *tree.Node, name string) []lang.Proposal {
	why := header.Path + " defines " + name + " for each file that includes it."
	sources := slices.DeleteFunc(includers(s.Project, header.Path), isHeader)
	isC := slices.ContainsFunc(sources, func(file string) bool { return path.Ext(file) == ".c" })
	const oneOfIt = "The program still has one of it, with the same value or code."
	switch {
	case definition.Is("function_definition") && !isC:
		return []lang.Proposal{lang.Propose(why, header.Before(definition, "inline ")).Because(oneOfIt)}
	case definition.Is("function_definition"):
		return []lang.Proposal{lang.Propose(why, header.Before(definition, "static inline ")).Because("Each file gets the same code.").
			Unless(definition.Child("body").First("storage_class_specifier") != nil, evidence.Unsafe,
				"Each file would get its own static variables.")}
	case len(sources) == 0 || definition.Child("declarator").Sibling(1).Is(","):
		return nil
	case !isC && definition.Enclosing("namespace_definition") != nil:
		return []lang.Proposal{lang.Propose(why, header.Before(definition, "inline ")).Because(oneOfIt)}
	}
	// The header's own source is the usual place, and else any that is no test.
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	at := slices.IndexFunc(sources, func(file string) bool { return stem(file) == stem(header.Path) })
	if at < 0 {
		at = max(slices.IndexFunc(sources, func(file string) bool { return !isTest(file) }), 0)
	}
	home, declarator := s.Pack.Parse(sources[at], s.Project.Read(sources[at])), definition.Child("declarator")
	if declarator.Is("init_declarator") {
		declarator = declarator.Child("declarator")
	}
	declared := header.Replace(definition, "extern %s;", header.Src[definition.Start:declarator.End])
	return []lang.Proposal{lang.Propose(why, declared, home.AddImport("\n"+definition.Text())).Because(oneOfIt)}
}

// includeCycle declares a type ahead, where two headers include each other and one needs only its name.
func includeCycle(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name := s.Error.Name
	if !isHeader(s.Path) || name == "" || slices.ContainsFunc(s.Uses(name, s.Root), func(n *tree.Node) bool {
		rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(string(s.Src[n.End:])), "const"), " ")
		return !strings.HasPrefix(rest, "*") && !strings.HasPrefix(rest, "&")
	}) {
		return nil
	}
	for other := range s.Mentioning(name) {
		d := other.TopLevel(name)
		if !slices.Contains(includers(s.Project, s.Path), other.Path) || !slices.Contains(includers(s.Project, other.Path), s.Path) {
			continue
		}
		line := ""
		switch record := d.By.Child("type"); {
		case d.By.Is("class_specifier", "struct_specifier") && !d.By.Parent.Is("type_definition"):
			line = d.By.Children[0].Text() + " " + name + ";"
		case d.By.Is("type_definition") && record.Is("struct_specifier") && record.Child("name") != nil:
			line = "typedef struct " + record.Child("name").Text() + " " + name + ";"
		default:
			continue
		}
		first := s.Uses(name, s.Root)[0]
		for !first.Parent.Is("translation_unit", "preproc_ifdef", "preproc_if", "declaration_list") && first.Parent.Parent != nil {
			first = first.Parent
		}
		return []lang.Proposal{lang.Propose(s.Path+" and "+other.Path+" include each other.", s.Before(first, line+"\n\n")).
			Because("The header only points to " + name + ", for which its name is enough.")}
	}
	return nil
}

// ambiguousName names the project's own where "using namespace std" brings a second of that name.
func ambiguousName(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m := s.Says(`(?s)^reference to '(\w+)' is ambiguous.*std::`)
	if m == nil || !slices.ContainsFunc(s.WithMentioning(m[1]), func(f *lang.File) bool { return f.TopLevel(m[1]).Name != nil }) {
		return nil
	}
	var edits patch.Patch
	for _, d := range s.Alike {
		d.Name = m[1]
		if use := (&lang.ErrorSite{File: s.File, Error: d}).Named(); use != nil {
			edits = edits.With(s.Before(use, "::"))
		}
	}
	return []lang.Proposal{lang.Propose("The standard library has a "+m[1]+" too.", edits...).
		Because("The project declares its own " + m[1] + ", and the code fits that.")}
}
