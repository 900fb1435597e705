package python

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var wantsAnnotation = regexp.MustCompile(`^(no-untyped-def|var-annotated|ANN(001|20\d)|missing-(return-)?type-[\w-]+|` +
	`reportMissingParameterType)$`).MatchString

// An expression is a node with its file.
type expression struct {
	*tree.Node
	file *lang.File
}

// A gap is a place that lacks an annotation.
type gap struct {
	edit func(annotation string) patch.Edit
	at   *tree.Node
	// format has a %s for each group of expressions, whose types together are the one that is written there.
	format string
	groups [][]expression
	// fromCallers is true if only today's callers speak for the type.
	fromCallers bool
}

// missingAnnotation writes the types that the code's own values have, for all errors of this sort in the file.
func missingAnnotation(ctx context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !wantsAnnotation(s.Error.Code) {
		return nil
	}
	var gaps []gap
	for _, d := range s.Alike {
		at := &lang.ErrorSite{Site: s.Site, File: s.File, Error: d}
		if d.Code == "var-annotated" {
			gaps = append(gaps, containerGap(at)...)
		} else if functions := at.OnLine("function_definition"); len(functions) > 0 {
			gaps = append(gaps, functionGaps(at, slices.MaxFunc(functions, func(a, b *tree.Node) int { return a.Start - b.Start }))...)
		}
	}
	types := reveal(ctx, s, gaps)
	var sure, all patch.Patch
	for _, g := range gaps {
		var parts []any
		for _, group := range g.groups {
			var each []string
			for _, e := range group {
				// A caller that the checker does not read says nothing.
				if t := cmp.Or(literalType(e.Node), types[e.Node]); t != "" || !g.fromCallers {
					each = append(each, t)
				}
			}
			parts = append(parts, cmp.Or(union(each), "Any"))
		}
		if annotation := written(s, fmt.Sprintf(g.format, parts...), g.at); annotation != "" {
			if all = all.With(g.edit(annotation)); !g.fromCallers && !readsAnnotations(g.at) {
				sure = sure.With(g.edit(annotation))
			}
		}
	}
	const why = "The annotation is the type that the code's values have."
	if sure != nil {
		proposals = append(proposals, lang.Propose(why, sure...).Because("The type is inferred from the code, which runs as before."))
	}
	if len(all) > len(sure) {
		proposals = append(proposals, lang.Propose(why, all...).
			Despite(evidence.Invented, "The type is that of today's callers, or a decorator may act on it."))
	}
	return proposals
}

// functionGaps returns the parameters without a type, or if there are none the result, whose type may depend on theirs.
func functionGaps(s *lang.ErrorSite, function *tree.Node) (gaps []gap) {
	parameters := function.Child("parameters")
	aboutResult := s.Says(`(?i)return type`) != nil
	for index, p := range s.Params(parameters) {
		n := s.Declared(p.Name, function.Child("body")).Name
		if aboutResult || p.Type != "" || p.Rest || !parameters.Contains(n) {
			continue
		}
		g := gap{at: function, format: "%s", edit: func(t string) patch.Edit { return s.After(n, ": "+t) }}
		var values []expression
		if value := n.Parent.Child("value"); value != nil {
			values = []expression{{value, s.File}}
			g.edit = func(t string) patch.Edit {
				return patch.Edit{File: s.Path, Start: n.End, End: value.Start, Text: ": " + t + " = "}
			}
		}
		// A number's default does not tell whether floats are meant too.
		if len(values) == 0 || !values[0].Is("string", "true", "false") {
			g.fromCallers, values = true, append(passed(s, lang.NameOf(function), index, p.Name), values...)
		}
		if len(values) > 1 || len(values) == 1 && !values[0].Is("none") {
			g.groups = [][]expression{values}
			gaps = append(gaps, g)
		}
	}
	if gaps != nil || function.Child("return_type") != nil {
		return gaps
	}
	return resultGap(s, function)
}

// passed returns what the project's calls of a name give for a parameter.
func passed(s *lang.ErrorSite, callee string, index int, parameter string) (values []expression) {
	for _, f := range s.WithMentioning(callee + "(") {
		for _, use := range f.Uses(callee, f.Root) {
			for i, n := range f.CallOf(use).Child("arguments").Parts() {
				if n.Is("keyword_argument") && n.Child("name").Text() == parameter {
					values = append(values, expression{n.Child("value"), f})
				} else if i == index && !n.Is("keyword_argument", "list_splat", "dictionary_splat") {
					values = append(values, expression{n, f})
				}
			}
		}
	}
	return values
}

var onlyStands = regexp.MustCompile(`^(pass|\.\.\.|raise\b.*)$`).MatchString

func resultGap(s *lang.ErrorSite, function *tree.Node) []gap {
	body := function.Child("body")
	g := gap{at: function, format: "%s", edit: func(t string) patch.Edit { return s.After(function.Child("parameters"), " -> "+t) }}
	var values []expression
	givesNone := !s.Stops(body)
	for n := range body.All("return_statement", "yield") {
		switch {
		case s.Function(n) != function:
		case n.Is("yield"):
			return nil
		case n.Part(0) == nil:
			givesNone = true
		default:
			values = append(values, expression{n.Part(0), s.File})
		}
	}
	switch {
	case values == nil && onlyStands(body.Part(-1).Text()) && len(body.Parts()) <= 2 && lang.NameOf(function) != "__init__":
		return nil // its overrides say what it returns
	case values == nil:
		g.format = "None"
		return []gap{g}
	case givesNone && !slices.ContainsFunc(values, func(e expression) bool { return e.Is("none") }):
		g.format = "%s | None"
	}
	g.groups = [][]expression{values}
	return []gap{g}
}

// containerGap types an empty container by what is put into it.
func containerGap(s *lang.ErrorSite) []gap {
	assignments := s.OnLine("assignment")
	if len(assignments) == 0 {
		return nil
	}
	left := assignments[0].Child("left")
	format := map[string]string{"[]": "list[%s]", "list()": "list[%s]", "set()": "set[%s]", "{}": "dict[%s, %s]", "dict()": "dict[%s, %s]"}
	g := gap{at: left, format: format[assignments[0].Child("right").Text()]}
	g.edit = func(t string) patch.Edit { return s.After(left, ": "+t) }
	scope := cmp.Or(s.Function(left), s.Root)
	if left.Is("attribute") {
		scope = left.Enclosing("class_definition")
	}
	var keys, values []expression
	for n := range scope.All(left.Kind) {
		switch parent := n.Parent; {
		case n.Text() != left.Text():
		case n.Field == "value" && parent.Is("subscript") && parent.Field == "left":
			keys = append(keys, expression{parent.Child("subscript"), s.File})
			values = append(values, expression{parent.Parent.Child("right"), s.File})
		case n.Field == "object" && slices.Contains([]string{"append", "add"}, parent.Child("attribute").Text()):
			values = append(values, expression{parent.Parent.Child("arguments").Part(0), s.File})
		}
	}
	if g.groups = [][]expression{values}; strings.HasPrefix(g.format, "dict") {
		g.groups = [][]expression{keys, values}
	}
	if g.format == "" {
		return nil
	}
	return []gap{g}
}

var (
	revealedLine = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: note: Revealed type is "(.*)"$`)
	inferredText = regexp.MustCompile(`Literal\[(?:(['"]).*?['"]|(True|False)|-?\d+)\]\?`)
	oldUnion     = regexp.MustCompile(`^Union\[(.+), None\]$`)
)

// reveal has the command's own mypy tell the types of the gaps' expressions. It tells one for each line.
func reveal(ctx context.Context, s *lang.ErrorSite, gaps []gap) map[*tree.Node]string {
	asked := map[string]*tree.Node{}
	var probes patch.Patch
	for _, g := range gaps {
		for _, e := range slices.Concat(g.groups...) {
			if key := fmt.Sprint(e.file.Path, ":", e.Line()); e.Node != nil && literalType(e.Node) == "" && asked[key] == nil {
				asked[key], probes = e.Node, append(probes, e.file.Before(e.Node, "reveal_type(("), e.file.After(e.Node, "))"))
			}
		}
	}
	probed, err := s.Project.Apply(probes)
	if err != nil || probes == nil {
		return nil
	}
	task := lang.Task{Dir: s.Dir, Line: shell.Join(tool(s.Site, "mypy"), path.Join(s.Project.Root(), s.Path))}
	for _, call := range s.Calls() {
		if own, ok := (lang.Fixer{Call: "mypy"}).Of(call); ok {
			task = own
		}
	}
	task.Line += " --check-untyped-defs --no-pretty --show-column-numbers"
	site := s.Site
	site.Project = probed.VouchedAs(s.Project)
	out, _ := site.Shell(ctx, task) // no answer, no types
	types := map[*tree.Node]string{}
	for _, m := range revealedLine.FindAllStringSubmatch(string(out.Stdout), -1) {
		file, _ := s.Project.Resolve(task.Dir, m[1])
		types[asked[file+":"+m[2]]] = plainType(m[3])
	}
	return types
}

// plainType takes out of a revealed type what mypy has only inferred from a literal.
func plainType(revealed string) string {
	revealed = inferredText.ReplaceAllStringFunc(revealed, func(literal string) string {
		switch m := inferredText.FindStringSubmatch(literal); {
		case m[1] != "":
			return "str"
		case m[2] != "":
			return "bool"
		}
		return "int"
	})
	return oldUnion.ReplaceAllString(strings.ReplaceAll(revealed, "builtins.", ""), "$1 | None")
}
