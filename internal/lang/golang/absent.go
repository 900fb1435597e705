package golang

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// nilMap makes a map that is written before it is made.
func nilMap(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`assignment to entry in nil map`) == nil {
		return nil
	}
	const elsewhere = "Other code may be meant to make the map and fill it."
	for _, entry := range s.OnLine("index_expression") {
		m := entry.Child("operand")
		why := m.Text() + " is written before it is made."
		if d := s.Declared(m.Text(), m); d.By.Is("var_spec") && d.By.Child("value") == nil {
			assigned := slices.ContainsFunc(s.Uses(m.Text(), d.Scope), func(n *tree.Node) bool {
				return n.Parent.Field == "left" || n.Sibling(-1).Is("&")
			})
			proposals = append(proposals, lang.Propose(why, s.Replace(d.By.Child("type"), "= make(%s)", d.By.Child("type").Text())).
				Because("The map is local and nothing else makes it. An empty map reads as a nil one does.").
				Unless(assigned || d.Scope == s.Root, evidence.Symptom, elsewhere))
		} else if kind := mapType(s, m); kind != "" {
			edit := s.LineAbove(s.Statement(entry), "if "+m.Text()+" == nil {", "\t"+m.Text()+" = make("+kind+")", "}")
			proposals = append(proposals, lang.Propose(why, edit).Despite(evidence.Symptom, elsewhere))
		}
	}
	return proposals
}

// mapType returns the type of a field that is a map, or of a map within a map.
func mapType(s *lang.ErrorSite, m *tree.Node) string {
	if m.Is("index_expression") {
		outer := mapType(s, m.Child("operand"))
		if outer == "" {
			outer = s.Value(m.Child("operand")).First("map_type").Text()
		}
		_, inner, _ := strings.Cut(outer, "]")
		return inner
	}
	name := m.Child("field").Text()
	for _, f := range s.WithMentioning(name + " ") {
		for _, d := range f.Declarations() {
			if kind := d.By.Child("type"); d.Name.Text() == name && d.By.Is("field_declaration") && kind.Is("map_type") {
				return kind.Text()
			}
		}
	}
	return ""
}

// nilPointer allocates a variable that never is, or else returns early for a
// nil parameter. The second is a guess at what is wanted.
func nilPointer(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`nil pointer dereference`) == nil {
		return nil
	}
	var conditions []string
	for _, pointer := range s.OnLine("identifier", "selector_expression") {
		d := s.Declared(pointer.Text(), pointer)
		switch kind := d.By.Child("type"); {
		case d.By.Is("var_spec") && kind.Is("pointer_type") && d.By.Child("value") == nil:
			edit := s.Replace(kind, "= new(%s)", kind.Part(0).Text())
			proposals = append(proposals, lang.Propose(pointer.Text()+" is used before it points anywhere.", edit).
				Despite(evidence.Invented, "The edit makes up an empty value for it."))
		case kind.Is("pointer_type") && !slices.Contains(conditions, pointer.Text()+" == nil"),
			pointer.Is("selector_expression") && pointer.Field == "operand":
			conditions = append(conditions, pointer.Text()+" == nil")
		}
	}
	if len(conditions) > 1 {
		conditions = append(conditions, strings.Join(conditions, " || "))
	}
	if result := s.Function(s.Node()).Child("result"); result != nil && !result.Is("parameter_list") && result.Text() != "error" {
		for _, condition := range conditions {
			guard := s.LineAbove(s.Statement(s.Node()), "if "+condition+" {", "\treturn "+zero(result.Text()), "}")
			proposals = append(proposals, lang.Propose("If "+condition+", the zero value is returned.", guard).
				Despite(evidence.Symptom, lang.GuardsNull))
		}
	}
	return proposals
}
