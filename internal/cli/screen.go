package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// A screen is a stream that people read.
type screen struct {
	file *os.File
	// terminal is true if it may be coloured and written over.
	terminal bool
	busy     bool // a status line is showing
}

func newScreen(file *os.File) *screen {
	return &screen{file: file, terminal: term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

var (
	bold  = ansi.Style{}.Bold()
	faint = ansi.Style{}.Faint()
	red   = ansi.Style{}.ForegroundColor(ansi.Red)
	green = ansi.Style{}.ForegroundColor(ansi.Green)
	cyan  = ansi.Style{}.ForegroundColor(ansi.Cyan)
)

// paint styles a format. The values that fill it are left to line.
func (s *screen) paint(style ansi.Style, format string) string {
	if !s.terminal {
		return format
	}
	return style.Styled(format)
}

// line prints one line. Strings among the values cannot steer the terminal.
func (s *screen) line(format string, values ...any) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = harmless(text)
		}
	}
	s.status("")
	fmt.Fprintf(s.file, format+"\n", values...)
}

func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return -1
		}
		return r
	}, text)
}

// status shows a text in place of the last one. "" clears it.
func (s *screen) status(text string) {
	if s.busy {
		fmt.Fprint(s.file, "\r"+ansi.EraseEntireLine)
	}
	if s.busy = text != ""; s.busy {
		width, _, _ := term.GetSize(int(s.file.Fd()))
		fmt.Fprint(s.file, faint.Styled(ansi.Truncate(strings.Join(strings.Fields(harmless(text)), " "), max(width, 40)-1, "…")))
	}
}

// diff prints a unified diff. In a pipe it keeps every byte, so that it applies.
func (s *screen) diff(text string) {
	if !s.terminal {
		fmt.Fprint(s.file, text)
		return
	}
	for line := range strings.Lines(text) {
		format := "%s"
		if style, ok := map[byte]ansi.Style{'+': green, '-': red, '@': cyan}[line[0]]; ok {
			format = s.paint(style, format)
		}
		s.line(format, strings.TrimSuffix(line, "\n"))
	}
}

// table prints rows in columns. The last one may be empty throughout, and then has no heading.
func (s *screen) table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[len(row)-1] != "" }) {
		rows[0][len(rows[0])-1] = ""
	}
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a Builder takes all
	for line := range strings.Lines(text.String()) {
		s.line("%s", strings.TrimRight(line, " \n"))
	}
}
