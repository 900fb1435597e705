package diag

import (
	"fmt"
	"testing"
)

func TestDiagnosticsAreGroupedByCauseAndSortedByStage(t *testing.T) {
	at := func(file string, line int) Place { return Place{File: file, Line: line} }
	var got [][]int
	for _, group := range Group([]Diagnostic{
		{Place: at("a", 1), Kind: Assertion, Test: "sums", AtRunTime: true},
		{Place: at("a", 2), Kind: Crash, Message: "index 3 of 3", AtRunTime: true},
		{Place: at("a", 3), Kind: Crash, Message: "index 7 of 7", AtRunTime: true},
		{Place: at("a", 4), Kind: Undefined, Name: "x", Message: "no x"},
		{Place: at("a", 5), Kind: Undefined, Name: "x", Message: "no x; did you mean y?"},
		{Place: at("b", 6), Kind: Type, Message: "follows from the next"},
		{Place: at("b", 7), Kind: Syntax},
	}) {
		var lines []int
		for _, d := range group {
			lines = append(lines, d.Line)
		}
		got = append(got, lines)
	}
	if fmt.Sprint(got) != "[[7 6] [4 5] [2 3] [1]]" {
		t.Errorf("got %v", got)
	}
}
