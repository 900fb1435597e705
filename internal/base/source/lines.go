package source

import "bytes"

// BOM is the mark with which some editors begin a UTF-8 file. It is no part
// of the first line.
const BOM = "\xef\xbb\xbf"

// Line returns the range of a line, counted from 1, without its line end. Past
// the last line the range is empty, at the end of src.
func Line(src []byte, line int) (start, end int) {
	for ; line > 1; line-- {
		next := bytes.IndexByte(src[start:], '\n')
		if next < 0 {
			return len(src), len(src)
		}
		start += next + 1
	}
	return LineAt(src, start)
}

// LineAt returns the range of the line that holds an offset, without its line end.
func LineAt(src []byte, offset int) (start, end int) {
	start = bytes.LastIndexByte(src[:offset], '\n') + 1
	if start == 0 && bytes.HasPrefix(src, []byte(BOM)) {
		start = len(BOM)
	}
	text, _, _ := bytes.Cut(src[start:], []byte("\n"))
	return start, start + len(bytes.TrimSuffix(text, []byte("\r")))
}

// Offset returns the offset of a line and a column in bytes, both counted from
// 1. A column outside the line gives the line's nearer end.
func Offset(src []byte, line, column int) int {
	start, end := Line(src, line)
	return min(start+max(column, 1)-1, end)
}

// Position is the inverse of Offset.
func Position(src []byte, offset int) (line, column int) {
	start, _ := LineAt(src, offset)
	return bytes.Count(src[:offset], []byte("\n")) + 1, max(offset-start, 0) + 1
}

// Indent returns the blanks that begin the line holding an offset.
func Indent(src []byte, offset int) string {
	start, end := LineAt(src, offset)
	return string(src[start : end-len(bytes.TrimLeft(src[start:end], " \t"))])
}
