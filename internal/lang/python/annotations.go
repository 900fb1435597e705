package python

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

const annotationsAreRead = "A decorator or a base class may read the annotations while the program runs."

var plainDecorator = regexp.MustCompile(`^@(\w+\.)*(property|setter|cached_property|staticmethod|classmethod|abstractmethod|` +
	`override|dataclass|cache|lru_cache|wraps|fixture|mark\.\w+)\b`)

// readsAnnotations reports whether the function or class around a node may act on them, as web frameworks and validators do.
func readsAnnotations(n *tree.Node) bool {
	owner := n.Enclosing("function_definition", "class_definition")
	if owner.Is("class_definition") && owner.Child("superclasses") != nil {
		return true
	}
	return owner.Up().Is("decorated_definition") && slices.ContainsFunc(owner.Parent.Parts(), func(part *tree.Node) bool {
		return part.Is("decorator") && !plainDecorator.MatchString(part.Text())
	})
}

// postpones reports whether a file's annotations are never evaluated.
func postpones(f *lang.File) bool {
	return strings.Contains(f.Root.First("future_import_statement").Text(), "annotations")
}

func inQuotes(annotation string) string {
	return `"` + strings.Join(strings.Fields(strings.ReplaceAll(annotation, `"`, `'`)), " ") + `"`
}

var (
	dottedName = regexp.MustCompile(`[A-Za-z_][\w.]*`)
	oldPython  = regexp.MustCompile(`(?m)^\s*(requires-python|python_requires|python)\s*=\s*["']?[>^~]=? ?3\.\d\b`)
)

// supportsOldPython reports whether the project also runs before Python 3.10, which cannot evaluate "int | None".
func supportsOldPython(s *lang.ErrorSite) bool {
	return oldPython.MatchString(lang.Near(s.Project, s.Path, "pyproject.toml") + lang.Near(s.Project, s.Path, "setup.py"))
}

// written returns a type as a file can write it at a node, or "" if it says too little or the file does not know its names.
func written(s *lang.ErrorSite, revealed string, at *tree.Node) string {
	known, late := revealed != "", false
	text := dottedName.ReplaceAllStringFunc(revealed, func(full string) string {
		first, _, _ := strings.Cut(full, ".")
		name := strings.TrimPrefix(path.Ext("."+full), ".")
		switch d := s.Declared(name, s.Root); {
		case name == "Any" || name == "Never" || name == "def":
		case name == "None" || (first == "builtins" || full == name) && slices.Contains(s.Pack.Names.Builtins, name):
			return name
		case d.Name != nil:
			late = late || d.By.End > at.Start || d.By.Enclosing("if_statement") != nil
			return name
		case s.Declared(first, s.Root).By.Is("import_statement"):
			return full
		}
		known = false
		return full
	})
	newSyntax := strings.ContainsAny(text, "|[") && supportsOldPython(s)
	switch {
	case !known || strings.ContainsAny(text, "?<`*(="):
		return ""
	case (late || newSyntax) && !postpones(s.File):
		return inQuotes(text)
	}
	return text
}

// literalType returns the type of a simple literal, or "".
func literalType(n *tree.Node) string {
	switch {
	case n.Is("string") && strings.HasPrefix(strings.ToLower(n.Text()), "b"):
		return "bytes"
	case n == nil:
		return ""
	}
	return map[string]string{"string": "str", "integer": "int", "float": "float", "true": "bool", "false": "bool", "none": "None"}[n.Kind]
}

// union joins types, each once and None last. It is "" if one of them is.
func union(types []string) string {
	var parts []string
	for _, t := range types {
		if t == "" {
			return ""
		}
		alternatives := []string{t}
		if !strings.Contains(t, "[") || strings.HasSuffix(t, "] | None") && strings.Count(t, "|") == 1 {
			alternatives = strings.Split(t, " | ")
		}
		for _, part := range alternatives {
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	if at := slices.Index(parts, "None"); at >= 0 {
		parts = append(slices.Delete(parts, at, at+1), "None")
	}
	return strings.Join(parts, " | ")
}
