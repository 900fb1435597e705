package java

import (
	"cmp"
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	thrownLine = regexp.MustCompile(`^(?:Exception in thread ".*?" |Caused by: |` +
		`\s+=> )?(?:[a-z]\w*\.)+(?:\w+\$)?(\w*(?:Exception|Error|Failure|Throwable))(?:: ?(.*))?$`)
	frameLine   = regexp.MustCompile(`^\s+(?:at )?(?:[\w.@-]*/+)?([\w.$]+)\.([\w$<>]+)\((\w+\.java):(\d+)\)`)
	buildOutput = regexp.MustCompile(`T E S T S|Tests run: |^> Task |^BUILD (SUCCESSFUL|FAILED)|^\[(INFO|ERROR)\]`)
	console     = regexp.MustCompile(`^\[\s+(\d+) tests successful\s+\]$|^OK \((\d+) tests?\)$`)
)

// A suite is a report in the XML that Surefire and Gradle write.
type suite struct {
	Cases []struct {
		Class   string    `xml:"classname,attr"`
		Name    string    `xml:"name,attr"`
		Failure *string   `xml:"failure"`
		Error   *string   `xml:"error"`
		Skipped *struct{} `xml:"skipped"`
	} `xml:"testcase"`
}

// readReports reads tests from their XML reports, or else stack traces as printed.
func readReports(t *lang.Transcript) {
	var reports [][]byte
	// A quiet build prints nothing when it passes.
	if len(t.Lines) < 20 || t.MayMatch(buildOutput) && slices.ContainsFunc(t.Lines, buildOutput.MatchString) {
		reports = t.Written("TEST-*.xml")
	}
	for _, report := range reports {
		var s suite
		_ = xml.Unmarshal(report, &s) // of a report that is cut off, the first tests count
		for _, c := range s.Cases {
			id := c.Class + "#" + c.Name
			switch trace := cmp.Or(c.Failure, c.Error); {
			case trace != nil:
				t.Test(id, diag.Failed)
				readStacks(t, strings.Split(*trace, "\n"), id)
			case c.Skipped != nil:
				t.Test(id, diag.Skipped)
			default:
				t.Test(id, diag.Passed)
			}
		}
	}
	if reports == nil {
		readStacks(t, t.Lines, "")
		t.Each(console, func(_ int, m []string) { t.Passed += lang.Number(m[1] + m[2]) })
	}
}

// readStacks reads each exception. Of a chain, the first cause counts.
func readStacks(t *lang.Transcript, lines []string, test string) {
	var found []lang.Finding
	var outer []diag.Frame
	for i, line := range lines {
		if strings.HasPrefix(line, "\t... ") && len(found) > 0 { // the frames that a cause shares with its effect
			found[len(found)-1].Stack = append(found[len(found)-1].Stack, outer...)
		} else if m := thrownLine.FindStringSubmatch(line); m != nil {
			if strings.HasPrefix(line, "Caused by") && len(found) > 0 {
				found, outer = found[:len(found)-1], found[len(found)-1].Stack
			}
			d := diag.Diagnostic{Tool: "java", Kind: diag.Crash, Type: m[1], Message: cmp.Or(m[2], m[1]), AtRunTime: true, Test: test}
			found = append(found, lang.Finding{Diagnostic: d, At: i})
		} else if m := frameLine.FindStringSubmatch(line); m != nil && len(found) > 0 {
			// A frame names its file without the folder, which the package tells.
			file := path.Join(path.Dir(strings.ReplaceAll(m[1], ".", "/")), m[3])
			last := &found[len(found)-1]
			last.Stack = append(last.Stack, diag.Frame{Place: lang.At(file, m[4], ""), Function: m[2]})
		}
	}
	for _, f := range found {
		if f.Stack != nil {
			t.Add(f, meanings)
		}
	}
}
