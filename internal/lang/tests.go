package lang

import (
	"regexp"

	"github.com/darn/darn/internal/base/tree"
)

// Tests returns a file's test code.
func (f *File) Tests() []*tree.Node {
	switch {
	case f.tests != nil:
	case f.Pack.IsTest(f.Path):
		f.tests = f.Root.Parts()
	case f.Pack.Tests.InSource != nil:
		f.tests = append([]*tree.Node{}, f.Pack.Tests.InSource(f)...)
	}
	return f.tests
}

// Tests tells the gate what a language's tests look like.
type Tests struct {
	// InSource returns the tests within a file that is not itself a test. It may be nil.
	InSource func(f *File) []*tree.Node
	// Assertion matches the start of a statement that checks something.
	Assertion *regexp.Regexp
	// Skip matches what keeps a test from running, or from counting.
	Skip *regexp.Regexp
	// Hook matches test code that acts on tests other than its own.
	Hook *regexp.Regexp
}
