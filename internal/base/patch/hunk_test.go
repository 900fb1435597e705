package patch

import (
	"slices"
	"testing"
)

func TestAHunkIsKnownAgain(t *testing.T) {
	whole := Hunks([]Change{{File: "f",
		Old: []byte("x = prcie + tottal\nif a\nkeep\nf(a, b)\n"),
		New: []byte("import os\nx = price + total\nif a:\nkeep\nf(b, a)\n")}})
	for _, c := range []struct {
		name, file, old, new string
		want                 bool
	}{
		{"moved and indented", "f", "new\nlines\n  if a\n", "new\nlines\n  if a:\n", true},
		{"the first edit of a line", "f", "x = prcie + tottal\n", "x = price + tottal\n", true},
		{"the last edit of a line", "f", "x = price + tottal\n", "x = price + total\n", true},
		{"an added line", "f", "y\n", "import os\ny\n", true},
		{"a swap", "f", "f(a, b)\r\n", "f(b, a)\r\n", true},
		{"another file", "g", "if a\n", "if a:\n", false},
		{"another line", "f", "if b\n", "if b:\n", false},
		{"another name", "f", "x = prcie + tottal\n", "x = prize + tottal\n", false},
		{"another import", "f", "y\n", "import re\ny\n", false},
		{"a deleted line", "f", "if a\ny\n", "y\n", false},
		{"the way back", "f", "if a:\n", "if a\n", false},
	} {
		part := Hunks([]Change{{File: c.file, Old: []byte(c.old), New: []byte(c.new)}})[0]
		if got := slices.ContainsFunc(whole, part.Within); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
