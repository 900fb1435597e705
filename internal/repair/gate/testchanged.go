package gate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
)

// testChanged refuses an edit of a test that does not keep its meaning.
func testChanged(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		if f.pack == nil {
			continue
		}
		if text, line := f.gainedMatch(f.pack.Tests.Hook); text != "" && f.inNewTest(nodeOn(f.after, line)) {
			reasons = append(reasons, f.refuse(line, codeTestSkipped, "With `%s` the patch changes how other tests run.", text)...)
			continue
		}
		switch {
		case len(f.oldTests) == 0 && f.Old != nil && !f.pack.IsTest(f.File):
		case f.New == nil && !in.hasCopy(f):
			reasons = append(reasons, f.refuse(1, codeTestChanged, "The patch deletes a file of tests.")...)
		case f.New == nil:
		case slices.Contains(in.Followed, f.File):
			reasons = append(reasons, f.checksTheSame()...)
		case in.failedToParse(f):
			reasons = append(reasons, f.mendsOnlySyntax()...)
		default:
			reasons = append(reasons, (&comparison{in, f}).lists(f.oldTests, f.newTests, nil)...)
		}
	}
	return reasons
}

func (in *inspection) hasCopy(f *changed) bool {
	return len(f.oldTests) == 0 || slices.ContainsFunc(in.files, func(other *changed) bool {
		return bytes.Equal(other.New, f.Old) && f.pack.IsTest(other.File)
	})
}

// failedToParse reports whether the old tree cannot be trusted.
func (in *inspection) failedToParse(f *changed) bool {
	return f.before.Root.Errors() > f.after.Root.Errors() ||
		slices.ContainsFunc(in.Red.Diagnostics, func(d diag.Diagnostic) bool { return d.Kind == diag.Syntax && d.File == f.File })
}

var (
	punctuation = regexp.MustCompile(`[][(){},;:.'"“”‘’\\\s` + "`" + `]`)
	importLine  = regexp.MustCompile(`^\s*(import\b|from \S+ import|use |#\s*include|\w* ?"[\w./-]+"\s*$|(const|let|var) .* = require\(|$)`)
)

// mendsOnlySyntax compares, hunk by hunk, tests that did not parse. Only
// punctuation, the spelling of a word and imports may differ.
func (f *changed) mendsOnlySyntax() []Reason {
	for _, h := range f.hunks {
		start := f.landing(h)
		inTest := func(tests []*tree.Node, from, to int) bool {
			return slices.ContainsFunc(tests, func(n *tree.Node) bool { return n.Start < max(to, from+1) && from < n.End })
		}
		old := string(f.Old[h.Start:h.End])
		if !inTest(f.newTests, start, start+len(h.Text)) &&
			(!inTest(f.oldTests, h.Start, h.End) || !f.pack.IsTest(f.File) && !strings.Contains(old, "assert")) {
			continue
		}
		if !f.sameButForSlips(old, h.Text) {
			return f.refuse(firstDifference(patch.Change{Old: f.New[:start], New: f.New}), codeTestChanged,
				"The patch changes more in this test than what kept it from parsing.")
		}
	}
	return nil
}

func (f *changed) sameButForSlips(old, now string) bool {
	content := func(text string) (words []string) {
		text = strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), importLine.MatchString), "\n")
		rules := lex.Rules{LineComment: f.pack.Syntax.Lexicon.LineComment}
		for _, t := range rules.Code(text) {
			if word := punctuation.ReplaceAllString(t.Text, ""); word != "" {
				words = append(words, word)
			}
		}
		return words
	}
	digits := func(r rune) bool { return r < '0' || r > '9' }
	a, b := content(old), content(now)
	if strings.Join(a, "") == strings.Join(b, "") {
		return slices.Equal(strings.FieldsFunc(old, digits), strings.FieldsFunc(now, digits)) || len(b) > len(a)
	}
	return slices.EqualFunc(a, b, func(x, y string) bool {
		return x == y || spell.Near(x, y) && slices.Contains(f.pack.Syntax.Keywords, y) && !slices.Contains(f.pack.Syntax.Keywords, x)
	})
}
