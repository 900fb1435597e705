package settings

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/regexp"
)

const (
	// maxSlips is how many slips of one file are repaired.
	maxSlips = 4
	// A parser may notice a slip some lines late, or for YAML name the start of its block.
	linesBefore, linesAfter = 6, 30
)

// A reading is a repaired text and its value.
type reading struct {
	text  []byte
	value any
}

// repair returns a text for each value that the file can have with the fewest small edits, or nil.
func repair(ctx context.Context, format config.Format, src []byte) (readings []reading) {
	texts := []string{string(src)}
	for range maxSlips {
		var further []string
		furthest := 0
		for _, text := range texts {
			_, fault := format.Decode([]byte(text))
			for _, edited := range variants(format, text, fault.Line) {
				value, next := format.Decode([]byte(edited))
				switch {
				case ctx.Err() != nil:
					return nil
				case next == nil && !slices.ContainsFunc(readings, func(r reading) bool { return reflect.DeepEqual(r.value, value) }):
					readings = append(readings, reading{[]byte(edited), value})
				case next == nil || next.Line <= fault.Line || next.Line < furthest:
				case next.Line > furthest:
					further, furthest = []string{edited}, next.Line
				default:
					further = append(further, edited)
				}
			}
		}
		if texts = further[:min(len(further), 4)]; readings != nil {
			return readings
		}
	}
	return nil
}

// variants returns the text with each small edit of a line near the fault.
func variants(format config.Format, text string, line int) (all []string) {
	lines := strings.SplitAfter(text, "\n")
	last := min(line+1, len(lines))
	if format == config.YAML {
		last = min(line+linesAfter, len(lines))
	}
	for i := max(min(line, len(lines))-1-linesBefore, 0); i < last; i++ {
		code := strings.TrimRight(lines[i], "\r\n")
		for _, edited := range slices.Concat(respellings(format, code), indentations(format, lines, i)) {
			all = append(all, strings.Join(lines[:i], "")+edited+lines[i][len(code):]+strings.Join(lines[i+1:], ""))
		}
	}
	if format == config.YAML && strings.Contains(text, "\n\t") {
		return append(all, leadingTabs.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("  ", len(tabs)) }))
	}
	return append(all, closings(lines)...)
}

var leadingTabs = regexp.MustCompile(`(?m)^\t+`)

// A slip is a way of mistyping a line. Each match of its pattern is one edit.
type slip struct {
	in      string // the formats that have it, by their first letters
	pattern *regexp.Regexp
	meant   string
}

func slipOf(in, pattern, meant string) slip { return slip{in, regexp.MustCompile(pattern), meant} }

var slips = []slip{
	// Commas.
	slipOf("JT", `([\w"'\]}])(\s*(?:(?:#|//).*)?)$`, "$1,$2"),
	slipOf("JTY", `([\w"'\]}])(\s*["'\[{]|\s+\w)`, "$1,$2"),
	slipOf("JT", `,(\s*(?:[,\]}]|$|#|//))`, "$1"),
	slipOf("Y", `(["'\]}]),(\s*)$`, "$1$2"),
	slipOf("JT", `;(\s*)$`, ",$1"),
	// Quotes.
	slipOf("JTY", `^([^"]*(?:"[^"]*"[^"]*)*"[^"]*?)([,\]} ]*)$`, `$1"$2`),
	slipOf("TY", `^([^'"]*'[^']*?)([,\]} ]*)$`, `$1'$2`),
	slipOf("JT", `^(\s*"[\w./@-]+)(:| =)`, `$1"$2`),
	slipOf("JT", `(^\s*|[:=,\[]\s*)([^\s"\[{][^"]*")`, `$1"$2`),
	slipOf("JTY", `[“”]([^“”]*)[“”]`, `"$1"`),
	slipOf("J", `'([^'"]*)'(\s*:\s*)'([^'"]*)'`, `"$1"$2"$3"`),
	slipOf("J", `'([^'"]*)'`, `"$1"`),
	slipOf("J", `^(\s*)([A-Za-z_$][\w$-]*)(\s*:\s*)'([^'"]*)'`, `$1"$2"$3"$4"`),
	slipOf("J", `(^\s*|[{,]\s*)([A-Za-z_$][\w$-]*)(\s*:)`, `$1"$2"$3`),
	slipOf("T", `^([^=#]+=\s*)([\w^~<>][\w.^~<>=/-]*)(\s*)$`, `$1"$2"$3`),
	slipOf("Y", `^(\s*(?:- )?[\w.-]+: +|\s*- )([@%*][^"\\#]*?)(\s*)$`, `$1"$2"$3`),
	slipOf("Y", `^(\s*(?:- )?[\w.-]+: +)([^"'\\#\[{|>&!][^"\\#]*: [^"\\#]*?)(\s*)$`, `$1"$2"$3`),
	// Between a key and its value.
	slipOf("J", `^(\s*"[^"]*")\s*=?\s*(["\w\[{])`, "$1: $2"),
	slipOf("T", `^(\s*[\w."-]+)(?::\s*|\s+)(["'\[{\d]|true|false)`, "$1 = $2"),
	slipOf("Y", `^(\s*(?:- )?[\w.-]+)(?::|\s*=\s*)([^\s:/])`, "$1: $2"),
	slipOf("Y", `^(\s*[\w.-]+)(\s*)$`, "$1:$2"),
	slipOf("Y", `^(\s*)-(\w)`, "$1- $2"),
	// Other languages' words.
	slipOf("JT", `\bTrue\b`, "true"), slipOf("JT", `\bFalse\b`, "false"), slipOf("J", `\bNone\b`, "null"),
	// Brackets within a line.
	slipOf("JTY", `(\[[^\[\]]*[^\[\],\s])(,?\s*)$`, "$1]$2"),
	slipOf("T", `^(\[\[[^\]]*\])$`, "$1]"),
	slipOf("JTY", `(\{( ?)[^{}]*[^{},\s])(,?\s*)$`, "$1$2}$3"),
	slipOf("JT", `([\]}])[\]}](,?\s*)$`, "$1$2"),
	slipOf("JT", `^\s*[\]}]\s*$`, ""),
}

func respellings(format config.Format, line string) (all []string) {
	for _, s := range slips {
		if !strings.Contains(s.in, string(format[:1])) {
			continue
		}
		for _, m := range s.pattern.FindAllStringSubmatchIndex(line, 20) {
			all = append(all, line[:m[0]]+string(s.pattern.ExpandString(nil, s.meant, line, m))+line[m[1]:])
		}
	}
	return all
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentations returns a line of YAML at each nearby depth that is less than a level or two from its own.
func indentations(format config.Format, lines []string, at int) (all []string) {
	code := strings.TrimSpace(lines[at])
	if format != config.YAML || code == "" || code[0] == '#' {
		return nil
	}
	own := len(strings.ReplaceAll(indentOf(lines[at]), "\t", "  "))
	// A depth that is out of step is the slip, and no model for other lines.
	for _, other := range slices.Concat(lines[max(at-linesAfter, 0):at], lines[at+1:min(at+linesBefore, len(lines))]) {
		if len(indentOf(other))%2 == 1 && own%2 == 0 {
			continue
		}
		depth := len(indentOf(other))
		if strings.HasPrefix(strings.TrimSpace(other), "- ") && code[0] != '-' {
			depth += len("- ")
		}
		if line := strings.Repeat(" ", depth) + code; strings.TrimSpace(other) != "" && max(depth-own, own-depth) <= 2 &&
			!slices.Contains(all, line) {
			all = append(all, line)
		}
	}
	return all
}

// closings returns the text with a line that closes a bracket, wherever the indentation shows that one has ended without.
func closings(lines []string) (all []string) {
	for i, opener := range lines {
		code := strings.TrimSpace(opener)
		if !strings.HasSuffix(code, "{") && !strings.HasSuffix(code, "[") {
			continue
		}
		closer, end := map[byte]string{'{': "}", '[': "]"}[code[len(code)-1]], i+1
		for j := i + 1; j < len(lines) && (strings.TrimSpace(lines[j]) == "" || len(indentOf(lines[j])) > len(indentOf(opener))); j++ {
			if strings.TrimSpace(lines[j]) != "" {
				end = j + 1
			}
		}
		rest := strings.Join(lines[end:], "")
		if strings.HasPrefix(rest, indentOf(opener)+closer) {
			continue
		}
		newline := opener[len(strings.TrimRight(opener, "\r\n")):]
		head := strings.TrimRight(strings.Join(lines[:end], ""), "\r\n") + newline + indentOf(opener) + closer
		all = append(all, head+newline+rest, head+","+newline+rest)
	}
	return all
}
