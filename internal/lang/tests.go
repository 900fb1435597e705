package lang

import (
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
)

// InTest reports whether a node lies in a file's test code.
func (f *File) InTest(n *tree.Node) bool {
	return slices.ContainsFunc(f.Tests(), func(test *tree.Node) bool { return test.Contains(n) })
}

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
	// Head matches a test from its start, with its marks. The first of its groups that is not empty is the test's name.
	Head *regexp.Regexp
	// Assertion matches the start of a statement that checks something.
	Assertion *regexp.Regexp
	// Skip matches what keeps a test from running, or from counting.
	Skip *regexp.Regexp
	// Show is the format of an expression that has the value of its first argument, and prints on a line its second,
	// a blank, and that value as source, escaped as in a URL. ShowNeeds is what must then stand at the top of the file.
	Show, ShowNeeds string
	// Compares reads the two sides from the text of a failed comparison, in a language that has no Show.
	Compares func(failure string) [][2]string
	// Hook matches test code that acts on tests other than its own.
	Hook *regexp.Regexp
}

// Sides returns a Tests.Compares for patterns that each have two groups.
func Sides(patterns ...string) func(string) [][2]string {
	return func(failure string) (pairs [][2]string) {
		for _, pattern := range patterns {
			if m := regexp.MustCompile(pattern).FindStringSubmatch(failure); m != nil {
				pairs = append(pairs, [2]string(m[1:]))
			}
		}
		return pairs
	}
}
