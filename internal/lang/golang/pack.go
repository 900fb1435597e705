// Package golang is the language pack for Go.
package golang

import (
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// Pack returns what darn knows of Go.
func Pack() *lang.Pack {
	return &lang.Pack{
		Name: "go",
		Grammars: map[string]tree.Grammar{
			".go": tree.Go,
		},
		Kinds:     kinds,
		Roles:     roles,
		IsTest:    isTest,
		Explain:   explain,
		Output:    outputPart,
		Runners:   []*lang.TestRunner{goTest},
		Checker:   checkerPart,
		Packages:  packagesPart,
		Follow:    followPart,
		Tools:     toolsPart,
		Syntax:    syntaxPart,
		Names:     namesPart,
		Toolchain: toolchainPart,
		Templates: templatesPart,
		Search:    searchPart,
		Tests:     testsPart,
		Cheats:    cheatsPart,
		Runtime:   runtimePart,
		Ecosystem: ecosystemPart,
		Flow:      flowPart,
	}
}

func explain(s *lang.ErrorSite) []string {
	pkg, name, _ := strings.Cut(strings.TrimLeft(s.Error.Owner, "*"), ".")
	if spec := specOf(s.File, pkg); spec != nil && s.Error.Type == "CompileError" {
		return strings.Fields("go doc " + pathOf(spec) + " " + name)
	} else if spec != nil {
		return []string{"go", "doc", pathOf(spec), s.Error.Name}
	}
	return nil
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

var kinds = lang.Kinds{
	Function:   []string{"function_declaration", "method_declaration", "func_literal"},
	Class:      []string{"type_spec"},
	Block:      []string{"block"},
	Import:     []string{"import_declaration"},
	Identifier: []string{"identifier", "field_identifier", "type_identifier", "package_identifier", "label_name"},
	String:     []string{"interpreted_string_literal", "raw_string_literal", "rune_literal"},
	Number:     []string{"int_literal", "float_literal"},
	Call:       []string{"call_expression"},
	Member:     []string{"selector_expression"},
	Index:      []string{"index_expression"},
	Binary:     []string{"binary_expression"},
	Assignment: []string{"assignment_statement"},
	Parens:     []string{"parenthesized_expression", "parenthesized_type"},
	If:         []string{"if_statement"},
	Loop:       []string{"for_statement"},
	Return:     []string{"return_statement"},
	Object:     "operand",
	Property:   "field",
}

var roles = map[string][]string{
	role.Statement: {"expression_statement"}, role.Grouping: {"parenthesized_expression", "expression_list"},
	role.Prefixed: {"unary_expression"}, role.Comparison: {"binary_expression"}, role.Arguments: {"argument_list"},
	role.Construction: {"composite_literal"}, role.Iteration: {"range_clause"},
	role.Variable: {"identifier"}, role.FieldName: {"field_identifier"}, role.TypeName: {"type_identifier"},
	role.List: {"literal_value"}, role.Table: {"literal_value"}, role.KeyedElement: {"keyed_element"},
	role.Container: {"map_type", "slice_type", "array_type", "implicit_length_array_type"},
	role.Method:    {"method_declaration"}, role.Prototype: {"field_declaration"}, role.Requirement: {"method_elem"},
	role.MemberDeclaration: {"field_declaration"}, role.Members: {"field_declaration_list"}, role.Alias: {"type_alias"},
	role.Declaring: {"type_declaration", "var_declaration", "const_declaration"},
	role.Unordered: {"field_declaration_list", "interface_type", "import_spec_list"},
	role.Package:   {"package_clause"}, role.ImportGroup: {"import_spec_list"}, role.ImportOfModule: {"import_spec"},
	role.Header: {"package_clause"}, role.Spread: {"variadic_argument"},
}
