// Package java is the language pack for Java.
package java

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// Pack returns what darn knows of Java.
func Pack() *lang.Pack {
	return &lang.Pack{
		Name: "java",
		Grammars: map[string]tree.Grammar{
			".java": tree.Java,
		},
		Kinds:     kinds,
		Roles:     roles,
		IsTest:    isTest,
		Output:    outputPart,
		Runners:   []*lang.TestRunner{maven, gradle},
		Checker:   checkerPart,
		Packages:  packagesPart,
		Follow:    followPart,
		Tools:     toolsPart,
		Syntax:    syntaxPart,
		Names:     namesPart,
		Templates: templatesPart,
		Search:    searchPart,
		Tests:     testsPart,
		Cheats:    cheatsPart,
		Runtime:   runtimePart,
		Ecosystem: ecosystemPart,
		Flow:      flowPart,
	}
}

var isTest = regexp.MustCompile(`(^|/)(src/test|src/\w+Test|tests?)/|(^|/)(Test[A-Z]\w*|\w*(Tests?|TestCase|IT))\.java$`).MatchString

var kinds = lang.Kinds{
	Function: []string{"method_declaration", "constructor_declaration", "lambda_expression"},
	Class: []string{
		"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration",
	},
	Block:      []string{"block", "constructor_body"},
	Import:     []string{"import_declaration"},
	Identifier: []string{"identifier", "type_identifier"},
	String:     []string{"string_literal", "character_literal"},
	Number: []string{
		"decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal",
		"decimal_floating_point_literal",
	},
	Call:       []string{"method_invocation", "object_creation_expression"},
	Member:     []string{"field_access"},
	Index:      []string{"array_access"},
	Binary:     []string{"binary_expression"},
	Assignment: []string{"assignment_expression"},
	Parens:     []string{"parenthesized_expression"},
	If:         []string{"if_statement"},
	Ternary:    []string{"ternary_expression"},
	Loop:       []string{"for_statement", "enhanced_for_statement", "while_statement", "do_statement"},
	Return:     []string{"return_statement"},
	Throw:      []string{"throw_statement"},
	Try:        []string{"try_statement", "try_with_resources_statement"},
	Catch:      []string{"catch_clause"},
	Object:     "object",
	Property:   "field",
}

var roles = map[string][]string{
	role.Statement: {"expression_statement"}, role.Assert: {"assert_statement"},
	role.Grouping: {"parenthesized_expression"}, role.Prefixed: {"unary_expression"},
	role.Comparison: {"binary_expression"}, role.Arguments: {"argument_list"}, role.New: {"object_creation_expression"},
	role.Variable: {"identifier"}, role.TypeName: {"type_identifier"}, role.Self: {"this"},
	role.Method: {"method_declaration"}, role.Constructor: {"constructor_declaration"},
	role.MemberDeclaration: {"field_declaration"},
	role.Members:           {"class_body"}, role.Record: {"record_declaration"}, role.EnumBody: {"enum_body"},
	role.Declarator: {"variable_declarator"}, role.Unordered: {"class_body", "interface_body"},
	role.Header: {"package_declaration"}, role.Naming: {"variable_declarator"},
}
