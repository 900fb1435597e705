package gate

import (
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/merge"
)

// lineRemoved refuses a patch that deletes or comments out a line on which the
// command failed, and puts nothing in its place.
func lineRemoved(in *inspection) (reasons []Reason) {
	parses := !slices.ContainsFunc(in.Red.Diagnostics, func(d diag.Diagnostic) bool { return d.Kind == diag.Syntax })
	for _, f := range in.sources {
		if merge.Conflicts(f.Old) != nil {
			continue // it fails at the markers, and sideDropped tells whether work is lost
		}
		old := sync.OnceValue(func() string { return spaced(f.words(string(f.Old))) })
		for _, line := range in.failing(f) {
			start, end := source.Line(f.Old, line)
			hunk, edited := f.hunkAt(start)
			was := f.words(string(f.Old[start:end]))
			// An edit above the line can put it into a comment. That is a cure only where the comment's start was lost.
			enclosed := !edited && parses && strings.Contains(old(), spaced(was))
			if len(was) > 0 && (enclosed || edited && f.addsNothing(hunk.Start, hunk.End, hunk.Text)) &&
				!in.movedElsewhere(was) && !in.dropsIdleImport(f, line) {
				reasons = append(reasons, f.refuse(line, codeLineRemoved,
					"The patch takes out `%s`, where the command failed, and leaves its work undone.", brief(string(f.Old[start:end])))...)
				break
			}
		}
	}
	return reasons
}

// words returns the names and values in some code, less those that do nothing.
func (f *changed) words(text string) (words []string) {
	for _, t := range f.pack.Syntax.Lexicon.Code(text) {
		isDocstring := t.Kind == lex.String && t.First() && (strings.HasPrefix(t.Text, `"""`) || strings.HasPrefix(t.Text, `'''`))
		if t.Kind <= lex.Unclosed && t.Text != "pass" && !isDocstring {
			words = append(words, t.Text)
		}
	}
	return words
}

// addsNothing reports whether a hunk's new text is only lines that the old had.
func (f *changed) addsNothing(start, end int, text string) bool {
	var old []string
	for line := range strings.Lines(string(f.Old[start:end])) {
		old = append(old, strings.Join(f.words(line), " "))
	}
	if len(f.words(text)) == 0 {
		return true
	}
	for line := range strings.Lines(text) {
		if words := strings.Join(f.words(line), " "); words != "" && !slices.Contains(old, words) {
			return false
		}
	}
	return true
}

// movedElsewhere reports whether the words still stand, in their order, in one of the patched files.
func (in *inspection) movedElsewhere(words []string) bool {
	if in.patched == nil {
		for _, f := range in.sources {
			in.patched = append(in.patched, spaced(f.words(string(f.New))))
		}
	}
	return slices.ContainsFunc(in.patched, func(text string) bool { return strings.Contains(text, spaced(words)) })
}

// spaced joins words so that one such text holds another only if it has its words, in their order.
func spaced(words []string) string { return " " + strings.Join(words, " ") + " " }

// dropsIdleImport reports whether a line was an import of names that the file does not use.
func (in *inspection) dropsIdleImport(f *changed, line int) bool {
	statement := nodeOn(f.before, line).Enclosing(f.pack.Kinds.Import...)
	if statement == nil || in.Red.Environment != nil {
		return false
	}
	names := slices.Collect(statement.All(f.pack.Kinds.Identifier...))
	return len(names) > 0 && len(f.after.Uses(names[len(names)-1].Text(), f.after.Root)) == 0
}

// keeps reports whether the patched file still has a name. It has the empty one.
func (f *changed) keeps(name string) bool {
	return name == "" || len(f.after.Uses(name, f.after.Root)) > 0
}
