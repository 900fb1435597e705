package python

import (
	"cmp"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// finding matches how one begins: with a code, with the name of one of ruff's rules, or as ty words it.
const finding = `(?:(error|warning)\[([\w-]+)\]:?|([A-Z]+\d+):?|(SyntaxError|[a-z][a-z\d]*(?:-[a-z\d]+)+|unformatted):) (?:\[\*\] )?(.*)`

var (
	// ruff, flake8, pylint and ty can all print one line for each finding. In GitHub's format that follows "::".
	findingLine    = regexp.MustCompile(`^(?:::error title=.*?::)?(\S.*?\.pyi?):(\d+):(\d+): ` + finding)
	findingHeading = regexp.MustCompile(`^` + finding)
	findingArrow   = regexp.MustCompile(`^\s*--> (.+\.pyi?):(\d+):(\d+)$`)
	groupHeading   = regexp.MustCompile(`^(\S.*\.pyi?):$`)
	groupedLine    = regexp.MustCompile(`^ +(\d+):(\d+) +` + finding)
	unformatted    = regexp.MustCompile(`^[Ww]ould reformat:? (.+\.pyi?)$|^ERROR: (.+\.pyi?) Imports are incorrectly sorted`)
	isPylint       = regexp.MustCompile(`^[CRWEF]\d{4}$`).MatchString
)

func readLinters(t *lang.Transcript) {
	// add takes the groups of finding.
	add := func(i int, at diag.Place, m []string) {
		code := cmp.Or(m[1], m[2], m[3])
		message, _, _ := strings.Cut(m[4], "%0A")
		d := diag.Diagnostic{Place: at, Tool: "ruff", Kind: diag.Lint, Type: code, Code: code, Message: message}
		switch {
		case m[0] != "" && strings.Contains(code, "-"):
			d.Tool, d.Kind = "ty", diag.Type
		case isPylint(code):
			d.Tool, d.Column = "pylint", d.Column+1
		}
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.Runes, Warning: m[0] == "warning"}, meanings)
	}
	t.Each(findingLine, func(i int, m []string) { add(i, lang.At(m[1], m[2], m[3]), m[4:]) })
	t.Each(findingArrow, func(i int, m []string) {
		if heading := findingHeading.FindStringSubmatch(t.Line(i - 1)); heading != nil {
			add(i, lang.At(m[1], m[2], m[3]), heading[1:])
		}
	})
	t.Each(groupHeading, func(i int, heading []string) {
		for j, line := range t.After(i, groupedLine) {
			m := groupedLine.FindStringSubmatch(line)
			add(i+j, lang.At(heading[1], m[1], m[2]), m[3:])
		}
	})
	t.Each(unformatted, func(i int, m []string) { t.Unformatted(i, "the formatter", lang.At(m[1]+m[2], "", "")) })
}
