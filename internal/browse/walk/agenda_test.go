package walk

import (
	"fmt"
	"slices"
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

func TestTheAppsOwnPagesComeBeforeMoreOfTheSame(t *testing.T) {
	project := source.Open(testkit.Project(t, map[string]string{
		"shop/models.py": "class Product(Model): pass", "billing/views.py": `@app.route("/invoices")` + "\n" + `@app.get("/api/sum")`,
		"pages/help/index.jsx": ".", "tests/urls.py": `path("fake/", f)`, "urls.py": `path("orders/<int:id>/", f)`,
	}))
	a := agenda{hints: hintsOf(project, []string{"billing/views.py"}), taken: map[string]*int{}}
	if !slices.Equal(a.hints.routes, []string{"/invoices", "/help/"}) {
		t.Errorf("routes: %q", a.hints.routes)
	}
	add := func(depth int, address string) {
		a.add(move{trail: append(make([]Step, depth), Step{Action: "link", Label: address, URL: address}), phase: reading})
	}
	for i := range 60 {
		add(1, fmt.Sprint("/admin/auth/user/", i))
	}
	add(3, "/admin/shop/product/add/")
	add(3, "/admin/invoices/")
	var order []string
	for len(a.moves) > 0 {
		order = append(order, a.pop(a.best(reading)).step().URL)
	}
	if order[0] != "/admin/invoices/" || slices.Index(order, "/admin/shop/product/add/") > 15 {
		t.Errorf("%q", order)
	}
}

func TestAControlOfEveryPageAndWhatNoLinkLeadsToComeLate(t *testing.T) {
	a := agenda{hints: hintsOf(nil, nil), taken: map[string]*int{}}
	a.add(move{trail: []Step{{Action: "click", Label: "Unlinked", Page: "/hidden"}}, phase: reading, unlinked: true})
	for _, page := range []string{"/a", "/b", "/c"} {
		a.add(move{trail: []Step{{Action: "click", Label: "Theme", Page: page}}, phase: reading})
	}
	a.add(move{trail: []Step{{}, {Action: "click", Label: "Deeper", Page: "/d"}}, phase: reading})
	var order []string
	for len(a.moves) > 0 {
		order = append(order, a.pop(a.best(reading)).step().Label)
	}
	if !slices.Equal(order, []string{"Theme", "Theme", "Deeper", "Unlinked", "Theme"}) {
		t.Errorf("%q", order)
	}
}
