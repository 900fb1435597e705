package typescript

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:      "node",
	Compilers: []lang.Compiler{{Name: "node", For: "TypeScript, JavaScript", Install: "apt install nodejs npm"}},
	Programs: strings.Fields(`npm npx node tsc tsx eslint prettier biome oxlint
		vite esbuild ts-node yarn pnpm bun deno turbo nx`),
	Manifests: []string{"package.json"},
	Installed: []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock"},
	Caches: lang.Caches{
		Variables: []string{"npm_config_cache", "PNPM_HOME"},
		Home:      []string{".npm"},
		Products:  []string{"build", "*.tsbuildinfo"},
		Harmless:  `(NODE|NVM|NPM_CONFIG|PNPM|YARN)_\w*`,
		Env:       viewEnv,
	},
	Web:   webApp,
	Usual: usualCommands,
}

// scriptRunner returns the program that runs the scripts of the package in a folder.
func scriptRunner(project *source.Project, dir string) string {
	manager := "npm"
	for lock, tool := range map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"} {
		if project.Above(path.Join(dir, "package.json"), lock) != "" {
			manager = tool
		}
	}
	return manager
}

func usualCommands(project *source.Project, dir string) []lang.Usual {
	scripts, manager := script.OfPackage(project, dir), scriptRunner(project, dir)
	if test := scripts["test"]; test != "" && !strings.Contains(test, "no test specified") {
		return []lang.Usual{{Command: manager + " test", Rank: lang.OwnScript}}
	}
	if scripts["build"] != "" {
		return []lang.Usual{{Command: manager + " run build", Rank: lang.OwnScript, Builds: true}}
	}
	return lang.ByManifest(lang.Usual{File: "tsconfig.json", Command: "npx tsc --noEmit", Rank: lang.Fallback, Builds: true})(project, dir)
}

func viewEnv(v lang.View) []string {
	if v.Cache == "" {
		return nil
	}
	return []string{"npm_config_cache=" + filepath.Join(v.Cache, "npm")}
}
