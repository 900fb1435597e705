package research

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/testkit"
)

func problem(t *testing.T, message string) *strategy.Problem {
	t.Helper()
	project := source.Open(testkit.Project(t, map[string]string{"payroll/bonus.py": "def settle(zebra):\n    return zebra + 1\n"}))
	d := diag.Diagnostic{
		Place: diag.Place{File: "payroll/bonus.py", Line: 2}, Tool: "python", Kind: diag.Crash, Type: "TypeError",
		Message: message,
	}
	return &strategy.Problem{Report: &diag.Report{},
		Site: lang.Site{Project: project}, Packs: all.Packs, Diagnostics: []diag.Diagnostic{d},
		Suspects: func() []locate.Suspect { return nil },
	}
}

func TestAQueryHasNothingOfTheUsers(t *testing.T) {
	list := queries(problem(t, `settle() got unsupported operand 'AcmeLedger' and 'int' for zebra in `+
		`/srv/payroll/bonus.py, mail a@acme.test, id 4711 bonus`))
	if len(list) < 3 || list[0] != "python TypeError got unsupported operand and int for in mail id" {
		t.Errorf("got %q", list)
	}
}

func TestEachAttemptAsksAnewAndABackoffIsObeyed(t *testing.T) {
	asked := map[string][]string{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked[r.URL.Path] = append(asked[r.URL.Path], r.URL.Query().Get("q"))
		switch r.URL.Path {
		case "/search/excerpts":
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			defer zipped.Close()
			fmt.Fprint(zipped, `{"backoff": 60, "items": [{"title": "A &amp; B", "excerpt": "use <span class=\"highlight\">str</span>"}]}`)
		case "/search/issues":
			fmt.Fprint(w, `{"items": [{"title": "Same here", "body": null}]}`)
		default:
			w.WriteHeader(http.StatusForbidden) // as SearXNG does until its JSON format is on
		}
	}))
	defer server.Close()
	var warnings []string
	r := &Researcher{
		&Web{
			StackExchange: server.URL, GitHub: server.URL, SearXNG: server.URL, Redact: strings.Clone,
			Warn: func(m string) { warnings = append(warnings, m) },
		},
	}
	p := problem(t, "unsupported operand type for addition")
	first, second := r.Look(t.Context(), p, 1), r.Look(t.Context(), p, 2)
	issues := asked["/search/issues"]
	if len(first) != 2 || first[0].Text != "# A & B\nuse str\n\n" || len(second) != 1 || issues[0] == issues[1] ||
		len(asked["/search/excerpts"]) != 1 || len(warnings) != 1 {
		t.Errorf("found %q and %q by asking %q, with the warnings %q", first, second, asked, warnings)
	}
}
