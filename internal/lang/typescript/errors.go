package typescript

import (
	"net/url"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	errorLine = regexp.MustCompile(`^\s*(?:Uncaught |Exception during run: |\[)?(\w*Error)(?: \[\w+\])?: (.*)`)
	frameLine = regexp.MustCompile(`^\s*(?:at (?:async )?|❯ )?(?:(.*?) \((.+):(\d+):(\d+)\)|` +
		`(?:([\w$.<>]+) )?(\S+):(\d+):(\d+))(?: \{)?$`)
	sourceLine = regexp.MustCompile(`^(?: Exception during run: )?((?:file://)?/.+):(\d+)$`)
	babelError = regexp.MustCompile(`^(/.+?): (.*) \((\d+):(\d+)\):?$`)
	importer   = regexp.MustCompile(`imported from '?([^']+)|^Cannot find module '[^']+' from '([^']+)'|\) in (/.+)\. Does the file`)
	wrapper    = regexp.MustCompile(`^((Transform|Build) failed with \d+ error|Command failed)`)
)

// readErrors reads thrown errors with their stacks, as Node and the test
// runners print them.
func readErrors(t *lang.Transcript) {
	var found []lang.Finding
	test, open := "", false
	begin := func(i int, class, message string) {
		d := diag.Diagnostic{Tool: "node", Kind: diag.Crash, Type: class, Message: message, AtRunTime: true, Test: test}
		found, open = append(found, lang.Finding{Diagnostic: d, At: i, Unit: lang.UTF16}), true
	}
	for i := range t.Lines {
		line := untap(t.Lines[i])
		if result, ok := t.Results[i]; ok {
			test, open = "", false
			if result.Outcome == diag.Failed {
				test = result.Test
			}
			if class, message := tapError(t, i); message != "" && test != "" {
				begin(i, class, message)
			}
		} else if m := errorLine.FindStringSubmatch(line); m != nil && !strings.HasPrefix(t.Line(i-1), "  error: |-") {
			begin(i, m[1], m[2])
			found[len(found)-1].Stack = excerpt(t, i)
		} else if message := jestMessage(t, i); message != "" {
			begin(i, "Error", message)
		} else if !open {
			continue
		} else if m := frameLine.FindStringSubmatch(line); m != nil {
			last := &found[len(found)-1]
			last.Stack = append(last.Stack, diag.Frame{Place: lang.At(filePath(m[2]+m[6]), m[3]+m[7], m[4]+m[8]), Function: m[1] + m[5]})
		}
	}
	for _, f := range found {
		if place(&f.Diagnostic); wrapper.MatchString(f.Message) || f.Stack == nil && f.File == "" && f.Test == "" {
			continue
		}
		t.Add(f, meanings)
		// A runner may list the tests that share an error above it.
		for i := f.At - 2; f.Test != "" && t.Results[i].Outcome == diag.Failed && t.Results[i+1].Outcome == diag.Failed; i-- {
			shared := f
			shared.Test = t.Results[i].Test
			t.Add(shared, meanings)
		}
	}
}

var warningLine = regexp.MustCompile(`^(?:# )?(?:\(node:\d+\) (?:\[\w+\] )?DeprecationWarning: (.*)|.* GMT \S+ deprecated (.*))`)

// readWarnings reads Node's deprecations and those of the package depd, with the stacks that --trace-deprecation adds.
func readWarnings(t *lang.Transcript) {
	t.Each(warningLine, func(i int, m []string) {
		d := diag.Diagnostic{Tool: "node", Kind: diag.Lint, Type: "DeprecationWarning", Message: m[1] + m[2], AtRunTime: true}
		for j := i + 1; frameLine.MatchString(untap(t.Line(j))); j++ {
			frame := frameLine.FindStringSubmatch(untap(t.Line(j)))
			d.Stack = append(d.Stack, diag.Frame{Place: lang.At(filePath(frame[2]+frame[6]), frame[3]+frame[7], frame[4]+frame[8])})
		}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.UTF16, Warning: true}, nil)
	})
}

// place takes the place of an error that is found while loading from its message.
func place(d *diag.Diagnostic) {
	if m := babelError.FindStringSubmatch(d.Message); m != nil {
		d.Place, d.Message = diag.Place{File: m[1], Line: lang.Number(m[3]), Column: lang.Number(m[4]) + 1}, m[2]
	} else if m := importer.FindStringSubmatch(d.Message); m != nil {
		d.Stack = append(d.Stack, diag.Frame{Place: diag.Place{File: m[1] + m[2] + m[3]}})
	} else if d.Type == "TypeCheckError" { // tsc's error, as a runner passes it on
		d.Tool, d.Kind, d.AtRunTime, d.Test = "tsc", diag.Type, false, ""
	} else if d.Type == "SyntaxError" && len(d.Stack) > 0 && d.Stack[0].Function == "" && strings.HasPrefix(d.Stack[0].File, "/") {
		d.Place = d.Stack[0].Place
	}
}

// excerpt reads the place, source line and caret that Node prints above an
// uncaught error. A parse error has its place nowhere else.
func excerpt(t *lang.Transcript, i int) []diag.Frame {
	for above := i - 1; above >= i-5; above-- {
		if m := sourceLine.FindStringSubmatch(untap(t.Line(above))); m != nil {
			at := lang.At(filePath(m[1]), m[2], "")
			at.Column = strings.IndexByte(untap(t.Line(above+2)), '^') + 1
			if strings.Contains(t.Lines[i], "SyntaxError") {
				return []diag.Frame{{Place: at}}
			}
		}
	}
	return nil
}

// untap returns a line that node --test passed on as a comment.
func untap(line string) string { return strings.TrimPrefix(line, "# ") }

func filePath(printed string) string {
	if u, err := url.Parse(printed); err == nil && u.Scheme == "file" {
		return u.Path
	}
	return printed
}
