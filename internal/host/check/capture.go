package check

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Limits on what is kept of a command's output, in bytes.
const (
	maxLine   = 2000
	maxJSON   = 2 << 20  // of a line that is a tool's report
	maxHalf   = 4 << 20  // of the first lines, and as much of the last
	maxOutput = 64 << 10 // in a report
	perLine   = 16       // what a line takes beside its text
)

// A capture keeps the first and the last lines of a stream of any length.
type capture struct {
	line       []byte
	head, tail []string
	size       [2]int // of head and tail
	dropped    int
}

func (c *capture) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		part, more, ended := bytes.Cut(rest, []byte("\n"))
		c.line = append(c.line, part[:min(len(part), maxJSON-len(c.line))]...)
		if rest = more; ended {
			c.keep()
		}
	}
	return len(p), nil
}

func (c *capture) keep() {
	line := string(c.line[:min(len(c.line), maxLine)])
	if len(c.line) > maxLine && isJSON(line) {
		line = string(c.line)
	}
	c.line = c.line[:0]
	if c.size[0] < maxHalf {
		c.head, c.size[0] = append(c.head, line), c.size[0]+len(line)+perLine
		return
	}
	c.tail, c.size[1] = append(c.tail, line), c.size[1]+len(line)+perLine
	for c.size[1] > maxHalf {
		c.tail, c.size[1], c.dropped = c.tail[1:], c.size[1]-len(c.tail[0])-perLine, c.dropped+1
	}
}

// lines returns what was kept, as a terminal would show it without colour.
func (c *capture) lines() []string {
	if len(c.line) > 0 {
		c.keep()
	}
	if c.dropped > 0 {
		c.head = append(c.head, fmt.Sprintf("[%d lines left out]", c.dropped))
	}
	lines := slices.Concat(c.head, c.tail)
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		if lines[i] = strings.ToValidUTF8(line[strings.LastIndexByte(line, '\r')+1:], "\uFFFD"); strings.Contains(line, "\x1b") {
			lines[i] = ansi.Strip(lines[i])
		}
	}
	return lines
}

func shorten(line string) string {
	if len(line) <= maxLine {
		return line
	}
	return strings.ToValidUTF8(line[:maxLine], "")
}

// abridge joins lines, and cuts the middle out of what is too long.
func abridge(lines []string) string {
	const gap = "[…]"
	fitting := func(each iter.Seq2[int, string], room int) (count int) {
		for _, line := range each {
			if room -= len(shorten(line)) + 1; room < 0 {
				break
			}
			count++
		}
		return count
	}
	if fitting(slices.All(lines), maxOutput) < len(lines) {
		head, tail := fitting(slices.All(lines), maxOutput/2), fitting(slices.Backward(lines), maxOutput/2-len(gap)-1)
		lines = slices.Concat(lines[:head], []string{gap}, lines[len(lines)-tail:])
	}
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(shorten(line) + "\n")
	}
	return all.String()
}

// A bounded buffer drops what comes after its first 16 MiB.
type bounded struct{ data []byte }

func (b *bounded) Write(p []byte) (int, error) {
	b.data = append(b.data, p[:min(len(p), 16<<20-len(b.data))]...)
	return len(p), nil
}
