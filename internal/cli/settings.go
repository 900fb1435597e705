package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/source"
)

// maxSettings is the size in bytes of the largest file of settings.
const maxSettings = 1 << 20

// notForProjects holds the keys that a project's file may not set, since
// whoever can change the project could then widen what darn does.
var notForProjects = []string{
	"allow", "writable", "sandbox", "no-isolation", "edit-tests", "sarif",
	"model", "claude-model", "agent-cmd", "research", "max-model-tokens",
	"pr", "browser", "header", "storage-state", "allow-writes", "allow-request",
}

// applySettings gives each flag that was not given its value from a DARN_*
// variable, the project's darn.toml or the user's config.toml, in that order.
// It returns the command that they name, if any.
func (a *program) applySettings(cmd *cobra.Command) (command string, err error) {
	return readAll(cmd.Context(), cmd.Flags(), knownKeys(cmd), "", func(key string) {
		a.log.line("darn: %s is ignored in darn.toml; give --%s, or put it in %s.", key, key, userFile())
	})
}

// readAll is applySettings for the project around a folder. It tells of each key that the project may not set.
func readAll(ctx context.Context, flags *pflag.FlagSet, known []string, dir string, ignored func(key string)) (command string, err error) {
	root, err := app.Root(ctx, dir)
	if err != nil {
		return "", err
	}
	fromEnvironment := map[string]any{}
	for _, key := range known {
		if value := os.Getenv(variableOf(key)); value != "" {
			fromEnvironment[key] = value
		}
	}
	if command, err = setFlags(flags, fromEnvironment, "a DARN_* variable"); err != nil {
		return "", err
	}
	projectFile := filepath.Join(root, "darn.toml")
	for _, path := range []string{projectFile, userFile()} {
		settings, err := readSettings(path)
		if err != nil {
			return "", err
		}
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if path == projectFile && widens(key, settings[key]) {
				ignored(key)
				delete(settings, key)
			} else if !slices.Contains(known, key) {
				return "", badSettings(path, "there is no setting %q; the keys are the names of the flags, and command", key)
			}
		}
		named, err := setFlags(flags, settings, path)
		if err != nil {
			return "", err
		}
		if command == "" {
			command = named
		}
	}
	return command, nil
}

func variableOf(key string) string {
	return "DARN_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
}

func widens(key string, value any) bool {
	return slices.Contains(notForProjects, key) || key == "offline" && value != true ||
		key == "repair-mode" && value != "none" && value != "deterministic"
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

func readSettings(path string) (map[string]any, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSettings) {
		return nil, badSettings(path, "it is not a file of at most 1 MiB")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, badSettings(path, "%v", err)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, badSettings(path, "it is not saved as UTF-8")
	}
	var settings map[string]any
	err = toml.Unmarshal(bytes.TrimPrefix(text, []byte(source.BOM)), &settings)
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		path = fmt.Sprintf("%s:%d", path, line)
	}
	if err != nil {
		return nil, badSettings(path, "%v", err)
	}
	return settings, nil
}

func setFlags(flags *pflag.FlagSet, settings map[string]any, from string) (command string, err error) {
	for key, value := range settings {
		flag := flags.Lookup(key)
		if flag == nil || flag.Changed {
			continue
		}
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		} else if _, takesList := flag.Value.(pflag.SliceValue); !takesList {
			return "", badSettings(from, "%s takes one value, not a list", key)
		}
		for _, one := range values {
			if err := flags.Set(key, fmt.Sprint(one)); err != nil {
				return "", badSettings(from, "%v", err)
			}
		}
	}
	command, isText := settings["command"].(string)
	if !isText && settings["command"] != nil {
		return "", badSettings(from, "command takes a shell line in quotes")
	}
	return command, nil
}

func badSettings(from, format string, args ...any) error {
	return app.Refuse("bad_settings", "Correct it there; darn fix --help lists the settings.", "%s: %s.",
		from, fmt.Sprintf(format, args...))
}
