package ops

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/spell"
)

// maxChoices is how many of an argument's values a hint lists.
const maxChoices = 16

// misfit names the first argument that does not fit a schema, and what it takes. It repeats no value, which may be a secret.
func misfit(schema *jsonschema.Schema, args map[string]any) error {
	known := slices.Sorted(maps.Keys(schema.Properties))
	for _, name := range slices.Sorted(maps.Keys(args)) {
		property := schema.Properties[name]
		if property == nil {
			hint := "It takes " + cmp.Or(strings.Join(known, ", "), "none") + "."
			if i := slices.IndexFunc(known, func(other string) bool { return spell.Near(name, other) }); i >= 0 {
				hint = "Did you mean " + known[i] + "?"
			}
			return app.Refuse("invalid", hint, "There is no argument %.100q.", name)
		}
		if alone, err := property.CloneSchemas().Resolve(nil); err == nil && alone.Validate(args[name]) != nil {
			return app.Refuse("invalid", "It takes "+takes(property)+".", "The argument %s cannot be used.", name)
		}
	}
	for _, name := range schema.Required {
		if args[name] == nil {
			return app.Refuse("invalid", "It takes "+takes(schema.Properties[name])+".", "The argument %s is missing.", name)
		}
	}
	return nil
}

func takes(s *jsonschema.Schema) string {
	switch {
	case s.Items != nil:
		return "a list, with each item " + takes(s.Items)
	case len(s.Enum) > maxChoices:
		return "one of the names in the operation's schema"
	case s.Enum != nil:
		return "one of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Enum), "[]"), " ", ", ")
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("a whole number from %.0f to %.0f", *s.Minimum, *s.Maximum)
	case s.Type == "boolean":
		return "true or false"
	case s.MaxLength != nil && s.Pattern != "":
		return fmt.Sprintf("a text of %d to %d characters that matches %s", *s.MinLength, *s.MaxLength, s.Pattern)
	case s.MaxLength != nil:
		return fmt.Sprintf("a text of %d to %d characters", *s.MinLength, *s.MaxLength)
	case s.Type == "string":
		return "a text"
	}
	return "what the operation's schema says"
}
