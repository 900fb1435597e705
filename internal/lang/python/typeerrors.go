package python

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	mypyLine    = regexp.MustCompile(`^(\S.*?\.pyi?):(\d+)(?::(\d+))?(?::\d+:\d+)?: error:(?: (.*))?$`)
	mypyCode    = regexp.MustCompile(`^(.*?) +\[([\w-]+)\]$`)
	mypyNote    = regexp.MustCompile(`^\S.*?: note: `)
	mypyWrapped = regexp.MustCompile(`^\S`)
	mypyNext    = regexp.MustCompile(`^(\S.*?: (error|note):|Found \d+ error)`)
	mypyOffer   = regexp.MustCompile(`maybe "(\w+)"`)

	pyrightLine = regexp.MustCompile(`^\s+(\S.*\.pyi?):(\d+):(\d+) - (error|warning): (.*)`)
	pyrightMore = regexp.MustCompile(`^[\s\x{a0}]+[A-Z"\x{a0}]`)
	pyrightRule = regexp.MustCompile(`\((report\w+)\)$`)
)

// readMypy reads both of its styles. With "pretty" a message is wrapped, and an excerpt stands before the notes.
func readMypy(t *lang.Transcript) {
	t.Each(mypyLine, func(i int, m []string) {
		message, last := m[4], i
		for _, more := range t.After(i, mypyWrapped) {
			if mypyCode.MatchString(message) || mypyNext.MatchString(more) {
				break
			}
			message, last = strings.TrimSpace(strings.TrimSpace(message)+" "+more), last+1
		}
		d := diag.Diagnostic{Place: lang.At(m[1], m[2], m[3]), Tool: "mypy", Kind: diag.Type, Message: m[4]}
		if code := mypyCode.FindStringSubmatch(message); code != nil {
			d.Message, d.Type, d.Code = code[1], code[2], code[2]
		}
		d.Detail = t.Detail(last+len(t.After(last, lang.Indented)), mypyNote)
		if offer := mypyOffer.FindStringSubmatch(d.Message); offer != nil {
			d.Hints = offer[1:]
		}
		t.Add(lang.Finding{Diagnostic: d, At: i}, meanings)
	})
}

// decodeMypy reads "--output json", whose columns count from 0.
func decodeMypy(line []byte) (lang.Decoded, bool) {
	var m struct {
		File, Message, Hint, Code, Severity string
		Line, Column                        int
	}
	if json.Unmarshal(line, &m) != nil || m.File == "" || m.Severity == "" {
		return lang.Decoded{}, false
	}
	at := fmt.Sprintf("%s:%d:%d: ", m.File, m.Line, m.Column+1)
	lines := []string{at + m.Severity + ": " + m.Message + "  [" + cmp.Or(m.Code, "misc") + "]"}
	for hint := range strings.Lines(m.Hint) {
		lines = append(lines, at+"note: "+strings.TrimSpace(hint))
	}
	return lang.Decode("", strings.Join(lines, "\n")), true
}

func readPyright(t *lang.Transcript) {
	t.Each(pyrightLine, func(i int, m []string) {
		d := diag.Diagnostic{Place: lang.At(m[1], m[2], m[3]), Tool: "pyright", Kind: diag.Type, Detail: t.Detail(i, pyrightMore)}
		if rule := pyrightRule.FindStringSubmatch(strings.TrimSpace(m[5] + "\n" + d.Detail)); rule != nil {
			d.Code = rule[1]
		}
		d.Type, d.Message = cmp.Or(d.Code, "Error"), strings.TrimSpace(pyrightRule.ReplaceAllString(m[5], ""))
		t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.UTF16, Warning: m[4] == "warning"}, meanings)
	})
}
