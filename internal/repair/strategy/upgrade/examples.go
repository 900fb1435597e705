package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/repair/strategy"
)

// fromExamples learns a pattern from how the library's own tests, examples and docs were changed where they had the name.
func fromExamples(l *lost) (candidates []strategy.Candidate) {
	u, seen, total := l.from, map[example]int{}, 0
	for _, file := range u.old.mentioning(l.name) {
		if isAPI(u.Pack, file) || u.now[file] == nil {
			continue
		}
		for _, h := range (patch.Change{Old: u.old[file], New: u.now[file]}).Edits() {
			was, is := strings.Split(string(u.old[file][h.Start:h.End]), "\n"), strings.Split(h.Text, "\n")
			for i := 0; i < len(was) && len(was) == len(is); i++ {
				if e, ok := l.learn(was[i], is[i]); ok {
					seen[e]++
					total++
				}
			}
		}
	}
	learned := slices.SortedFunc(maps.Keys(seen), func(a, b example) int {
		return cmp.Or(seen[b]-seen[a], strings.Compare(a.text, b.text))
	})
	for _, e := range learned[:min(len(learned), 2)] {
		witness := says("The dependency's own examples were changed in this way, at %d places.", seen[e])
		switch {
		case seen[e] < 2 || 4*seen[e] < 3*total:
			witness = witness.But(evidence.Rival, "Too few of the examples agree.")
		case e.invents:
			witness = witness.But(evidence.Invented, "The examples pass a value that may suit only them.")
		}
		candidates = append(candidates, l.everywhere(e.rewrite, "The dependency's own examples write "+l.name+" in a new way.", witness))
	}
	return candidates
}

// An example is what has taken the place of a name and its arguments. Whatever qualifies the name stays.
type example struct {
	pattern
	invents bool // it has a literal of its own
}

func (e example) rewrite(w *writer, u use) patch.Patch {
	name, _, _ := strings.Cut(e.text, "(")
	if !e.isCall || inImport(u.File, u.at) {
		return renamed(name)(w, u)
	}
	edits := e.pattern.rewrite(w, u)
	for i := range edits {
		edits[i].Start = u.at.Start
	}
	return edits
}

// learn compares a line before and after. It reports false unless they differ only from the name to the end of its call.
func (l *lost) learn(old, now string) (e example, ok bool) {
	pack := l.from.Pack
	was := pack.Syntax.Lexicon.Code(old)
	at := slices.IndexFunc(was, func(t lex.Token) bool { return t.Text == l.name })
	if at < 0 || old == now || !strings.HasPrefix(now, old[:was[at].Start]) {
		return e, false
	}
	args, end := argumentsAfter(old, was[at:])
	e.isCall = end > was[at].Start+len(l.name)
	text, same := strings.CutSuffix(now[was[at].Start:], old[end:])
	if !same || text == "" {
		return e, false
	}
	for i, arg := range args {
		open := strings.Index(text, "(") + 1
		if !strings.Contains(text[open:], arg) || i > 8 {
			return e, false
		}
		text = text[:open] + strings.Replace(text[open:], arg, fmt.Sprint("\x00", i+1), 1)
	}
	for _, t := range pack.Syntax.Lexicon.Code(hole.ReplaceAllString(text, "")) {
		isValue := t.Kind == lex.Number || t.Kind == lex.String || t.Is(pack.Syntax.Keywords...) || t.Is(pack.Names.Builtins...)
		if e.invents = e.invents || isValue; t.Kind == lex.Word && !isValue && !l.isPublic(t.Text) {
			return e, false // a variable of the example
		}
	}
	e.text = text
	return e, true
}

func (l *lost) isPublic(name string) bool {
	u := l.from
	return slices.Contains(u.Pack.Names.Modules, name) || !strings.HasPrefix(name, "_") &&
		slices.ContainsFunc(u.now.mentioning(name), func(file string) bool { return isAPI(u.Pack, file) })
}

// argumentsAfter returns the arguments in the brackets after the first token, and the offset at which those, or else the token, end.
func argumentsAfter(line string, tokens []lex.Token) (args []string, end int) {
	depth, start := 0, 0
	for _, t := range tokens[1:] {
		switch {
		case depth == 0 && !t.Is("("):
			return nil, tokens[0].Start + len(tokens[0].Text)
		case t.Is("(", "[", "{"):
			if depth++; depth == 1 {
				start = t.Start + 1
			}
		case depth == 1 && t.Is(",", ")"):
			if arg := strings.TrimSpace(line[start:t.Start]); arg != "" {
				args = append(args, arg)
			}
			if start = t.Start + 1; t.Is(")") {
				return args, start
			}
		case t.Is(")", "]", "}"):
			depth--
		}
	}
	return nil, tokens[0].Start + len(tokens[0].Text)
}
