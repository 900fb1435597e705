package rust

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolsPart = lang.Tools{
	Linters: lang.Called(`cargo (\+\S+ )?(clippy|check|fmt .*--check)`),
	Fixers: []lang.Fixer{
		lang.Formats("cargo fmt", `--check`, ""),
		lang.Formats("rustfmt", `--check`, ""),
		lang.Checks("cargo clippy", `--fix`, "--fix --allow-dirty --allow-staged --allow-no-vcs"),
	},
	Locks: []lang.Lock{{
		File: "Cargo.lock", Manifest: "Cargo.toml", Update: []string{"cargo update --workspace"},
		Behind: regexp.MustCompile(`(lock file .* needs to be updated but|cannot update the lock file .* because) --(locked|` +
			`frozen) was passed`),
	}},
	Format: format,
	Survey: func(project *source.Project, file string) []lang.Task {
		if dir := project.Above(file, "Cargo.toml"); dir != "" {
			return []lang.Task{{Dir: dir, Line: "cargo check --all-targets --keep-going"}}
		}
		return nil
	},
	Dependents: dependents,
}

// manifestOf reads the Cargo.toml that governs a file. One that does not parse says nothing.
func manifestOf(project *source.Project, file string) config.Settings {
	settings, _ := config.Parse("Cargo.toml", []byte(lang.Near(project, file, "Cargo.toml")))
	return settings
}

// editionOf returns the edition in which a file is written, or "".
func editionOf(project *source.Project, file string) string {
	own := manifestOf(project, file).Values("package", "edition")
	return cmp.Or(append(own, manifestOf(project, "Cargo.toml").Values("workspace", "package", "edition")...)...)
}

func format(ctx context.Context, s lang.Site, file string) ([]byte, bool) {
	edition := editionOf(s.Project, file)
	if edition == "" {
		return nil, false
	}
	return s.Filtered(ctx, file, "rustfmt", "--edition", edition), lang.Near(s.Project, file, "rustfmt.toml", ".rustfmt.toml") != ""
}

func dependents(project *source.Project, file string) (tasks []lang.Task) {
	name := cmp.Or(manifestOf(project, file).Values("package", "name")...)
	needs := func(s config.Setting) bool {
		at := slices.IndexFunc(s.Keys, func(key string) bool { return strings.HasSuffix(key, "dependencies") })
		return at >= 0 && at+1 < len(s.Keys) && (s.Keys[at+1] == name || s.Keys[len(s.Keys)-1] == "package" && s.Value == name)
	}
	for _, dir := range lang.Named(project, "Cargo.toml") {
		manifest := manifestOf(project, path.Join(dir, "Cargo.toml"))
		if dir != project.Above(file, "Cargo.toml") && manifest.Has("package") && slices.ContainsFunc(manifest, needs) {
			tasks = append(tasks, lang.Task{Dir: dir, Line: "cargo check --keep-going"})
		}
	}
	return tasks
}
