package objection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// phrases gives the ways in which prose says a token, as patterns.
var phrases = map[string]string{
	">=":    `at least|or (?:more|over|above|later|older|higher|greater)|or equal|no less than|and (?:up|over|above)|inclusive|>=`,
	"<=":    `at most|or (?:less|fewer|under|below|earlier|lower)|or equal|no more than|up to|inclusive|included|<=`,
	">":     `(?:more|greater|larger|longer|older|higher) than|above|over|exceeds?|strictly|exclusive|excluded`,
	"<":     `(?:less|fewer|smaller|shorter|younger|lower) than|below|under|strictly|exclusive|excluded`,
	"+":     `plus|adds?|added|sum|on top`,
	"-":     `minus|subtract\w*|deduct\w*|difference`,
	"*":     `times|multipl\w+|product`,
	"/":     `divide[ds]?|ratio|quotient`,
	"%":     `remainder|modulo`,
	"&&":    `both`,
	"||":    `either`,
	"floor": `floor|round\w* down`,
	"ceil":  `ceil\w*|round\w* up`,
	"max":   `max\w*|largest|highest|greatest|biggest|latest`,
	"min":   `min|minim\w+|smallest|lowest|cheapest|earliest`,
	"0":     `0|zero`,
	"1":     `1|one`,
	"2":     `2|two|twice|double[ds]?|half`,
	"3":     `3|three`,
}

var onPurpose = regexp.MustCompile(`(?i)on purpose|deliberate|intentional|by design|(?:do not|don't|never) (?:change|touch|fix)`)

// asMeant objects to an edit of what the words beside it say the code should do.
func asMeant(_ *Case, e edit) string {
	line := e.node.Line()
	function := e.file.Function(e.node)
	near := commentsAt(e.file, line)
	if branch := e.file.Statement(e.node); branch != nil && branch.Line() != line {
		near += commentsAt(e.file, branch.Line())
	}
	doc := docOf(e.file, function)
	if said := onPurpose.FindString(near + doc); said != "" {
		return fmt.Sprintf("A comment beside %s:%d says %q.", e.file.Path, line, said)
	}
	for _, text := range []struct{ what, words string }{
		{"A comment", near},
		{"The function's description", doc},
		{"The function's name", strings.Join(spell.Words(lang.NameOf(function)), " ")},
	} {
		// Words that fit the edit too do not decide.
		if said := e.says(text.words, e.removed, e.added); said != "" && e.says(text.words, e.added, e.removed) == "" {
			return fmt.Sprintf("%s says %q, which is what %s:%d does now.", text.what, said, e.file.Path, line)
		}
	}
	return ""
}

// says returns the words in which a text tells of one of some tokens that the others lack.
func (e edit) says(text string, tokens, others []lex.Token) string {
	for _, t := range tokens {
		name := strings.ToLower(strings.TrimSuffix(t.Text, "="))
		pattern, known := phrases[t.Text]
		if !known {
			pattern, known = phrases[name]
		}
		switch {
		case count(others, t.Text) >= count(tokens, t.Text):
			continue
		case known:
		case t.Kind == lex.String && len(t.Text) > 3:
			pattern = regexp.QuoteMeta(strings.ToValidUTF8(t.Text[1:len(t.Text)-1], ""))
		// A variable is named in prose whatever is done with it.
		case t.Kind == lex.Number, t.Kind == lex.Word && len(t.Text) > 2 && e.file.Declared(t.Text, e.node).Name == nil &&
			len(e.operands([]lex.Token{t})) > 0:
			pattern = regexp.QuoteMeta(strings.ToValidUTF8(t.Text, ""))
		default:
			continue
		}
		if m := regexp.MustCompile(`(?i)(?:^|\W)(` + pattern + `)(?:\W|$)`).FindStringSubmatch(text); m != nil {
			return m[1]
		}
	}
	return ""
}

// commentsAt returns the comments on a line, and those that stand right above it.
func commentsAt(f *lang.File, line int) (text string) {
	start, end := source.Line(f.Src, line)
	for _, t := range f.Pack.Syntax.Lexicon.All(string(f.Src[start:end])) {
		if t.Kind == lex.Comment {
			text += t.Text + "\n"
		}
	}
	for line--; line > 0; line-- {
		start, _ := source.Line(f.Src, line)
		n := f.Root.At(start + len(source.Indent(f.Src, start)))
		for !n.IsComment() && n.Up().IsComment() {
			n = n.Parent
		}
		if !n.IsComment() {
			break
		}
		text, line = n.Text()+"\n"+text, n.Line()
	}
	return text
}

// example matches a line of a description that shows a call, whose numbers say nothing of the code's.
var example = regexp.MustCompile(`(?m)^.*>>>.*\n.*$|^.*\w\(.*\).*$`)

// annotation matches a decorator or an attribute, which may stand between a function and its comment.
var annotation = regexp.MustCompile(`^(?:@|#\[)`)

// docOf returns the comment above a function, and the string that opens its body.
func docOf(f *lang.File, function *tree.Node) string {
	if function == nil {
		return ""
	}
	top := function
	for before := top.Sibling(-1); before != nil && annotation.MatchString(before.Text()); before = top.Sibling(-1) {
		top = before
	}
	doc := commentsAt(f, top.Line())
	if first := function.Child("body").Part(0); len(first.Parts()) == 1 && !first.Is(f.Pack.Kinds.Return...) &&
		slices.Contains(f.Pack.Kinds.String, first.Part(0).Kind) {
		doc += first.Text()
	}
	return example.ReplaceAllString(doc, "")
}
