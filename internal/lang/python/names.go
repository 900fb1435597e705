package python

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/lang"
)

var namesPart = lang.Names{
	Declares: strings.Fields(`function_definition.name class_definition.name parameters. lambda_parameters. default_parameter.name
		typed_parameter. typed_default_parameter.name assignment.left for_statement.left for_in_clause.left as_pattern_target.
		named_expression.name aliased_import.alias import_statement.name import_from_statement.name`),
	Patterns: strings.Fields(`pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern dotted_name`),
	Dynamic:  true,

	FunctionScope: true,

	Builtins: strings.Fields(`abs all any ascii bin bool bytearray bytes callable chr classmethod complex dict dir divmod
		enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id input int isinstance issubclass
		iter len list locals map max min next object oct open ord pow print property range repr reversed round set setattr
		slice sorted staticmethod str sum super tuple type vars zip self cls __name__ __file__ Exception ValueError TypeError
		KeyError IndexError AttributeError RuntimeError StopIteration NotImplementedError NotImplemented ZeroDivisionError
		OSError FileNotFoundError ImportError AssertionError`),
	Members: strings.Fields(`append extend insert remove pop clear index count sort reverse copy keys values items get
		update setdefault add discard union intersection difference join split rsplit splitlines strip lstrip rstrip lower
		upper title capitalize swapcase replace find rfind format startswith endswith isdigit isalpha isalnum islower isupper
		isspace encode decode zfill partition read readline readlines write close group groups match search`),
	Modules: stdModules,
	Foreign: map[string]string{
		"true": "True", "false": "False", "null": "None", "nil": "None", "this": "self", "xrange": "range",
		"raw_input": "input", "unicode": "str", "push": "append", "trim": "strip", "toLowerCase": "lower",
		"toUpperCase": "upper", "iteritems": "items", "indexOf": "index",
	},
	MembersOf: func(ctx context.Context, s *lang.ErrorSite) []string { return lookUp(ctx, s, "members", s.Error.Owner) },
	Imports:   imports,
	Loads:     loads,
	Acts:      acts,
	Needs:     needs,
	Import:    addImport,
	Installed: addInstalled,
	Manifests: []string{"pyproject.toml", "requirements.txt", "setup.py"},
	Declare: func(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
		use := s.Named()
		if use == nil || !use.Parent.Is("augmented_assignment") || use.Field != "left" {
			return nil
		}
		// A sum starts before the outermost loop that adds to it.
		first := s.OutsideLoops(use)
		why := use.Text() + " is added to before it has a value; 0 is a guess."
		return []lang.Proposal{lang.Guess(why, s.LineAbove(first, use.Text()+" = 0"))}
	},
}
