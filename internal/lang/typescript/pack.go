// Package typescript is the language pack for TypeScript and JavaScript.
package typescript

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// Pack returns what darn knows of TypeScript and JavaScript.
func Pack() *lang.Pack {
	return &lang.Pack{
		Name: "typescript",
		Grammars: map[string]tree.Grammar{
			".ts": tree.TypeScript, ".mts": tree.TypeScript, ".cts": tree.TypeScript, ".tsx": tree.TSX,
			".js": tree.JavaScript, ".mjs": tree.JavaScript, ".cjs": tree.JavaScript, ".jsx": tree.JavaScript,
		},
		Data:      map[string]tree.Grammar{".json": tree.JavaScript},
		Kinds:     kinds,
		Roles:     roles,
		IsTest:    isTest,
		Output:    outputPart,
		Runners:   []*lang.TestRunner{vitest, jest, mocha, nodeTest},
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

var isTest = regexp.MustCompile(`(^|/)(_*tests?_*|spec|e2e)/|(^|[/._-])(test|spec|test-d)\.[cm]?[jt]sx?$|(^|/)test-[^/]*$`).MatchString

var kinds = lang.Kinds{
	Function: []string{
		"function_declaration", "function_expression", "arrow_function", "method_definition", "generator_function",
		"generator_function_declaration",
	},
	Class: []string{
		"class_declaration", "class", "abstract_class_declaration", "interface_declaration", "enum_declaration", "type_alias_declaration",
	},
	Block:  []string{"statement_block"},
	Import: []string{"import_statement"},
	Identifier: []string{
		"identifier", "property_identifier", "private_property_identifier", "type_identifier",
		"shorthand_property_identifier", "shorthand_property_identifier_pattern",
	},
	String:     []string{"string", "template_string"},
	Number:     []string{"number"},
	Call:       []string{"call_expression", "new_expression"},
	Member:     []string{"member_expression"},
	Index:      []string{"subscript_expression"},
	Binary:     []string{"binary_expression"},
	Assignment: []string{"assignment_expression", "augmented_assignment_expression"},
	Parens:     []string{"parenthesized_expression"},
	If:         []string{"if_statement"},
	Ternary:    []string{"ternary_expression"},
	Loop:       []string{"for_statement", "for_in_statement", "while_statement", "do_statement"},
	Return:     []string{"return_statement"},
	Throw:      []string{"throw_statement"},
	Try:        []string{"try_statement"},
	Catch:      []string{"catch_clause"},
	Object:     "object",
	Property:   "property",
}

var roles = map[string][]string{
	role.Statement: {"expression_statement"}, role.Nothing: {"null"},
	role.Await: {"await_expression"}, role.Grouping: {"parenthesized_expression"}, role.Prefixed: {"unary_expression"},
	role.Comparison: {"binary_expression"}, role.Update: {"augmented_assignment_expression"},
	role.Arguments: {"arguments"}, role.New: {"new_expression"},
	role.Variable: {"identifier"}, role.FieldName: {"property_identifier"}, role.TypeName: {"type_identifier"},
	role.Shorthand: {"shorthand_property_identifier", "shorthand_property_identifier_pattern"}, role.Self: {"this"},
	role.Text: {"string"}, role.List: {"array"}, role.Table: {"object"}, role.Pair: {"pair"},
	role.Initializer:       {"accessibility_modifier"},
	role.MemberDeclaration: {"method_definition", "property_signature", "method_signature"},
	role.ClassField:        {"public_field_definition"}, role.Members: {"class_body"}, role.EnumBody: {"enum_body"},
	role.Declaring: {"lexical_declaration", "variable_declaration"}, role.Declarator: {"variable_declarator"},
	role.Annotation: {"type_annotation"}, role.Decorator: {"decorator"},
	role.Unordered:  {"class_body", "interface_body", "object_type", "named_imports", "export_clause", "object"},
	role.ImportFrom: {"import_statement"}, role.ImportOfName: {"import_specifier"}, role.Export: {"export_statement"},
	role.ExportOfName: {"export_specifier"},
	role.Header:       {"hash_bang_line"}, role.Spread: {"spread_element"}, role.Dot: {"optional_chain"},
	role.PairPattern: {"pair_pattern"}, role.Naming: {"variable_declarator", "pair", "public_field_definition"},
}
