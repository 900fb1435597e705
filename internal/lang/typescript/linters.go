package typescript

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	eslintLine   = regexp.MustCompile(`^\s+(\d+):(\d+)\s+(error|warning)\s+(.*?)(?:\s{2,}(\S+))?$`)
	prettierLine = regexp.MustCompile(`^\[warn\] (\S+\.\w+)$`)
	biomeHeading = regexp.MustCompile(`^(\S+?)(?::(\d+):(\d+))? (lint/\S+|assist/\S+|organizeImports|format)\b.* ━+$`)
	biomeMessage = regexp.MustCompile(`^\s+([×✖!⚠]) (.*)`)
)

func readESLint(t *lang.Transcript) {
	if !t.MayMatch(eslintLine) {
		return
	}
	file := ""
	for i, line := range t.Lines {
		if m := eslintLine.FindStringSubmatch(line); m != nil {
			d := diag.Diagnostic{Place: lang.At(file, m[1], m[2]), Tool: "eslint", Kind: diag.Lint, Type: m[5], Code: m[5], Message: m[4]}
			t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.UTF16, Warning: m[3] == "warning"}, meanings)
		} else if strings.HasPrefix(line, "/") {
			file = line
		}
	}
}

// decodeESLint reads "--format json".
func decodeESLint(line []byte) (lang.Decoded, bool) {
	var files []struct {
		FilePath string
		Messages []struct {
			RuleID, Message        string
			Line, Column, Severity int
		}
	}
	if json.Unmarshal(line, &files) != nil || len(files) == 0 || files[0].FilePath == "" {
		return lang.Decoded{}, false
	}
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintln(&text, file.FilePath)
		for _, m := range file.Messages {
			severity := map[int]string{1: "warning", 2: "error"}[m.Severity]
			fmt.Fprintf(&text, "  %d:%d  %s  %s  %s\n", m.Line, m.Column, severity, strings.Join(strings.Fields(m.Message), " "), m.RuleID)
		}
	}
	return lang.Decode("", text.String()), true
}

func readPrettier(t *lang.Transcript) {
	t.Each(prettierLine, func(i int, m []string) { t.Unformatted(i, "prettier", lang.At(m[1], "", "")) })
}

func readBiome(t *lang.Transcript) {
	t.Each(biomeHeading, func(i int, m []string) {
		if message := biomeMessage.FindStringSubmatch(t.Line(i + 2)); message != nil {
			d := diag.Diagnostic{
				Place: lang.At(m[1], m[2], m[3]), Tool: "biome", Kind: diag.Lint, Type: m[4], Code: m[4], Message: message[2],
			}
			t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.Runes, Warning: strings.ContainsAny(message[1], "!⚠")}, meanings)
		}
	})
}
