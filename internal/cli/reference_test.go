package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

func TestTheReferenceOfCommandsIsCurrent(t *testing.T) {
	page := testkit.Page("Commands and flags")
	var describe func(cmd *cobra.Command)
	describe = func(cmd *cobra.Command) {
		parts := slices.DeleteFunc([]string{
			cmd.UseLine(), cmd.Example, strings.TrimRight(cmd.LocalFlags().FlagUsages(), "\n"),
		}, func(part string) bool { return part == "" })
		fmt.Fprintf(page, "\n## %s\n\n%s.\n\n```\n%s\n```\n", cmd.CommandPath(), cmd.Short, strings.Join(parts, "\n\n"))
		for _, sub := range cmd.Commands() {
			describe(sub)
		}
	}
	describe((&program{}).commands())
	testkit.Generated(t, "../../docs/commands.md", page.String())
}

func TestTheReferenceOfSettingsIsCurrent(t *testing.T) {
	root, page := (&program{}).commands(), testkit.Page("Keys of settings")
	walk, _, _ := root.Find([]string{"walk"})
	fix, _, _ := root.Find([]string{"fix"})
	walk.Flags().AddFlagSet(root.PersistentFlags())
	strengthFlags(walk.Flags(), &app.Options{})
	page.WriteString("\n[Settings](settings.md) says where they are read. A key is also the name of its flag.\n\n" +
		"| Key | Variable | Default | In `darn.toml` | Meaning |\n| --- | --- | --- | --- | --- |\n")
	for _, key := range slices.Compact(slices.Sorted(slices.Values(knownKeys(root)))) {
		f := walk.Flags().Lookup(key)
		if key == "command" {
			f = &pflag.Flag{Usage: "the shell line that should pass; it has no flag"}
		} else if slices.Contains(slices.Collect(maps.Keys(aliases)), key) {
			continue
		}
		meaning := f.Usage
		if own := fix.Flags().Lookup(key); own != nil && own.Usage != meaning {
			meaning = own.Usage + ". In a walk: " + meaning
		}
		inProject := "yes"
		if slices.Contains(notForProjects, key) {
			inProject = "no"
		} else if widens(key, "") {
			inProject = "only to narrow"
		}
		fmt.Fprintf(page, "| `%s` | `%s` | %s | %s | %s |\n", key, variableOf(key), strings.TrimSuffix(f.DefValue, "[]"),
			inProject, strings.ReplaceAll(meaning, "`", ""))
	}
	testkit.Generated(t, "../../docs/keys.md", page.String())
}
