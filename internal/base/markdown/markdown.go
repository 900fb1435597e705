// Package markdown puts other people's text into Markdown, where no mention, markup or command in it has an effect.
package markdown

import (
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

var ticks = regexp.MustCompile("`+")

// Fenced returns a text as a block of Markdown that it cannot end, in at most about so many bytes.
func Fenced(language, text string, most int) string {
	fence, text := "```", Clip(text, most)
	// No fence may be as long as the text.
	text = ticks.ReplaceAllStringFunc(text, func(run string) string {
		run = run[:min(len(run), 20)]
		fence = max(fence, run+"`")
		return run
	})
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// Clip cuts a text down to about so many bytes, and drops its NULs.
func Clip(text string, most int) string {
	if text = strings.ReplaceAll(text, "\x00", ""); len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}
