package rust

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolsPart = lang.Tools{
	Usual: lang.Always(3, lang.UsualCommand{Manifest: "Cargo.toml", Line: "cargo test"}),
	Fixers: []lang.Fixer{
		lang.Formats("cargo fmt", `--check`, ""),
		lang.Formats("rustfmt", `--check`, ""),
		lang.Checks("cargo clippy", `--fix`, "--fix --allow-dirty --allow-staged --allow-no-vcs"),
	},
	Locks: []lang.Lock{{
		File: "Cargo.lock", Manifest: "Cargo.toml", Update: []string{"cargo update --workspace"},
		Behind: regexp.MustCompile(`(lock file .* needs to be updated but|cannot update the lock file .* because) --(locked|frozen) was passed`),
	}},
	Snapshots: []lang.Fixer{{Call: "cargo test", Env: "INSTA_UPDATE=always UPDATE_EXPECT=1"}},
	Format:    format,
	Survey: func(project *source.Project, file string) []lang.Task {
		if dir := project.Above(file, "Cargo.toml"); dir != "" {
			return []lang.Task{{Dir: dir, Line: "cargo check --all-targets --keep-going"}}
		}
		return nil
	},
	Dependents: dependents,
}

var (
	edition   = regexp.MustCompile(`(?m)^edition *= *"(\d+)"`)
	crateName = regexp.MustCompile(`(?m)^name *= *"([^"]+)"`)
)

func format(ctx context.Context, s lang.Site, file string) ([]byte, bool) {
	m := edition.FindStringSubmatch(lang.Near(s.Project, file, "Cargo.toml") + string(s.Project.Read("Cargo.toml")))
	if m == nil {
		return nil, false
	}
	return s.Filtered(ctx, file, "rustfmt", "--edition", m[1]), lang.Near(s.Project, file, "rustfmt.toml", ".rustfmt.toml") != ""
}

func dependents(project *source.Project, file string) (tasks []lang.Task) {
	name := crateName.FindStringSubmatch(lang.Near(project, file, "Cargo.toml"))
	if name == nil {
		return nil
	}
	needs := regexp.MustCompile(`(?m)^(\[.*dependencies\.)?` + regexp.QuoteMeta(name[1]) + `\b *[=.\]]`)
	for _, dir := range lang.Named(project, "Cargo.toml") {
		manifest := string(project.Read(path.Join(dir, "Cargo.toml")))
		if dir != project.Above(file, "Cargo.toml") && needs.MatchString(manifest) && strings.Contains(manifest, "[package]") {
			tasks = append(tasks, lang.Task{Dir: dir, Line: "cargo check --keep-going"})
		}
	}
	return tasks
}
