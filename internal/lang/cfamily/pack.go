// Package cfamily is the language pack for C and C++.
package cfamily

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// Pack returns what darn knows of C and C++.
func Pack() *lang.Pack {
	return &lang.Pack{
		Name: "c",
		Grammars: map[string]tree.Grammar{
			".c": tree.C,
			// A header may be of either language, and the grammar of C++ reads both.
			".h": tree.CPP, ".cc": tree.CPP, ".cpp": tree.CPP, ".cxx": tree.CPP, ".hh": tree.CPP, ".hpp": tree.CPP, ".hxx": tree.CPP,
		},
		Kinds:     kinds,
		Roles:     roles,
		IsTest:    isTest,
		Includers: includers,
		Output:    outputPart,
		Runners:   []*lang.TestRunner{ctest},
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

var isTest = regexp.MustCompile(`(^|/)(tests?|unittests?)/|` +
	`(^|/)(test_[^/]*|[^/]*[_-](unit)?tests?|tests?|[^/]*Tests?)\.(c|cc|cpp|cxx)$`).MatchString

var kinds = lang.Kinds{
	Function:   []string{"function_definition", "lambda_expression"},
	Class:      []string{"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"},
	Block:      []string{"compound_statement"},
	Import:     []string{"preproc_include"},
	Identifier: []string{"identifier", "field_identifier", "type_identifier", "namespace_identifier"},
	String:     []string{"string_literal", "raw_string_literal", "concatenated_string", "char_literal"},
	Number:     []string{"number_literal"},
	Call:       []string{"call_expression"},
	Member:     []string{"field_expression"},
	Index:      []string{"subscript_expression"},
	Binary:     []string{"binary_expression"},
	Assignment: []string{"assignment_expression"},
	Parens:     []string{"parenthesized_expression"},
	If:         []string{"if_statement"},
	Ternary:    []string{"conditional_expression"},
	Loop:       []string{"for_statement", "for_range_loop", "while_statement", "do_statement"},
	Return:     []string{"return_statement"},
	Throw:      []string{"throw_statement"},
	Try:        []string{"try_statement"},
	Catch:      []string{"catch_clause"},
	Object:     "argument",
	Property:   "field",
}

var roles = map[string][]string{
	role.Statement: {"expression_statement"}, role.Nothing: {"null"}, role.Grouping: {"parenthesized_expression"},
	role.Prefixed: {"unary_expression"}, role.Comparison: {"binary_expression"}, role.Arguments: {"argument_list"},
	role.New: {"new_expression"}, role.MacroBody: {"preproc_arg"},
	role.Variable: {"identifier"}, role.FieldName: {"field_identifier"}, role.TypeName: {"type_identifier"},
	role.QualifiedName: {"qualified_identifier"}, role.Self: {"this"},
	role.Tuple: {"initializer_list"}, role.Table: {"initializer_list"},
	role.Definition: {"function_definition"}, role.Initializer: {"field_initializer_list"},
	role.Prototype: {"declaration", "field_declaration"}, role.Signature: {"function_declarator"},
	role.MemberDeclaration: {"field_declaration"}, role.Members: {"declaration_list", "field_declaration_list"},
	role.Alias:     {"type_definition"},
	role.Specifier: {"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"},
	role.EnumBody:  {"enumerator_list"}, role.Enumerator: {"enumerator"},
	role.Unordered:   {"declaration_list", "field_declaration_list", "preproc_ifdef"},
	role.MacroParams: {"preproc_params"}, role.Initialized: {"init_declarator"}, role.Naming: {"type_definition"},
	role.Indirection: {"pointer_declarator", "array_declarator"},
}
