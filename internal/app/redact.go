package app

import (
	"context"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/redact"
)

// Redactor returns one that knows the secrets of this process, and of the project around a folder.
func Redactor(ctx context.Context, dir string) *redact.Redactor {
	place, err := findPlace(ctx, dir, "")
	if err != nil {
		return redact.New(os.Environ(), "")
	}
	return redact.New(os.Environ(), place.Root)
}

// redactProgress makes the harness's redactor, and has each event pass through it.
func (l *harness) redactProgress() {
	l.redactor = redact.New(os.Environ(), l.place.Root)
	tell := l.Progress
	l.Progress = func(e Event) { tell(redact.Value(l.redactor, e)) }
}

// redact takes the secrets out of all of a result but its patch, which must still apply.
func (r *run) redact(result *Result) {
	public := redact.Public(r.redactor, *result)
	*result = redact.Value(r.redactor, *result)
	result.Fixes = slices.Clone(result.Fixes)
	for i, fix := range result.Fixes {
		if fix.Result != "success" {
			result.Fixes[i] = public.Fixes[i]
		}
	}
	if !reflect.DeepEqual(public, *result) {
		result.RedactedDiff = public.Diff
	}
}

// reference stands in a checkpoint's shell lines for the value of a variable.
func reference(name string) string { return "[REDACTED-$" + name + "]" }

// editLines passes the options' shell lines through a function.
func (o *Options) editLines(edit func(string) string) {
	o.Command, o.AgentCmd, o.Guards = edit(o.Command), edit(o.AgentCmd), slices.Clone(o.Guards)
	for i, line := range o.Guards {
		o.Guards[i] = edit(line)
	}
}

// redacted returns a checkpoint as it is stored. Its shell lines must run again, so they get no marks: where they
// have the value of a secret variable, they name the variable.
func (c checkpoint) redacted(redactor *redact.Redactor) checkpoint {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		c.Options.editLines(func(line string) string {
			if !strings.Contains(line, value) || redactor.Text(value) == value {
				return line
			}
			c.Variables = append(c.Variables, name)
			return strings.ReplaceAll(line, value, reference(name))
		})
	}
	return redact.Value(redactor, c)
}

// options returns a stored checkpoint's options, with the values of the variables that they name.
func (c checkpoint) options() (Options, error) {
	for _, name := range c.Variables {
		value, ok := os.LookupEnv(name)
		if !ok {
			return Options{}, Refuse("usage", "Set it, and try again.", "The run's command needs the variable %s.", name)
		}
		c.Options.editLines(func(line string) string { return strings.ReplaceAll(line, reference(name), value) })
	}
	return c.Options, nil
}
