// Package python is the language pack for Python.
package python

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// Pack returns what darn knows of Python.
func Pack() *lang.Pack {
	return &lang.Pack{
		Name: "python",
		Grammars: map[string]tree.Grammar{
			".py": tree.Python, ".pyi": tree.Python, ".pyw": tree.Python,
		},
		Kinds:     kinds,
		Roles:     roles,
		IsTest:    isTest,
		Output:    outputPart,
		Runners:   []*lang.TestRunner{pytest, unittest},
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

var isTest = regexp.MustCompile(`(^|/)tests?/|(^|/)(test_[^/]*|[^/]*_test|tests?|conftest)\.py$`).MatchString

var kinds = lang.Kinds{
	Function:   []string{"function_definition", "lambda"},
	Class:      []string{"class_definition"},
	Block:      []string{"block"},
	Import:     []string{"import_statement", "import_from_statement", "future_import_statement"},
	Identifier: []string{"identifier"},
	String:     []string{"string", "concatenated_string"},
	Number:     []string{"integer", "float"},
	Call:       []string{"call"},
	Member:     []string{"attribute"},
	Index:      []string{"subscript"},
	Binary:     []string{"binary_operator", "boolean_operator", "comparison_operator"},
	Assignment: []string{"assignment", "augmented_assignment"},
	Parens:     []string{"parenthesized_expression"},
	If:         []string{"if_statement", "elif_clause"},
	Ternary:    []string{"conditional_expression"},
	Loop:       []string{"for_statement", "while_statement"},
	Return:     []string{"return_statement"},
	Throw:      []string{"raise_statement"},
	Try:        []string{"try_statement"},
	Catch:      []string{"except_clause", "except_group_clause"},
	Object:     "object",
	Property:   "attribute",
}

var roles = map[string][]string{
	role.Statement: {"expression_statement"}, role.Assert: {"assert_statement"}, role.With: {"with_statement"},
	role.Nothing: {"none", "pass_statement"}, role.Await: {"await"},
	role.Grouping: {"parenthesized_expression", "expression_list"}, role.Comparison: {"comparison_operator"},
	role.Update: {"augmented_assignment"}, role.Binding: {"assignment"}, role.Arguments: {"argument_list"},
	role.NamedArgument: {"keyword_argument"}, role.Construction: {"call"}, role.Iteration: {"for_in_clause"},
	role.Variable: {"identifier"},
	role.Text:     {"string"}, role.TextContent: {"string_content"}, role.List: {"list"}, role.Tuple: {"tuple"},
	role.Table: {"dictionary"}, role.Pair: {"pair"},
	role.Definition: {"function_definition"}, role.Decorator: {"decorator"}, role.Decorated: {"decorated_definition"},
	role.Unordered:  {"import_from_statement", "dictionary"},
	role.ImportFrom: {"import_statement", "import_from_statement"}, role.ImportOfName: {"import_from_statement"},
	role.Spread: {"list_splat", "dictionary_splat"}, role.Naming: {"pair"},
}
