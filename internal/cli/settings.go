package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/spell"
)

// notForProjects holds the keys that a project's file may not set, since
// whoever can change the project could then widen what darn does.
var notForProjects = []string{
	"allow", "writable", "sandbox", "no-isolation", "edit-tests", "sarif",
	"model", "claude-model", "agent", "agent-cmd", "research", "max-model-tokens",
	"pr", "browser", "header", "storage-state", "allow-writes", "allow-request", "save-tests",
}

// applySettings gives each flag that was not given its value from a DARN_*
// variable, the project's darn.toml or the user's config.toml, in that order.
// It returns the command that they name, if any.
func (a *program) applySettings(cmd *cobra.Command) (command string, err error) {
	a.places = map[string]string{}
	return readAll(cmd.Context(), cmd.Flags(), knownKeys(cmd), "", a.places, func(key string) {
		a.log.line("darn: %s is ignored in darn.toml; give --%s, or put it in %s.", key, key, userFile())
	})
}

// atItsPlace tells a refusal of a setting that was no flag with the place where that stands.
func (a *program) atItsPlace(e *app.Error) *app.Error {
	key := app.SettingOf(e)
	if a.places[key] == "" {
		return e
	}
	return app.Refuse(e.Code, e.Hint, "%s: %s", a.places[key], strings.TrimPrefix(e.Message, "--"))
}

// readAll is applySettings for the project around a folder. It notes in places where each value that counts stands,
// and tells of each key that the project may not set.
func readAll(
	ctx context.Context, flags *pflag.FlagSet, known []string, dir string, places map[string]string, ignored func(key string),
) (command string, err error) {
	root, err := app.Root(ctx, dir)
	if err != nil {
		return "", err
	}
	implyMode(flags)
	if command, err = environmentLayer(known).apply(flags, places); err != nil {
		return "", err
	}
	projectFile := filepath.Join(root, "darn.toml")
	for _, path := range []string{projectFile, userFile()} {
		settings, err := fileLayer(path)
		if err != nil {
			return "", err
		}
		for _, key := range slices.Sorted(maps.Keys(settings.values)) {
			if path == projectFile && widens(key, settings.values[key]) {
				ignored(key)
				delete(settings.values, key)
			} else if !slices.Contains(known, key) {
				return "", unknownKey(settings.place(key), key, known)
			}
		}
		named, err := settings.apply(flags, places)
		if err != nil {
			return "", err
		}
		command = cmp.Or(command, named)
	}
	return command, nil
}

// implyMode lets the name of an agent choose the repair mode, unless one is chosen in the same place or above.
func implyMode(flags *pflag.FlagSet) {
	if flags.Changed("agent") && flags.Lookup("agent").Value.String() != "" && !flags.Changed("repair-mode") {
		_ = flags.Set("repair-mode", "agent") // it takes any text
	}
}

func unknownKey(place, key string, known []string) error {
	hint, plain := "The keys are command and the names of the flags, under no [table].", strings.ToLower(strings.ReplaceAll(key, "_", "-"))
	if slices.Contains(known, plain) {
		hint = "Write it as " + plain + "."
	} else if i := slices.IndexFunc(known, func(name string) bool { return spell.Near(plain, name) }); i >= 0 {
		hint = "Did you mean " + known[i] + "?"
	}
	return badSettings(place, hint, "there is no setting %q", key)
}

func variableOf(key string) string {
	return "DARN_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
}

func widens(key string, value any) bool {
	text := strings.ToLower(strings.TrimSpace(fmt.Sprint(value)))
	return slices.Contains(notForProjects, key) || key == "offline" && text != "true" ||
		key == "repair-mode" && text != "none" && text != "deterministic"
}

// knownKeys returns the flags of darn walk, which has those of every command that has settings, but for a verdict's strength.
func knownKeys(cmd *cobra.Command) []string {
	keys, strength := []string{"command"}, &pflag.FlagSet{}
	strengthFlags(strength, &app.Options{})
	walk, _, _ := cmd.Root().Find([]string{"walk"})
	for _, flags := range []*pflag.FlagSet{walk.Flags(), cmd.Root().PersistentFlags(), strength} {
		flags.VisitAll(func(f *pflag.Flag) {
			if !slices.Contains([]string{"help", "fix", "resume"}, f.Name) {
				keys = append(keys, f.Name)
			}
		})
	}
	return append(keys, slices.Collect(maps.Keys(aliases))...)
}

func userFile() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		home, _ := os.UserHomeDir() // without one there is no file to find
		dir = filepath.Join("/", home, ".config")
	}
	return filepath.Join(dir, "darn", "config.toml")
}

// apply sets each flag that has no value yet, and returns the layer's command.
func (l layer) apply(flags *pflag.FlagSet, places map[string]string) (command string, err error) {
	hasAgent := flags.Changed("agent") || flags.Changed("agent-cmd")
	for _, key := range slices.Sorted(maps.Keys(l.values)) {
		flag := flags.Lookup(key)
		if flag == nil || flag.Changed || hasAgent && (key == "agent" || key == "agent-cmd") {
			continue
		}
		places[key] = l.place(key)
		values, isList := l.values[key].([]any)
		if !isList {
			values = []any{l.values[key]}
		} else if _, takesList := flag.Value.(pflag.SliceValue); !takesList {
			return "", badSettings(l.place(key), correctIt, "%s takes one value, not a list", key)
		}
		for _, value := range values {
			if hint := set(flags, flag, value); hint != "" {
				if key == "header" { // it may be a secret
					value = "this"
				}
				return "", badSettings(l.place(key), hint, "%s cannot be %.100s", key, fmt.Sprintf("%q", fmt.Sprint(value)))
			}
		}
	}
	implyMode(flags)
	command, isText := l.values["command"].(string)
	if !isText && l.values["command"] != nil {
		return "", badSettings(l.place("command"), correctIt, "command takes a shell line in quotes")
	}
	if command != "" && places["command"] == "" {
		places["command"] = l.place("command")
	}
	return command, nil
}

// takes says what a flag of each type can be.
var takes = map[string]string{
	"int": "a whole number", "bool": "true or false", "duration": `a time such as "90s" or "2m"; a bare number is milliseconds`,
}

// set gives a flag a value, or returns what it takes. The range is tried on flags of their own, so that no other value is blamed.
func set(flags *pflag.FlagSet, flag *pflag.Flag, value any) (hint string) {
	_, isTable := value.(map[string]any)
	_, isList := value.([]any)
	if isTable || isList || flags.Set(flag.Name, fmt.Sprint(value)) != nil {
		return "It takes " + cmp.Or(takes[flag.Value.Type()], "a text in quotes") + "."
	}
	var alone walkFlags
	own := alone.flagSet()
	strengthFlags(own, &alone.repair.Options)
	_ = own.Set(flag.Name, fmt.Sprint(value)) // any other flag has no range
	o, err := alone.checked()
	if refused, ok := errors.AsType[*app.Error](cmp.Or(err, o.Check("--"+flag.Name))); ok {
		return refused.Hint
	}
	return ""
}

const correctIt = "Correct it there; darn fix --help lists the settings."

func badSettings(place, hint, format string, args ...any) error {
	return app.Refuse("bad_settings", hint, "%s: %s.", place, fmt.Sprintf(format, args...))
}
