package python

import (
	"os"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

var pytest = &lang.TestRunner{
	Programs: []string{"pytest", "py.test"},
	Call:     regexp.MustCompile(`(^|[ /])(-m)?py\.?test(-3)?( |$)`),
	Silent:   regexp.MustCompile(` --(collect-only|co)( |$)| install `),
	Output: lang.Output{
		Readers: []func(*lang.Transcript){readPytest},
		Env:     env,
		Added:   regexp.MustCompile(`^PASSED \S+::`),
	},
	Alone: alone,
	Some: func(call script.Call, _, names []string) []string {
		return lang.Appended(call, "-k", strings.Join(names, " or "))
	},
	Untyped:   true,
	Rigging:   []string{"--tb=native"},
	GoOn:      func([]string) []string { return []string{"--maxfail=0"} },
	Snapshots: []lang.Fixer{{Call: "pytest", Add: "--snapshot-update"}, {Call: "pytest", Add: "--inline-snapshot=fix"}},
	Settings:  regexp.MustCompile(`^\.?pytest\.(ini|toml)$`),
	Sniff:     regexp.MustCompile(`["']PYTEST_\w+|["']_?pytest["'] (not )?in |modules\.get\(["']_?pytest`),
}

// env makes pytest name the tests that pass. A file that cannot be collected hides the others.
func env(skip []diag.Diagnostic) []string {
	options := strings.TrimSpace("-rfEp " + os.Getenv("PYTEST_ADDOPTS"))
	if slices.ContainsFunc(skip, func(d diag.Diagnostic) bool { return d.Tool == "pytest" && d.Test == "" }) {
		options += " --continue-on-collection-errors"
	}
	return []string{"PYTEST_ADDOPTS=" + options}
}

var testOfModule = regexp.MustCompile(`(?:^|/)([\w-]+\.py)::\w+(::|\[|$)`)

func alone(call script.Call, t lang.TestRun) []string {
	test := t.Failure.Test
	if !strings.Contains(test, "::") {
		return nil
	}
	// A path among the arguments would still be collected, so the test is chosen by its name.
	name, _, _ := strings.Cut(test, "[")
	more := []string{"-k", name[strings.LastIndex(name, ":")+1:]}
	// To import the other modules would take most of the time.
	if m := testOfModule.FindStringSubmatch(test); m != nil {
		more = append(more, "-o", "python_files="+m[1])
	}
	return lang.Appended(call, append(more, t.FilesFrom(call.Dir)...)...)
}

var (
	pytestResult  = regexp.MustCompile(`^(PASSED|FAILED|ERROR) (\S.*?\.\w+::[^\[ ]+(?:\[.*?\])?)(?: - .*)?$`)
	pytestSummary = regexp.MustCompile(`^(?:=+ )?(\d+ \w+(?:, \d+ [\w ]+)*) in [\d.]+s`)
	pytestSection = regexp.MustCompile(`^_+ (?:ERROR at \w+ of )?(\S*[^_ ].*?) _+$|^ImportError while loading conftest`)
	pytestEnd     = regexp.MustCompile(`^(=+ .* =+|-+ Captured .* -+)$`)
	pytestFrame   = regexp.MustCompile(`^([^\s>].*?\.py):(\d+):(?: in (\S+)| \w*)?$`)
	pytestError   = regexp.MustCompile(`^E {3,}(?:[\w.]+\.)?([A-Z]\w*)(?:: (.*))?$`)
)

func readPytest(t *lang.Transcript) {
	var failed []string
	t.Each(pytestResult, func(_ int, m []string) {
		if m[1] == "PASSED" {
			t.Test(m[2], diag.Passed)
		} else {
			t.Test(m[2], diag.Failed)
			failed = append(failed, m[2])
		}
	})
	t.Each(pytestSummary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") })
	t.Each(pytestSection, func(i int, m []string) {
		d, ok := readSection(t, i+1)
		if !ok {
			return
		}
		// Sections come in the order of the summary, under a shorter name.
		for j, id := range failed {
			if strings.HasSuffix(strings.ReplaceAll(id, "::", "."), "."+m[1]) {
				d.Test, failed[j] = id, ""
				break
			}
		}
		t.Add(lang.Finding{Diagnostic: d, At: i}, meanings)
	})
}

// readSection reads the report of one failure, in the long or the short style.
func readSection(t *lang.Transcript, from int) (d diag.Diagnostic, ok bool) {
	var stack []diag.Frame
	var class, message string
	var detail []string
	for _, line := range t.Lines[from:] {
		if pytestSection.MatchString(line) || pytestEnd.MatchString(line) {
			break
		}
		text, marked := strings.CutPrefix(line, "E  ")
		if m := pytestFrame.FindStringSubmatch(line); m != nil && !marked {
			stack = append(stack, diag.Frame{Place: lang.At(m[1], m[2], ""), Function: m[3]})
		} else if m := frameLine.FindStringSubmatch(text); m != nil && marked && class == "" {
			stack = append(stack, diag.Frame{Place: lang.At(m[2], m[3], ""), Function: m[4]})
		} else if m := pytestError.FindStringSubmatch(line); m != nil && class == "" && (m[2] != "" || !isExcerpt(stack)) {
			class, message = m[1], m[2]
		} else if chained.MatchString(line) {
			stack, class, detail = nil, "", nil
		} else if text = strings.TrimSpace(text); marked && class == "" && strings.HasPrefix(text, "assert ") && !isExcerpt(stack) {
			class, message = "AssertionError", text
		} else if marked && len(detail) < 20 {
			detail = append(detail, text)
		}
	}
	d = exception("pytest", class, message, stack)
	d.Detail = strings.Join(detail, "\n")
	return d, class != ""
}

// isExcerpt reports whether the lines at hand quote a file that does not parse.
func isExcerpt(stack []diag.Frame) bool {
	return len(stack) > 1 && stack[len(stack)-1].Function == "" && stack[len(stack)-2].Function != ""
}
