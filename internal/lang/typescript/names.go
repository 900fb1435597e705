package typescript

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/lang"
)

var namesPart = lang.Names{
	Declares: strings.Fields(`variable_declarator.name function_declaration.name generator_function_declaration.name
		function_expression.name class_declaration.name abstract_class_declaration.name formal_parameters.
		required_parameter.pattern optional_parameter.pattern arrow_function.parameter catch_clause.parameter
		for_in_statement.left import_clause. import_specifier.name import_specifier.alias namespace_import.
		interface_declaration.name type_alias_declaration.name enum_declaration.name type_parameter.name
		method_definition.name public_field_definition.name field_definition.property property_signature.name
		method_signature.name abstract_method_signature.name function_signature.name enum_body.name enum_assignment.name`),
	Patterns: strings.Fields(`array_pattern object_pattern rest_pattern pair_pattern assignment_pattern object_assignment_pattern`),
	Dynamic:  true,
	Lenient:  true,
	Builtins: strings.Fields(`Array BigInt Boolean Buffer Date Error Infinity JSON Map Math NaN Number Object Promise
		RangeError Reflect RegExp Set String Symbol TypeError URL WeakMap arguments clearTimeout console decodeURIComponent
		document encodeURIComponent eval exports fetch globalThis isFinite isNaN module parseFloat parseInt process require
		setInterval setTimeout structuredClone window string number boolean unknown never Record Partial Readonly Pick Omit`),
	Members: strings.Fields(`length size name message prototype constructor exports at concat entries every fill filter find
		findIndex flat flatMap forEach from includes indexOf isArray join keys lastIndexOf map pop push reduce reverse shift
		slice some sort splice unshift values charAt charCodeAt endsWith fromCharCode localeCompare match padEnd padStart
		repeat replace replaceAll search split startsWith substr substring toLowerCase toUpperCase trim trimEnd trimStart
		toString toFixed test exec add clear delete get has set assign freeze abs ceil floor log max min pow random round sign
		sqrt trunc isInteger isNaN parse stringify then catch finally all resolve reject call apply bind error warn now env
		argv PI MAX_VALUE MIN_VALUE MAX_SAFE_INTEGER MIN_SAFE_INTEGER`),
	Modules: append([]string{"node", "promises", "child_process"}, nodeModules...),
	Foreign: map[string]string{
		"None": "null", "nil": "null", "self": "this", "print": "console.log", "append": "push", "strip": "trim",
		"contains": "includes", "size": "length", "len": "length", "upper": "toUpperCase", "lower": "toLowerCase",
	},
	MembersOf: membersOf,
	Imports:   imports,
	Loads:     loads,
	Acts:      acts,
	Needs:     needs,
	Import:    addImport,
	Installed: addInstalled,
	Export:    addExport,
	Manifests: []string{"package.json"},
	Specifier: asImported,
	Declare: func(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
		use := s.Named()
		if use == nil || lang.IsMember(use) || use.Sibling(1).Is(".", "arguments", "[") || !use.Is("identifier") {
			return nil
		}
		why := use.Text() + " is never declared, and nothing in scope resembles it."
		if use.Field == "left" && (use.Sibling(1).Is("=") || use.Parent.Is("for_in_statement")) {
			return []lang.Proposal{lang.Guess(why, s.Before(use, "let "))}
		}
		first := s.OutsideLoops(use)
		return []lang.Proposal{lang.Guess(why+" 0 is a guess.", s.LineAbove(first, "let "+use.Text()+" = 0;"))}
	},
}

// membersOf asks the compiler. For untyped code it lists what the language's own objects have, and the module of Node that the owner names.
func membersOf(ctx context.Context, s *lang.ErrorSite) []string {
	if s.Error.Tool == "tsc" {
		return lang.CheckedMembers(ctx, s)
	}
	const script = `const owners = [Array, String, Number, Object, Map, Set, Promise, Date, RegExp, Math, JSON, console, process];
if (require("module").builtinModules.includes(process.argv[1])) owners.push(require(process.argv[1]));
console.log(owners.flatMap((o) => [o, o.prototype || {}]).flatMap(Object.getOwnPropertyNames).join(" "));`
	return s.Words(ctx, "node", "-e", script, "--", strings.TrimPrefix(s.Error.Owner, "node:"))
}
