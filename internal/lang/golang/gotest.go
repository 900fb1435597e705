package golang

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var goTest = &lang.TestRunner{
	Call:    lang.Called(`go test`),
	Silent:  regexp.MustCompile(` -(list|c)\b`),
	NoTests: regexp.MustCompile(`\[no test`),
	Output: lang.Output{
		Readers: []func(*lang.Transcript){readTests},
		Decode:  decodeEvent,
		Env:     env,
		Added:   regexp.MustCompile(`^(=== (RUN|PAUSE|CONT|NAME) |\s*--- (PASS|SKIP): )`),
	},
	Alone: alone,
	Some: func(call script.Call, _, names []string) []string {
		if slices.Contains(call.Args, "-args") {
			return nil
		}
		return lang.Appended(call, "-run", "^"+lang.AnyOf(names)+"$")
	},
	Snapshots: []lang.Fixer{{Call: "go test", Last: "-update"}},
}

// env spells its flags in the way that "go test" alone knows. Only a panic hides other tests.
func env(skip []diag.Diagnostic) []string {
	flags := "-test.v=true"
	var names []string
	for _, d := range skip {
		if _, name, ok := strings.Cut(d.Test, "::"); ok && d.Type == "panic" {
			names = append(names, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
		}
	}
	if names != nil {
		flags += " -test.skip=" + strings.Join(names, "|")
	}
	return []string{"GOFLAGS=" + flags}
}

// alone puts the test's package in place of a pattern, since the tests of each that matches would be linked and started.
func alone(call script.Call, t lang.TestRun) []string {
	pkg, name, ok := strings.Cut(t.Failure.Test, "::")
	if !ok || slices.Contains(call.Args, "-args") {
		return nil
	}
	name, _, _ = strings.Cut(name, "/")
	words := lang.Appended(call, "-run", "^"+name+"$")
	for i, arg := range call.Args {
		if isPattern(arg) && !strings.HasSuffix(call.Args[i-1], "-coverpkg") && isImportPath(pkg) {
			words[i] = shell.Join(pkg)
		}
	}
	return words
}

var (
	isPattern = regexp.MustCompile(`^[\w.][\w./-]*/\.\.\.$`).MatchString
	// A package outside any module is named by "_" and its folder.
	isImportPath = regexp.MustCompile(`^[^\W_]`).MatchString
)

var (
	testLine    = regexp.MustCompile(`^\s*(?:=== (?:RUN|CONT|NAME)|--- (PASS|FAIL|SKIP):) +(\S+)`)
	packageLine = regexp.MustCompile(`^(?:ok  |FAIL)\t(\S+)`)
	logLine     = regexp.MustCompile(`^ {4,}(\S+\.go):(\d+): ?(.*)`)
	logMore     = regexp.MustCompile(`^ {8,}`)
	panicLine   = regexp.MustCompile(`(?:panic|^fatal error): (.*?)(?: \[recovered.*\])?$`)
	stackLine   = regexp.MustCompile(`^\t(.+\.go):(\d+)(?: \+0x\w+.*)?$`)
	outcomes    = map[string]diag.Outcome{"PASS": diag.Passed, "FAIL": diag.Failed, "SKIP": diag.Skipped}
)

// decodeEvent reads "go test -json", in which the events of all packages are mixed.
func decodeEvent(line []byte) (lang.Decoded, bool) {
	var event struct{ Action, Package, ImportPath, Output string }
	if json.Unmarshal(line, &event) != nil || event.Action == "" || event.Package+event.ImportPath == "" {
		return lang.Decoded{}, false
	}
	if event.Output == "" {
		return lang.Decoded{}, true
	}
	return lang.Decode(event.Package, event.Output), true
}

// readTests reads panics and the results of tests. A package's name is printed
// after its tests, so each package is read as a whole.
func readTests(t *lang.Transcript) {
	from := 0
	t.Each(packageLine, func(i int, m []string) {
		readPackage(t, from, i, m[1])
		from = i + 1
	})
	readPackage(t, from, len(t.Lines), "")
}

func readPackage(t *lang.Transcript, from, to int, pkg string) {
	var logs []lang.Finding
	test := ""
	for i := from; i < to; i++ {
		if m := testLine.FindStringSubmatch(t.Lines[i]); m != nil {
			if test = pkg + "::" + m[2]; m[1] != "" {
				t.Test(test, outcomes[m[1]])
			}
		} else if m := logLine.FindStringSubmatch(t.Lines[i]); m != nil && test != "" {
			detail := t.Detail(i, logMore)
			d := diag.Diagnostic{
				Place: lang.At(m[1], m[2], ""), Tool: "go test", Kind: diag.Assertion, Type: "TestFailure", AtRunTime: true,
				Message: cmp.Or(m[3], "the test failed"), Detail: detail, Test: test,
			}
			logs = append(logs, lang.Finding{Diagnostic: d, At: i, Folder: pkg})
		} else if m := panicLine.FindStringSubmatch(t.Lines[i]); m != nil &&
			(m[0] == t.Lines[i] || strings.HasPrefix(t.Line(i+2), "goroutine ")) {
			// It may follow the program's own output on one line.
			d := diag.Diagnostic{
				Tool: "go", Kind: diag.Crash, Type: "panic", Message: m[1], AtRunTime: true, Stack: readStack(t, i, to), Test: test,
			}
			if t.Tests[test] == diag.Passed {
				d.Test = ""
			}
			t.Add(lang.Finding{Diagnostic: d, At: i}, meanings)
			break
		}
	}
	// A test that passes may log too. Of one that fails, the last word counts.
	for i, log := range logs {
		if t.Tests[log.Test] == diag.Failed && (i+1 == len(logs) || logs[i+1].Test != log.Test) {
			t.Add(log, meanings)
		}
	}
}

// readStack reads the first goroutine after a panic.
func readStack(t *lang.Transcript, from, to int) []diag.Frame {
	var stack []diag.Frame
	for i := from; i < to && (stack == nil || t.Lines[i] != ""); i++ {
		if m := stackLine.FindStringSubmatch(t.Lines[i]); m != nil {
			call := t.Line(i - 1)
			stack = append(stack, diag.Frame{Place: lang.At(m[1], m[2], ""), Function: call[:max(strings.LastIndexByte(call, '('), 0)]})
		}
	}
	return stack
}
