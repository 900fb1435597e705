package typescript

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// typeOnlyImport marks an imported type as one, or takes that mark off a value.
func typeOnlyImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	var edits patch.Patch
	switch {
	case s.Error.Code == "TS1361":
		return usedAsValue(s)
	case s.Says(`^Cannot access '\w+' before initialization|^Class extends value undefined`) != nil:
		return typeCycle(s)
	case s.Error.Kind == diag.Export && s.Error.Tool != "tsc" && strings.Contains(path.Ext(s.Path), "ts"):
		// What only strips types cannot tell one from a value.
		for _, i := range imports(s.File) {
			target := (lang.Packs{s.Pack}).Parse(s.Project, find(s.Project, s.Path, i.Module))
			if specifier := i.Node.First("import_specifier"); specifier != nil && target != nil && specifier.First("type") == nil &&
				!strings.HasPrefix(i.Node.Enclosing("import_statement").Text(), "import type") &&
				target.TopLevel(i.Item).By.Is("interface_declaration", "type_alias_declaration") {
				edits = append(edits, s.Before(specifier, "type "))
			}
		}
	}
	for _, d := range s.Others {
		at := &lang.ErrorSite{File: s.File, Error: d}
		if d.File == s.Path && d.Code == s.Error.Code && slices.Contains([]string{"TS1484", "TS1205", "TS1485"}, d.Code) {
			if specifier := at.Node().Enclosing("import_specifier", "export_specifier"); specifier != nil {
				edits = edits.With(s.Before(specifier, "type "))
			}
		}
	}
	if edits == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("What is imported is only a type.", edits...).
		Because("A type does not exist at run time, and the module is still loaded.")}
}

func usedAsValue(s *lang.ErrorSite) []lang.Proposal {
	d := s.Declared(s.Node().Text(), s.Node())
	statement := d.Name.Enclosing("import_statement")
	var edits patch.Patch
	switch {
	case statement == nil:
		return nil
	case statement.Children[1].Is("type"):
		edits = patch.Patch{{File: s.Path, Start: statement.Children[1].Start, End: statement.Children[2].Start}}
		for specifier := range statement.All("import_specifier") {
			if specifier != d.By {
				edits = append(edits, s.Before(specifier, "type "))
			}
		}
	default:
		edits = patch.Patch{{File: s.Path, Start: d.By.Start, End: d.By.Child("name").Start}}
	}
	return []lang.Proposal{lang.Propose(d.Name.Text()+" is used as a value.", edits...).
		Because("The code needs the value, and the import already names where it is.")}
}

// typeCycle lets the compiler drop an import that closes a cycle and brings only types.
func typeCycle(s *lang.ErrorSite) []lang.Proposal {
	for _, i := range imports(s.File) {
		other := (lang.Packs{s.Pack}).Parse(s.Project, find(s.Project, s.Path, i.Module))
		if other == nil {
			continue
		}
		for statement := range other.Root.All("import_statement") {
			names := slices.DeleteFunc(imports(other), func(theirs lang.Import) bool { return !statement.Contains(theirs.Node) })
			isValue := func(theirs lang.Import) bool {
				return theirs.Name == "" || slices.ContainsFunc(other.Uses(theirs.Name, other.Root), func(n *tree.Node) bool {
					return !statement.Contains(n) && !n.Is("type_identifier", "property_identifier")
				})
			}
			if find(s.Project, other.Path, moduleOf(statement)) != s.Path || statement.Children[1].Is("type") ||
				slices.ContainsFunc(names, isValue) {
				continue
			}
			edits := patch.Patch{other.After(statement.Children[0], " type")}
			for specifier := range statement.All("import_specifier") {
				edits = append(edits, patch.Edit{File: other.Path, Start: specifier.Start, End: specifier.Child("name").Start})
			}
			return []lang.Proposal{lang.Propose("The import brings only types, and closes a cycle.", edits...).
				Because("The code uses what is imported only as a type, so it runs the same without.")}
		}
	}
	return nil
}

// caughtValue narrows what a catch clause has, which may be anything.
func caughtValue(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	clause := s.Node().Enclosing("catch_clause")
	name := clause.Child("parameter").Text()
	if name == "" || s.Says(`type 'unknown'|'unknown' is not assignable|does not exist on type '\{\}'`) == nil {
		return nil
	}
	const isError = "%[1]s instanceof Error"
	var edits patch.Patch
	for _, d := range s.Others {
		at := &lang.ErrorSite{File: s.File, Error: d}
		if d.File != s.Path {
			continue
		}
		// The compiler points at the value, or at the member that it lacks.
		use := cmp.Or(lang.Qualifier(at.Node()), at.Node())
		if !clause.Contains(use) || use.Text() != name {
			continue
		}
		switch member := use.Parent.Child("property").Text(); {
		case member == "message" && use.Parent.Field != "left" || member == "message" && !use.Parent.Parent.Is(kinds.Assignment...):
			edits = edits.With(enclosed(s, use.Parent, isError+" ? %[1]s.message : String(%[1]s)", name))
		case member != "" && use.Parent.Sibling(1).Is("===") && !use.Parent.Sibling(2).Is("undefined"):
			test, has := use.Parent.Parent, `typeof %[1]s === "object" && %[1]s !== null && "`+member+`" in %[1]s && `
			edits = edits.With(enclosed(s, test, has+strings.ReplaceAll(test.Text(), "%", "%%"), name))
		case member == "" && strings.Contains(d.Message, "'Error'"):
			edits = edits.With(enclosed(s, use, isError+" ? %[1]s : new Error(String(%[1]s))", name))
		case member == "" && strings.Contains(d.Message, "'string'"):
			edits = edits.With(s.Replace(use, "String(%s)", name))
		default:
			rethrow := s.LineAbove(clause.Child("body").Part(0), "if (!("+name+" instanceof Error)) throw "+name+";")
			return []lang.Proposal{lang.Propose("What is caught may be no Error.", rethrow).
				Despite(evidence.Invented, "What is no Error was handled here, and would now be thrown on.")}
		}
	}
	if edits == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("What is caught may be no Error.", edits...).
		Because("For an Error the code does as before, and nothing else that is thrown is lost.")}
}

// enclosed puts a loosely binding expression in place of a node, in brackets where it needs them.
func enclosed(s *lang.ErrorSite, n *tree.Node, format, name string) patch.Edit {
	if !n.Parent.Is("arguments", "pair", "variable_declarator", "return_statement", "template_substitution", "parenthesized_expression",
		"assignment_expression", "array") {
		format = "(" + format + ")"
	}
	return s.Replace(n, format, name)
}

// narrowOptional stops with an error where the code would fail on an absent value anyway.
func narrowOptional(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m := s.Says(`^'(.+)' is possibly '|^Object is possibly '|^(?:Argument of type|Type) '.* \| (undefined|null)' is not assignable`)
	if m == nil {
		return nil
	}
	value := s.Spelling(m[1])
	if m[2] != "" {
		value = blamed(s)
	}
	for n := s.Node(); value == nil && n.Parent != nil && n.Parent.Start == n.Start; n = n.Parent {
		if n.Field == "object" && n.Is("call_expression", "subscript_expression") {
			value = n
		}
	}
	absent := "undefined"
	if s.Says(`null`) != nil {
		absent = "null"
	}
	check := "%[1]s === " + absent
	if s.Says(`null' or 'undefined|null \| undefined`) != nil {
		check = "%[1]s == null"
	}
	return s.Narrow(value, "if ("+check+`) throw new TypeError("%[1]s is `+absent+`");`, "const %s = %s;")
}

var vagueType = regexp.MustCompile(`\b(any|never|import)\b`)

// resultAnnotation writes the type that the compiler infers for a function's result, where a linter asks for one.
func resultAnnotation(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	var functions []*tree.Node
	var questions []lang.Question
	for _, d := range s.Alike {
		at := &lang.ErrorSite{File: s.File, Error: d}
		function := cmp.Or(s.Function(at.Node()), at.Node().Up().First(kinds.Function...))
		name := cmp.Or(function.Child("name"), function.Up().Child("name"))
		if strings.HasPrefix(d.Message, "Missing return type") && name != nil && function.Child("parameters") != nil {
			functions, questions = append(functions, function), append(questions, s.About(lang.ResultType, name))
		}
	}
	var edits patch.Patch
	for i, answer := range s.Pack.Check(ctx, s.Site, questions...) {
		if answer.Type != "" && !vagueType.MatchString(answer.Type) {
			edits = edits.With(s.After(functions[i].Child("parameters"), ": "+answer.Type))
		}
	}
	if edits == nil {
		return nil
	}
	return []lang.Proposal{lang.Propose("The annotation is the type that the function's values have.", edits...).
		Because("The compiler infers this very type, and the code runs as before.")}
}
