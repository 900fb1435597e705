package wiring

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/testkit"
)

func TestOnlyASlipOrAPictureHasAWitness(t *testing.T) {
	for _, c := range []struct{ address, page, other, want string }{
		{"/contcat.html", `<a href="/contcat.html">`, "contact.html", "contcat.html>contact.html likely"},
		{"/user.html", `<a href="/user.html">`, "users.html", "user.html>users.html guess"},
		{"/img/tea.svg", `<img src="/img/tea.svg">`, "images/tea.svg", "/img/tea.svg>/images/tea.svg likely"},
		{"/tea.png", `<img src="/tea.png">`, "tea.svg", "tea.png>tea.svg likely"},
		{"/test/db.json", `fetch("/test/db.json")`, "prod/db.json", "/test/db.json>/prod/db.json guess"},
		{"/basket", `fetch("/basket"); app.get("/baskte", f)`, "a", "baskte>basket likely"},
		{"/user", `fetch("/user"); app.get("/users", f)`, "a", "user>users guess"},
		{"", `<p id="unlock"></p> getElementById("relock")`, "a", "relock>unlock guess"},
		{"", `a.addEventListener("clcik", f)`, "a", "clcik>click likely"},
	} {
		project := source.Open(testkit.Project(t, map[string]string{"index.html": c.page, c.other: "."}))
		p := &strategy.Problem{Site: lang.Site{Project: project}, Diagnostics: []diag.Diagnostic{{Kind: diag.Wiring, Name: c.address}}}
		var got []string
		for candidate := range From((*source.Project).Read)(t.Context(), p) {
			for _, e := range candidate.Patch {
				got = append(got, fmt.Sprintf("%s>%s %s", c.page[e.Start:e.End], e.Text, candidate.Grade()))
			}
		}
		if len(got) == 0 || got[0] != c.want {
			t.Errorf("%s: got %s, want %s first", c.page, strings.Join(got, "; "), c.want)
		}
	}
}

func TestALabelIsNoRivalOfAName(t *testing.T) {
	const page = `<button onclick="greeet()">Greet</button><script>function greet() {}</script>`
	failure := diag.Diagnostic{Place: diag.Place{File: "index.html"}, Kind: diag.Undefined, Name: "greeet", AtRunTime: true}
	project := source.Open(testkit.Project(t, map[string]string{"index.html": page}))
	p := &strategy.Problem{Site: lang.Site{Project: project}, Diagnostics: []diag.Diagnostic{failure}}
	got := slices.Collect(From((*source.Project).Read)(t.Context(), p))
	if len(got) == 0 || got[0].Patch[0].Text != "greet" || got[0].Grade() != evidence.Likely {
		t.Errorf("got %+v", got)
	}
}

func TestAnAddressIsOneThatProductionServes(t *testing.T) {
	for _, c := range []struct{ framework, file, want string }{
		{"vite", "public/images/logo.svg", "/images/logo.svg"},
		{"@sveltejs/kit", "static/logo.svg", "/logo.svg"},
		{"vite", "src/assets/logo.svg", ""},
		{"express", "www/logo.svg", "/www/logo.svg /logo.svg"},
	} {
		project := source.Open(testkit.Project(t, map[string]string{
			"index.html": `<img src="/img/logo.svg">`, c.file: ".",
			"package.json": fmt.Sprintf(`{"scripts": {"dev": "x"}, "dependencies": {%q: "1"}}`, c.framework),
		}))
		p := &strategy.Problem{
			Site: lang.Site{Project: project}, Packs: all.Packs, Diagnostics: []diag.Diagnostic{{Kind: diag.Wiring, Name: "/img/logo.svg"}},
		}
		var got []string
		for candidate := range From((*source.Project).Read)(t.Context(), p) {
			for _, e := range candidate.Patch {
				got = append(got, e.Text)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with %s: got %q", c.file, c.framework, got)
		}
	}
}
