package python

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var (
	sharedDefault = regexp.MustCompile(`^(B006|W0102|RUF008|mutable-(argument|parameter|dataclass)-default)$`).MatchString
	factories     = map[string]string{"[]": "list", "{}": "dict", "list()": "list", "dict()": "dict", "set()": "set"}
)

func isMutable(value *tree.Node) bool {
	return value.Is("list", "dictionary", "set") || factories[value.Text()] != ""
}

// mutableDefault gives each call, or each instance of a dataclass, a default of its own.
func mutableDefault(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Kind == diag.Assertion {
		return leakingDefaults(s)
	}
	if !sharedDefault(s.Error.Code) && s.Says(`mutable default .* use default_factory`) == nil {
		return nil
	}
	for _, n := range slices.Backward(s.OnLine("function_definition", "class_definition", "decorated_definition")) {
		if n.Is("decorated_definition") {
			n = n.Child("definition")
		}
		if n.Is("class_definition") && (s.Error.AtRunTime || strings.Contains(s.Error.Message, "dataclass")) {
			return ownFields(s.File, n)
		}
		if n.Is("function_definition") && n.Child("body").Line() >= s.Error.Line {
			return ownArguments(s, n)
		}
	}
	return nil
}

// leakingDefaults looks at what a failing test calls, since one call may have left its items to the next.
func leakingDefaults(s *lang.ErrorSite) (proposals []lang.Proposal) {
	test := s.Function(s.Node())
	for call := range test.All("call") {
		name := call.Child("function").Text()
		name = name[strings.LastIndexByte(name, '.')+1:]
		for _, f := range s.WithMentioning(" " + name) {
			for _, d := range f.Declarations() {
				function := d.By
				if d.By.Is("class_definition") {
					function = f.Declared("__init__", d.By.Child("body")).By
				}
				if d.Name.Text() == name && function.Is("function_definition") && !isTest(f.Path) && len(proposals) < 3 {
					proposals = append(proposals, ownArguments(&lang.ErrorSite{Site: s.Site, File: f}, function)...)
				}
			}
		}
	}
	return proposals
}

func ownFields(f *lang.File, class *tree.Node) []lang.Proposal {
	var edits patch.Patch
	field := "field"
	if strings.Contains(class.Up().Text(), "@dataclasses.") {
		field = "dataclasses.field"
	}
	for _, statement := range class.Child("body").Parts() {
		value, annotation := statement.Part(0).Child("right"), statement.Part(0).Child("type")
		if annotation == nil || !isMutable(value) || strings.Contains(annotation.Text(), "ClassVar") {
			continue
		}
		factory := factories[value.Text()]
		if factory == "" {
			factory = "lambda: " + value.Text()
		}
		edits = append(edits, f.Replace(value, "%s(default_factory=%s)", field, factory))
	}
	if edits == nil {
		return nil
	}
	if field == "field" {
		edits = append(edits, importName(f, "dataclasses", "field")...)
	}
	return []lang.Proposal{lang.Propose("Each instance needs a default of its own.", edits...).
		Because("The default keeps its value, in the only form that a dataclass takes.")}
}

var cacheName = regexp.MustCompile(`(?i)^_|cache|memo|state|registry`).MatchString

func ownArguments(s *lang.ErrorSite, function *tree.Node) []lang.Proposal {
	body := function.Child("body")
	first := body.Part(0)
	if first.Part(0).Is("string") && first.Is("expression_statement") {
		first = body.Part(1)
	}
	if first == nil || first.Line() == function.Line() {
		return nil
	}
	step := strings.TrimPrefix(source.Indent(s.Src, first.Start), source.Indent(s.Src, function.Start))
	var edits patch.Patch
	shared := false
	for _, p := range function.Child("parameters").Parts() {
		name, value, annotation := p.Child("name").Text(), p.Child("value"), p.Child("type")
		if !isMutable(value) {
			continue
		}
		if annotation != nil && !strings.Contains(annotation.Text(), "None") && !strings.HasPrefix(annotation.Text(), "Optional") {
			edits = append(edits, s.Replace(annotation, "%s", orNone(s, annotation.Text())))
		}
		edits = append(edits, s.Replace(value, "None"), s.LineAbove(first, "if "+name+" is None:", step+name+" = "+value.Text()))
		// What is looked up and stored, and never handed on, is kept between calls on purpose.
		remembers := strings.Contains(body.Text(), " in "+name) && strings.Contains(body.Text(), name+"[")
		shared = shared || cacheName(name) || remembers || strings.Contains(body.Text(), name+" is ")
	}
	if edits == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("One default is shared by all calls of "+lang.NameOf(function)+".", edits...).
		Because("Each call gets the default as it is written.").
		Unless(shared, evidence.AsMeant, "The function may keep its default between calls on purpose, or tell it from None.").
		Unless(readsAnnotations(function), evidence.Unsafe, annotationsAreRead)}
}

func orNone(s *lang.ErrorSite, annotation string) string {
	switch text := strings.Trim(annotation, `"'`) + " | None"; {
	case s.Declared("Optional", s.Root).Name != nil:
		return "Optional[" + annotation + "]"
	case annotation[0] == '"' || annotation[0] == '\'' || !postpones(s.File) && supportsOldPython(s):
		return inQuotes(text)
	default:
		return text
	}
}
