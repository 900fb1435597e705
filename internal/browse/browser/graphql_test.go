package browser

import (
	"net/url"
	"strings"
	"testing"
)

func TestOnlyAQueryIsARead(t *testing.T) {
	for body, want := range map[string]string{
		`{"query": "{ me { name } }"}`: "GET",
		`{"query": "# mutation\nquery A($f: F = {a: 1}) { find(q: \"} mutation {\") { ...B } } fragment B on C { id }", "variables": {}}`: "GET",
		`[{"query": "query { a }"}, {"query": "{ b }"}]`:          "GET",
		`query { mutation }`:                                      "GET",
		`[{"query": "query { a }"}, {"query": "mutation { b }"}]`: "POST",
		`{"query": "query A { a } mutation B { b }"}`:             "POST",
		`{"query": "subscription { a }"}`:                         "POST",
		`{"query": "{ a }", "name": "A search to keep"}`:          "POST",
		`{"query": "{\"match\": 1}"}`:                             "POST",
		`{"query": "DELETE FROM users"}`:                          "POST",
		`{"extensions": {"persistedQuery": {}}}`:                  "POST",
		`[]`:                                                      "POST",
		``:                                                        "POST",
	} {
		if got := effectiveMethod("POST", &url.URL{Path: "/graphql"}, []byte(body)); got != want {
			t.Errorf("%s counts as %s", body, got)
		}
	}
	if effectiveMethod("GET", &url.URL{RawQuery: "query=mutation{a}"}, nil) != "POST" {
		t.Error("a mutation by GET counts as a read")
	}
}

func FuzzDefinitions(f *testing.F) {
	f.Add(`query A { a(b: """c""") } # d`)
	f.Fuzz(func(t *testing.T, document string) {
		if !strings.Contains(document, `"`) && isQuery(document) && isQuery(document+"\nmutation { a }") {
			t.Errorf("%q hides a mutation", document)
		}
	})
}

func TestAnAccountIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"Hi, Darn! /people/darn/darn":  "Hi, DARN_LOGIN_USER! /people/DARN_LOGIN_USER/DARN_LOGIN_USER",
		"http://darn.example/darning":  "http://darn.example/darning",
		"?p=a%26b+c&q=a&b c&r=%2Fdarn": "?p=DARN_LOGIN_PASSWORD&q=DARN_LOGIN_PASSWORD&r=%2FDARN_LOGIN_USER",
	} {
		if got := (Account{User: "darn", Password: "a&b c"}).Hider("darn.example")(text); got != want {
			t.Errorf("%s is %s", text, got)
		}
	}
	if got := (Account{User: "admin", Password: "admin"}).Hider("localhost")("/admin/"); got != "/admin/" {
		t.Error(got)
	}
}
