package python

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var (
	frameLine     = regexp.MustCompile(`^(\s*(?:\| )?\s*)File "(.+)", line (\d+)(?:, in (.+))?$`)
	exceptionLine = regexp.MustCompile(`^(?:[\w.]+\.|<locals>\.)*([A-Za-z_]\w*)(?:: (.*))?$`)
	chained       = regexp.MustCompile(`^\s*(During handling of the above exception|The above exception was the direct cause)`)
)

// readTracebacks reads what the interpreter prints, at any indentation. Of a
// chain of exceptions the last counts: the others were handled.
func readTracebacks(t *lang.Transcript) {
	var stack []diag.Frame
	test, indent := "", 0
	for i, line := range t.Lines {
		if m := unittestHead.FindStringSubmatch(line); m != nil {
			test = unittestID(m)
		}
		if m := frameLine.FindStringSubmatch(line); m != nil {
			stack, indent = append(stack, diag.Frame{Place: lang.At(m[2], m[3], ""), Function: m[4]}), len(m[1])
			continue
		}
		text := strings.TrimLeft(line, " |")
		if stack == nil || len(line)-len(text) >= indent {
			continue
		}
		if m := exceptionLine.FindStringSubmatch(text); m != nil && !chained.MatchString(t.Line(i+2)) {
			d := exception("python", m[1], m[2], stack)
			d.Test = test
			t.Add(lang.Finding{Diagnostic: d, At: i}, meanings)
		}
		stack = nil
	}
}

var warningLine = regexp.MustCompile(`^(?:.* \.\.\. |\.+)?\s*([^\s.].*?\.py|\.\.?/.*?\.py):(\d+): (\w+Warning): (.*)`)

// readWarnings takes the lines that continue a message, up to the excerpt of the source.
func readWarnings(t *lang.Transcript) {
	t.Each(warningLine, func(i int, m []string) {
		d := diag.Diagnostic{
			Place: lang.At(m[1], m[2], ""), Tool: "python", Kind: diag.Lint, Type: m[3], Message: m[4], AtRunTime: true,
			Detail: t.Detail(i, regexp.MustCompile(`^`+source.Indent([]byte(m[0]), 0)+`[^\s=/-]`)),
		}
		t.Add(lang.Finding{Diagnostic: d, At: i, Warning: true}, nil)
	})
}

// exception makes a diagnostic of a stack as Python prints it, outermost first.
func exception(tool, class, message string, stack []diag.Frame) diag.Diagnostic {
	stack = slices.Clone(stack)
	slices.Reverse(stack)
	d := diag.Diagnostic{Tool: tool, Kind: diag.Crash, Type: class, Message: message, Stack: stack, AtRunTime: true}
	if message == "" {
		d.Message = class
	}
	// A file that does not parse is to blame itself, even if it is a dependency's.
	if len(stack) > 0 && stack[0].Function == "" && !strings.HasPrefix(stack[0].File, "<") &&
		slices.Contains([]string{"SyntaxError", "IndentationError", "TabError"}, class) {
		d.Place = stack[0].Place
	}
	return d
}
