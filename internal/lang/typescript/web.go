package typescript

import (
	"cmp"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var (
	// takesPort matches a script that ends with a development server which is told its port by a flag. Others read $PORT.
	takesPort = regexp.MustCompile(`\b(vite|vite dev|astro dev|ng serve|next|nuxi?t? dev|vue-cli-service serve|webpack serve|` +
		`webpack-dev-server|parcel|gatsby develop|react-router dev|remix vite:dev|eleventy|docusaurus start|http-server)\b[^&|;]*$`)
	// The frameworks that bundle an app, by the folder that they copy as it is.
	copiesStatic = regexp.MustCompile(`"(@sveltejs/kit|gatsby|@docusaurus/core)"\s*:`)
	copiesPublic = regexp.MustCompile(`"(vite|next|nuxt|astro|react-scripts|@vue/cli-service|@remix-run/dev|@react-router/dev)"\s*:`)
	viteConfig   = regexp.MustCompile(`publicDir:\s*["']([\w./-]+)["']`)
)

func webApp(project *source.Project, dir string) (app lang.WebApp) {
	scripts, manager := script.OfPackage(project, dir), scriptRunner(project, dir)
	names := []string{"dev", "start", "serve", "develop"}
	if at := slices.IndexFunc(names, func(name string) bool { return scripts[name] != "" }); at >= 0 {
		if app.Start = manager + " run " + names[at]; takesPort.MatchString(scripts[names[at]]) {
			app.Start += map[string]string{"npm": " --"}[manager] + " --port $PORT"
		}
	} else if project.Read(path.Join(dir, "server.js")) != nil {
		app.Start = "node server.js"
	}
	if scripts["build"] != "" {
		app.Build = manager + " run build"
	}
	// Next to a server in another language, the scripts only build its assets.
	app.Rank = lang.Fallback
	switch manifest := project.Read(path.Join(dir, "package.json")); {
	case copiesStatic.Match(manifest):
		app.Static, app.Bundled = "static", true
	case copiesPublic.Match(manifest):
		app.Static, app.Bundled = "public", true
	}
	for _, extension := range []string{"js", "ts", "mjs", "mts"} {
		if m := viteConfig.FindSubmatch(project.Read(path.Join(dir, "vite.config."+extension))); m != nil {
			app.Static = cmp.Or(path.Clean(string(m[1])), app.Static)
		}
	}
	return app
}
