package golang

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var namesPart = lang.Names{
	Declares: strings.Fields(`short_var_declaration.left var_spec.name const_spec.name parameter_declaration.name
		variadic_parameter_declaration.name function_declaration.name method_declaration.name type_spec.name type_alias.name
		range_clause.left field_declaration.name method_elem.name type_switch_statement.alias import_spec.name
		labeled_statement.label`),
	Patterns: []string{"expression_list"},
	Builtins: strings.Fields(`any append bool byte cap clear close comparable complex copy delete error false float32
		float64 int int8 int16 int32 int64 iota len make max min new nil panic print println recover rune string true uint
		uint8 uint16 uint32 uint64 uintptr`),
	Members: strings.Fields(`Println Printf Sprintf Sprint Errorf Fprintf Error String Len Join Split Contains Replace
		ReplaceAll ToLower ToUpper TrimSpace HasPrefix HasSuffix Index Fields Itoa Atoi Abs Sqrt Pow Floor Ceil Mod Max Min
		Sort Slice Ints Strings New Write WriteString Read Close Lock Unlock Fatal Fatalf`),
	Modules: strings.Fields(strings.ReplaceAll(strings.Join(stdPackages, " "), "/", " ")),
	Foreign: map[string]string{
		"null": "nil", "None": "nil", "double": "float64", "float": "float64", "boolean": "bool", "str": "string",
	},
	MembersOf: lang.CheckedMembers,
	Imports:   importsOf,
	Loads:     loads,
	Acts:      acts,
	Needs:     needs,
	Import:    addImport,
	Installed: addInstalled,
	Manifests: []string{"go.mod"},
	Blank:     blank,
	Declare:   declare,
}

// declare makes a declaration of an assignment. That changes nothing else if
// it hides no variable, and the name stands nowhere but in the new one's scope.
func declare(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	use := s.Named()
	left, assignment := use.Up(), use.Up().Up()
	if !assignment.Is("assignment_statement", "range_clause") || left.Field != "left" || !left.Sibling(1).Is("=") {
		return nil
	}
	p := lang.Guess(use.Text()+" is assigned and never declared.", s.Replace(left.Sibling(1), ":="))
	scope := assignment.Enclosing("block", "for_statement", "if_statement")
	outside := func(n *tree.Node) bool { return n != use && (n.Start < assignment.End || !scope.Contains(n)) }
	hides := func(n *tree.Node) bool {
		d := s.Declared(n.Text(), n)
		return d.Name != nil && d.Name.Start < n.Start && d.By.Enclosing("block", "for_statement", "if_statement") != scope
	}
	if !slices.ContainsFunc(s.Uses(use.Text(), s.Root), outside) && !slices.ContainsFunc(left.Parts(), hides) &&
		len(s.WithMentioning(use.Text()+" =")) == 1 {
		p.Evidence = evidence.For(evidence.Rule, "%s is given its first value here, and is used only in this block.", use.Text())
	}
	return []lang.Proposal{p}
}
