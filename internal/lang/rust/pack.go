// Package rust is the language pack for Rust.
package rust

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// Pack returns what darn knows of Rust.
func Pack() *lang.Pack {
	return &lang.Pack{
		Name: "rust",
		Grammars: map[string]tree.Grammar{
			".rs": tree.Rust,
		},
		Kinds:  kinds,
		Roles:  roles,
		IsTest: isTest,
		Explain: func(s *lang.ErrorSite) []string {
			if s.Error.Code == "" {
				return nil
			}
			return []string{"rustc", "--explain", s.Error.Code}
		},
		Output:    outputPart,
		Runners:   []*lang.TestRunner{cargoTest, nextest},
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

var isTest = regexp.MustCompile(`(^|/)(tests|benches)/|(^|/|_)tests?\.rs$`).MatchString

var kinds = lang.Kinds{
	Function:   []string{"function_item", "closure_expression"},
	Class:      []string{"struct_item", "enum_item", "union_item", "trait_item", "impl_item", "type_item"},
	Block:      []string{"block"},
	Import:     []string{"use_declaration", "extern_crate_declaration"},
	Identifier: []string{"identifier", "field_identifier", "type_identifier", "shorthand_field_identifier"},
	String:     []string{"string_literal", "raw_string_literal", "char_literal"},
	Number:     []string{"integer_literal", "float_literal"},
	Call:       []string{"call_expression"},
	Member:     []string{"field_expression"},
	Index:      []string{"index_expression"},
	Binary:     []string{"binary_expression"},
	Assignment: []string{"assignment_expression", "compound_assignment_expr"},
	Parens:     []string{"parenthesized_expression"},
	If:         []string{"if_expression"},
	Loop:       []string{"for_expression", "while_expression", "loop_expression"},
	Return:     []string{"return_expression"},
	Object:     "value",
	Property:   "field",
}

var roles = map[string][]string{
	role.Statement: {"expression_statement"}, role.Await: {"await_expression"},
	role.Grouping: {"parenthesized_expression"}, role.Prefixed: {"unary_expression", "reference_expression"},
	role.Comparison: {"binary_expression"}, role.Arguments: {"arguments"}, role.Construction: {"struct_expression"},
	role.MacroCall: {"macro_invocation"}, role.MacroArguments: {"token_tree"},
	role.Variable: {"identifier"}, role.FieldName: {"field_identifier"}, role.TypeName: {"type_identifier"},
	role.Shorthand:      {"shorthand_field_identifier"},
	role.ShorthandField: {"shorthand_field_initializer", "field_pattern"}, role.Self: {"self"},
	role.TextContent: {"string_content"}, role.List: {"array_expression"}, role.Table: {"array_expression"},
	role.Initializer:       {"field_initializer_list"},
	role.MemberDeclaration: {"field_declaration"}, role.Members: {"declaration_list", "field_declaration_list"},
	role.Impl: {"impl_item"}, role.EnumBody: {"enum_variant_list"}, role.Annotation: {"mutable_specifier"},
	role.Attribute:   {"attribute_item"},
	role.Unordered:   {"declaration_list", "field_declaration_list", "enum_variant_list", "use_list"},
	role.InnerModule: {"mod_item"},
	role.Modifiers:   {"function_modifiers"}, role.Header: {"inner_attribute_item"},
}
