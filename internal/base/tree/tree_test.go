package tree

import (
	"context"
	"runtime"
	"strings"
	"testing"
)

var large = []byte(strings.Repeat("total = price + 1\n", 5000))

func TestALargeFileIsParsedOnce(t *testing.T) {
	if first := Parse(Python, large); first.Errors() > 0 || first != Parse(Python, large) || first == Parse(JavaScript, large) {
		t.Error("the tree must be shared, within its grammar")
	}
}

func TestAParseEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if root := ParseContext(ctx, Go, large); !root.Is("ERROR") || root.Children != nil {
		t.Errorf("got a %s with %d children", root.Kind, len(root.Children))
	}
}

func TestNodesAreFoundByPlaceAndByName(t *testing.T) {
	root := Parse(Python, []byte("a = 1\n# note\ndef f():\n    return a, a\n"))
	function := root.Part(-1)
	uses := function.Spelling("a", []string{"identifier"})
	if function != root.Part(1) || root.Part(2) != nil || len(uses) != 2 || uses[1].Line() != 4 || root.At(uses[1].Start) != uses[1] {
		t.Errorf("got %d uses in %q", len(uses), function.Text())
	}
	if root.LineStart(3) != function.Start || root.LineStart(9) != root.End {
		t.Errorf("line 3 starts at %d", root.LineStart(3))
	}
	if gap := root.At(1); !gap.Is("assignment") {
		t.Errorf("a blank belongs to a %s", gap.Kind)
	}
}

func TestATreeInUseIsSharedHoweverManyFollow(t *testing.T) {
	first := Parse(Python, []byte("first = 1\n"))
	for n := range 2 * maxKept {
		Parse(Python, []byte(strings.Repeat("later = 1\n", n)))
	}
	if runtime.GC(); Parse(Python, []byte("first = 1\n")) != first {
		t.Error("it was parsed again")
	}
}
