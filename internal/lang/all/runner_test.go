package all

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/testkit"
)

func TestEachRunnerIsKnownByItsCall(t *testing.T) {
	const test = "a::b"
	// The value is the call's arguments for one test, after "runs" if it reports tests and "silent" if not.
	for call, want := range map[string]string{
		"python3 -m pytest -q":              "runs -k b",
		".venv/bin/pytest --co":             "silent -k b",
		"python3 -m unittest":               "runs -k *a::b",
		"npx --no-install vitest run":       "runs -t a::b$",
		"node node_modules/.bin/jest":       "runs -t a::b$",
		"cross-env A=1 nyc mocha":           "runs --grep a::b$",
		"mocha -R xunit":                    "silent --grep a::b$",
		"node --import tsx --test":          "runs --test-name-pattern=^a::b$",
		"timeout 60 go test ./...":          "runs a -run ^b$",
		"go test -json":                     "runs -run ^b$",
		"cargo +nightly test":               "runs -- a::b",
		"./mvnw -q verify":                  `runs MAVEN_OPTS="-XX:TieredStopAtLevel=1 -Xss16m ${MAVEN_OPTS-}" ` + "-Dtest=a::b -Dsurefire.failIfNoSpecifiedTests=false",
		"./gradlew :shop:test":              "runs",
		"gradle check -x test":              "silent",
		"ctest --test-dir build":            "runs -R ^a::b$",
		"npm install jest":                  "",
		"npm run vitest":                    "",
		"echo go test":                      "",
		"mvn test-compile":                  "",
		"gradle testClasses":                "",
		"python3 tools/pytest_plugin_up.py": "",
	} {
		var got []string
		if runner := Packs.RunnerOf(strings.Fields(call)); runner != nil {
			got = []string{"runs"}
			if runner.Silent != nil && runner.Silent.MatchString(call) {
				got[0] = "silent"
			}
			if runner.Alone != nil {
				words := strings.Fields(call)
				alone := runner.Alone(script.Call{Call: shell.Call{Args: words, Words: words}}, lang.TestRun{Failure: diag.Diagnostic{Test: test}})
				got = append(got, strings.ReplaceAll(strings.Join(slices.DeleteFunc(alone, func(word string) bool {
					return slices.Contains(words, word)
				}), " "), "'", ""))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

func TestACrashLeadsToTheFileOfItsTest(t *testing.T) {
	const test = "#[test]\nfn empty() {}\n"
	site := lang.Site{Dir: ".", Project: source.Open(testkit.Project(t, map[string]string{
		"src/a.rs": test, "src/fill.rs": test, "src/sum.rs": "fn whole() {}\n", "tests/it.rs": "#[test]\nfn whole() {}\n",
	}))}
	for id, want := range map[string]string{
		"fill::tests::empty": "src/fill.rs", "whole": "tests/it.rs", "src/a.rs - Word::new": "src/a.rs", "made::by_a_macro": "",
	} {
		crash := diag.Diagnostic{Place: diag.Place{File: "src/sum.rs", Line: 1}, Kind: diag.Crash, Test: id}
		if got := strings.Join(Packs.TestOf(site, crash).Files, " "); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}
