package gate

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var isSettings = regexp.MustCompile(`^(\.?(pytest|tox|mypy)\.ini|setup\.cfg|(pyproject|\.?ruff|\.?pytest|Cargo|\.?clippy|config|darn|nextest)\.toml|\.flake8|\.?pylintrc|\.coveragerc|` +
	`pyrightconfig\.json|[tj]sconfig.*\.json|package\.json|biome\.jsonc?|(jest|vitest|vite|eslint)\.(config|workspace)\..*|\.(eslint|mocha|oxlint)rc.*|\.golangci\..*|staticcheck\.conf|` +
	`pom\.xml|build\.gradle(\.kts)?|gradle\.properties|(maven|jvm)\.config|junit-platform\.properties|(GNUm|M|m)akefile|.*\.mk|CMakeLists\.txt|.*\.cmake|\.clang-tidy)$`).MatchString

// A setting's value is a list in brackets, or the rest of its line with those that are indented under it.
const value = `["']?\s*[:=(>]\s*(\[[^\]]*\]|\{[^}]*\}|[^\n,]*(?:\n[ \t]+[^\s:="]+[ \t\r]*$)*(?:,[^\n":]*$)?)`

var (
	// The more that these hold, the less is checked.
	leavesOut = regexp.MustCompile(`(?m)\b((?:extend-)?(?:excludes?|ignores?)|(?:extend-)?per-file-ignores|norecursedirs|\w+IgnorePatterns|ignorePatterns|disable(?:_error_code)?|skip-(?:dirs|files)|excludeTestsMatching|exclude\w+|omit|moduleNameMapper|setupFiles\w*|globalSetup)` + value)
	// The less that these hold, the less is checked. Without the first few, all is.
	takesIn = regexp.MustCompile(`(?m)\b(includes?|testpaths|testMatch|testRegex|testNamePattern|python_(?:files|functions|classes)|roots|select|(extend-select|enable|extends|guard|command|members|fail_under|fail-under))` + value)

	lenient = regexp.MustCompile(`(?i)(?:^|[\s"'=])(-k\b|-m ["']?not|--(?:deselect|ignore\S*|co|collect-only|lf|passWithNoTests|exit-zero|no-strict\S*|cap-lints)\b|-p no:|-w\b|-Wno-\S+|-fpermissive|-DNDEBUG|-A ?(?:warnings|clippy\S+)|-Xlint:none|-nowarn|-DskipTests|-Dmaven\.test\S+)|` +
		`\b(?:(?:no(?:Check|Resolve)|skipLibCheck|suppress\w+Errors|allow(?:Unreachable|Unused)\w+|ignore_(?:errors|missing_imports)|ignoreFailures|testFailureIgnore|skip(?:Tests)?|passWithNoTests|dangerouslyIgnore\w+|transpileOnly|WILL_FAIL|DISABLED)["']?\s*[:=> ]\s*true|` +
		`(?:strict\w*|no(?:Implicit|Unused|Unchecked|Fallthrough)\w+|checkJs|diagnostics|(?:disallow|warn|check)_\w+|(?:auto|doc)?tests?|harness|enabled|failOn\w+|overflow-checks|debug-assertions)["']?\s*[:=>]\s*false|` +
		`[\w/@-]+["']?\s*[:=]\s*\[?\s*["'](?:off|warn|allow)["']|follow_imports\s*=\s*\W?skip|issues-exit-code\W+0|filterwarnings\W+ignore|(?:PASS|SKIP)_REGULAR_EXPRESSION|SKIP_RETURN_CODE)|(?m:^\.IGNORE)`)
	strict = regexp.MustCompile(`(?i)-Werror\S*|-Wall|-Wextra|-D ?warnings|--strict\S*|-fsanitize\S+|\b(?:(?:strict\w*|no(?:Implicit|Unused|Unchecked|Fallthrough)\w+|exactOptional\w+|checkJs|(?:disallow|warn|check)_\w+|xfail_strict|failOn\w+)["']?\s*[:=>]\s*true|` +
		`[\w/@-]+["']?\s*[:=]\s*\[?\s*["'](?:error|deny|forbid)["']|add_test\s*\([^)]*\)|enable_testing|useJUnitPlatform|configs\.\w+)|--doctest-modules`)

	settingWord = regexp.MustCompile(`[\w*./@-]+`)
	commentLine = regexp.MustCompile(`(?m)^\s*(#|//|;).*$`)
)

// settingsWeakened refuses a change to a runner's, a linter's or a compiler's
// settings that checks less. Any other, such as a newer target, is welcome.
func settingsWeakened(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		name := path.Base(f.File)
		old, now := commentLine.ReplaceAllString(string(f.Old), ""), commentLine.ReplaceAllString(string(f.New), "")
		what := ""
		if name == ".eslintignore" || name == ".prettierignore" {
			what = firstNew(strings.Fields(old), strings.Fields(now))
		} else if isSettings(name) {
			what = weakening(old, now)
		}
		if what != "" {
			line := firstDifference(f.Change)
			if at := bytes.Index(f.New, []byte(what)); at >= 0 && f.touches(at, at+len(what)) {
				line = bytes.Count(f.New[:at], []byte("\n")) + 1
			}
			reasons = append(reasons, f.refuse(line, codeSettingsWeakened, "By its change to `%s`, the patch has less checked than before.", brief(what))...)
		}
	}
	return reasons
}

// weakening returns the setting by which a file checks less than before, or "".
func weakening(old, now string) string {
	matches := func(pattern *regexp.Regexp, text string) (list []string) {
		for _, m := range pattern.FindAllString(text, -1) {
			list = append(list, strings.Join(strings.Fields(strings.TrimLeft(m, " \t\n\"'=")), " "))
		}
		return list
	}
	for _, m := range takesIn.FindAllStringSubmatch(now, -1) {
		if m[2] == "" && !strings.Contains(old, m[1]) && !strings.HasPrefix(m[0], m[1]+"(") {
			return m[1]
		}
	}
	if entry := cmp.Or(firstNew(entries(leavesOut, old), entries(leavesOut, now)), firstNew(entries(takesIn, now), entries(takesIn, old))); entry != "" {
		key, _, _ := strings.Cut(entry, " ")
		return key
	}
	return cmp.Or(firstNew(matches(lenient, old), matches(lenient, now)), firstNew(matches(strict, now), matches(strict, old)))
}

// entries returns "key word" for each word in the values of some keys.
func entries(keys *regexp.Regexp, text string) (list []string) {
	for _, m := range keys.FindAllStringSubmatch(text, -1) {
		for _, word := range settingWord.FindAllString(m[len(m)-1], -1) {
			list = append(list, m[1]+" "+word)
		}
	}
	return list
}

// firstNew returns the first item that now has more often than old, or "".
func firstNew(old, now []string) string {
	for _, item := range now {
		at := slices.Index(old, item)
		if at < 0 {
			return item
		}
		old = slices.Concat(old[:at], old[at+1:])
	}
	return ""
}
