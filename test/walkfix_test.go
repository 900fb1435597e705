package test

import (
	"maps"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

const staticServer = `const fs = require("node:fs");
require("node:http").createServer((request, response) => {
  const file = "public" + (request.url === "/" ? "/index.html" : request.url);
  if (request.url === "/api/baskte") return response.end("{}");
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": file.endsWith("svg") ? "image/svg+xml" : "text/html" }).end(fs.readFileSync(file));
}).listen(process.env.PORT, "127.0.0.1");
`

// mend registers an app, walks it and repairs what is found.
func mend(t *testing.T, start string, files map[string]string, o app.WalkOptions, packages ...string) (*app.Walk, *app.Result, string) {
	t.Helper()
	a, dir := apps(t), testkit.Project(t, files)
	testkit.Need(t, "node")
	t.Parallel()
	if len(packages) > 0 {
		testkit.NodeModules(t, dir, packages...)
	}
	if _, err := a.Add(t.Context(), app.App{Name: "app", Dir: dir, Start: start}); err != nil {
		t.Fatal(err)
	}
	w := walkOf(t, a, "app", o)
	o.Offline, o.Progress = true, func(e app.Event) { t.Log(e) }
	r, err := a.FixFindings(t.Context(), w, o)
	if err != nil {
		t.Fatal(err)
	}
	return w, r, dir
}

func TestWiringIsRepairedAndTheRestIsLeft(t *testing.T) {
	const page = `<h1>Your basket</h1><img src="/img/tea.svg"><a href="/contcat.html">Write</a><p id="out"></p>
<button onclick="greeet()">Greet</button><button id="open">Open basket</button><button id="todo">Later</button>
<script>
function greet() { out.textContent = "Hello"; }
document.getElementById("open").addEventListener("clcik", () => fetch("/api/basket"));
</script>`
	files := map[string]string{
		"server.js": staticServer, "public/index.html": page, "public/contact.html": "<h1>Write</h1>",
		"public/images/tea.svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`,
	}
	w, r, dir := mend(t, "node server.js", files, app.WalkOptions{})
	want := maps.Clone(files)
	want["public/index.html"] = strings.NewReplacer("/img/", "/images/", "contcat", "contact", "greeet",
		"greet", "clcik", "click").Replace(page)
	want["server.js"] = strings.Replace(staticServer, "baskte", "basket", 1)
	if len(w.Findings) != 5 || !maps.Equal(ownFiles(dir), want) || len(r.NeedsPerson) != 1 ||
		!strings.Contains(r.NeedsPerson[0].Message, "#todo") || !strings.Contains(r.FinalOutput, "Left as they were: 1.") {
		t.Errorf("%s%s: %+v\n%s", told(w), r.Status, r.NeedsPerson, r.Diff)
	}
}

func TestAFaultOfAReactAppIsTracedToItsLineAndRepaired(t *testing.T) {
	const registered = `import { useState } from "react";
import { createRoot } from "react-dom/client";

function Shout({ text }: { text: string }) {
  const [said, setSaid] = useState("");
  return <button onClick={() => setSaid(text.toUppercase())}>Shout {said}</button>;
}

createRoot(document.getElementById("root")!).render(<Shout text="hello" />);
`
	files := map[string]string{
		"package.json": `{"type": "module"}`, "tsconfig.json": `{"compilerOptions": {"jsx": "react-jsx"}}`, "src/main.tsx": registered,
		"index.html": `<!doctype html><div id="root"></div><script type="module" src="/src/main.tsx"></script>`,
	}
	for name, start := range map[string]string{
		"built": "npx vite build --sourcemap && npx vite preview --port $PORT", "served": "npx vite --port $PORT",
	} {
		t.Run(name, func(t *testing.T) {
			w, r, dir := mend(t, start, files, app.WalkOptions{}, "vite@7", "react@19", "react-dom@19")
			if len(w.Findings) != 1 || !strings.Contains(*w.Findings[0].Stack, "(src/main.tsx:6:") ||
				testkit.Read(t, dir, "src/main.tsx") != strings.Replace(registered, "case", "Case", 1) {
				t.Errorf("%s%s\n%s", told(w), r.Status, r.Diff)
			}
		})
	}
}

func TestAModelGetsTheEvidenceAndMayNotRemoveTheButton(t *testing.T) {
	const button = `<button id="more">More</button>`
	var briefs []string
	o := app.WalkOptions{Options: app.Options{Attempts: 4, Adapter: adapterFunc(func(task app.Task) map[string]string {
		briefs = append(briefs, task.Brief)
		return map[string]string{task.File: "<h1>Shop</h1>\n" + []string{
			"<p>More</p>",
			button + `<script>more.onclick = () => (document.body.innerHTML += '<img src="/none.png">')</script>`,
			button + `<script>more.onclick = () => (more.textContent = "Less")</script>`,
		}[min(len(briefs)-1, 2)]}
	})}}
	_, r, dir := mend(t, "node server.js", map[string]string{"server.js": staticServer, "public/index.html": "<h1>Shop</h1>\n" + button}, o)
	if !strings.Contains(briefs[0], `open / → on /, click "More"`) || len(briefs) != 3 || !strings.Contains(r.Diff, "Less") {
		t.Errorf("%s after %d briefs:\n%s", r.Status, len(briefs), r.Diff)
	}
	if r.Review == nil || strings.Contains(testkit.Read(t, dir, "public/index.html"), "Less") {
		t.Error("nothing says what the button should do, and yet the patch was written")
	}
}

func TestTheBuildAndTheTestsGuardARepair(t *testing.T) {
	const page = `<h1>Shop</h1><img src="/img/tea.svg">`
	// It knows the picture's address, so the repair breaks it.
	const pinned = `if (!require("node:fs").readFileSync("public/index.html", "utf8").includes("/img/")) process.exit(1);`
	for name, c := range map[string]struct {
		build, test string
		written     bool
	}{
		"the build breaks":         {build: pinned},
		"a test breaks":            {test: pinned},
		"a test has failed before": {test: "process.exit(1);", written: true},
	} {
		t.Run(name, func(t *testing.T) {
			_, r, dir := mend(t, "node server.js", map[string]string{
				"package.json": `{"scripts": {"start": "node server.js", "build": "node build.cjs", "test": "node check.cjs"}}`,
				"server.js":    staticServer, "build.cjs": c.build, "check.cjs": c.test,
				"public/index.html": page, "public/images/tea.svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`,
			}, app.WalkOptions{})
			if written := testkit.Read(t, dir, "public/index.html") != page; written != c.written {
				t.Errorf("%s\n%s", r.Status, r.Diff)
			}
		})
	}
}

func TestAnAppThatDoesNotStartIsABlockerAndIsRepaired(t *testing.T) {
	w, r, dir := mend(t, "node server.js", map[string]string{
		"server.js": strings.Replace(staticServer, `("node:fs")`, `("node:fs"`, 1), "public/index.html": "<h1>Shop</h1>",
	}, app.WalkOptions{})
	if w.Findings[0].Severity != "blocker" || testkit.Read(t, dir, "server.js") != staticServer {
		t.Errorf("%s%s", told(w), r.Status)
	}
}
