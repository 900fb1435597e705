package change

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxLiterals is how many literals that have the old value are tried.
const maxLiterals = 3

// expectations returns the edits that each put one side of a failed comparison where the test has written the other.
func expectations(s *lang.ErrorSite, pairs [][2]string) (edits []patch.Patch) {
	if compares := s.Pack.Tests.Compares; compares != nil && pairs == nil {
		pairs = compares(s.Error.Message + "\n" + s.Error.Detail)
	}
	for _, n := range nearestFirst(s) {
		for _, pair := range pairs {
			for i := range pair {
				if e := reexpect(s.File, n, pair[i], pair[1-i]); e != nil && len(edits) < maxLiterals {
					edits = append(edits, e)
				}
			}
		}
	}
	return edits
}

var (
	comparing = regexp.MustCompile(`(?i)equals?$|_eq$|^(is|toBe|eql)$`)
	shown     = regexp.MustCompile(`(darn-value-\d+) (\S*)`)
)

// compared returns the two sides of the comparison at an error, or nil.
func compared(s *lang.ErrorSite) []*tree.Node {
	for n := range s.Statement(s.Node()).All() {
		callee, arguments := n.Child("function"), n.Child("arguments").Parts()
		switch {
		case n.Is(role.Comparison) && len(n.Parts()) == 2 && n.Children[1].Is("==", "==="):
			return n.Parts()
		case !comparing.MatchString(cmp.Or(callee.Child(s.Pack.Kinds.Property), callee).Text()):
		case len(arguments) >= 2:
			return arguments[:2]
		case len(arguments) == 1 && callee.First(role.Arguments).Part(0) != nil:
			return []*tree.Node{callee.First(role.Arguments).Part(0), arguments[0]}
		}
	}
	return nil
}

// newExpectations returns the expectations of each failure that has any.
func newExpectations(ctx context.Context, p *strategy.Problem, failures ...diag.Diagnostic) (each [][]patch.Patch) {
	var sites []*lang.ErrorSite
	for _, d := range failures {
		d.Place = objection.TestPlace(p.Packs, p.Project, d)
		if s := p.ErrorSite(d); s != nil {
			sites = append(sites, s)
		}
	}
	pairs := shownValues(ctx, p, sites)
	for _, s := range sites {
		if edits := expectations(s, pairs[label(s)]); edits != nil {
			each = append(each, edits)
		}
	}
	return each
}

// label is what a site's values are printed after. The rows of a table share theirs.
func label(s *lang.ErrorSite) string { return fmt.Sprint("darn-value-", s.Error.Line) }

// shownValues runs the tests with comparisons that print both their sides, since a runner cuts long values short or
// prints none. It returns the pairs that differ, by label.
func shownValues(ctx context.Context, p *strategy.Problem, sites []*lang.ErrorSite) map[string][][2]string {
	var probes patch.Patch
	for _, s := range sites {
		for _, side := range compared(s) {
			if show := s.Pack.Tests.Show; show != "" {
				needs := patch.Insert(s.Path, s.Root.Children[0].Start, s.Pack.Tests.ShowNeeds)
				probes = probes.With(needs, s.Replace(side, show, side.Text(), label(s)))
			}
		}
	}
	probed, err := p.Project.Apply(probes)
	if err != nil || probes == nil {
		return nil
	}
	run, err := p.Run(ctx, probed.VouchedAs(p.Project))
	if err != nil {
		return nil
	}
	pairs, sides := map[string][][2]string{}, map[string][]string{}
	for _, m := range shown.FindAllStringSubmatch(run.Output, -1) {
		value, _ := url.PathUnescape(m[2]) // one that was cut short matches nothing
		if sides[m[1]] = append(sides[m[1]], value); len(sides[m[1]]) == 2 {
			if pair := [2]string(sides[m[1]]); pair[0] != pair[1] {
				pairs[m[1]] = append(pairs[m[1]], pair)
			}
			delete(sides, m[1])
		}
	}
	return pairs
}

// nearestFirst returns the nodes that may be the expected value: those of the failing statement, then the last of
// each row of a table, with the row that the failure names first.
func nearestFirst(s *lang.ErrorSite) []*tree.Node {
	statement, function := s.Statement(s.Node()), s.Function(s.Node())
	told := s.Error.Test + " " + strings.ReplaceAll(s.Error.Test, "_", " ") + " " + s.Error.Message
	distance := func(n *tree.Node) int {
		if statement.Contains(n) {
			return -1000
		}
		named := 0
		for _, other := range cmp.Or(n.Parent.Enclosing(role.Table, role.Tuple, role.List), n).Tokens() {
			if other = strings.Trim(other, `"'`); other != "" && lex.IsWord(rune(other[0])) && hasWord(told, other) {
				named++
			}
		}
		if function.Contains(n) {
			named++
		}
		return -named
	}
	nodes := slices.DeleteFunc(slices.Collect(s.Root.All()), func(n *tree.Node) bool {
		return !n.Named || n.Parent == nil || n.End-n.Start > 2000 || len(n.Parent.Children) == 1 ||
			n.Parent.Enclosing(s.Pack.Kinds.String...) != nil ||
			!s.InTest(n) && !statement.Contains(n)
	})
	distances := make(map[*tree.Node]int, len(nodes))
	for _, n := range nodes {
		distances[n] = distance(n)
	}
	slices.Reverse(nodes)
	slices.SortStableFunc(nodes, func(a, b *tree.Node) int { return distances[a] - distances[b] })
	return nodes
}

// reexpect returns the edits that make a literal with one printed value have another, or nil if it has not the first.
func reexpect(f *lang.File, n *tree.Node, old, now string) (edits patch.Patch) {
	tokens := func(text string) []lex.Token {
		all := f.Pack.Syntax.Lexicon.Code(text)
		for i := len(all) - 2; i >= 0; i-- {
			if all[i].Is(",") && all[i+1].Is("]", "}", ")") {
				all = slices.Delete(all, i, i+1)
			}
		}
		return all
	}
	written, was, is := tokens(n.Text()), tokens(old), tokens(now)
	if n.Is(f.Pack.Kinds.String...) && len(written) == 1 && content(n.Text()) == old {
		return patch.Patch{f.Replace(n, "%s", strconv.Quote(now))} // it was printed without quotes
	}
	if len(was) == 0 || !slices.EqualFunc(written, was, func(a, b lex.Token) bool { return content(a.Text) == content(b.Text) }) {
		return nil
	}
	if len(is) != len(was) {
		return patch.Patch{f.Replace(n, "%s", now)}
	}
	// Only the tokens that differ are edited, so the layout stays.
	for i, t := range written {
		text := is[i].Text
		if inner := content(text); t.Kind == lex.String && is[i].Kind == lex.String && strings.ContainsAny(t.Text[:1], `"'`) &&
			!strings.ContainsAny(text[1:len(text)-1], `"'\`) {
			text = t.Text[:1] + inner + t.Text[:1]
		}
		if content(text) != content(t.Text) {
			edits = append(edits, patch.Edit{File: f.Path, Start: n.Start + t.Start, End: n.Start + t.Start + len(t.Text), Text: text})
		}
	}
	return edits
}

// content returns what a string literal holds, and any other token as it is.
func content(token string) string {
	if len(token) < 2 || token[0] != token[len(token)-1] || !strings.ContainsAny(token[:1], "\"'`") {
		return token
	}
	inner := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`).Replace(token[1 : len(token)-1])
	if text, err := strconv.Unquote(`"` + inner + `"`); err == nil && token[0] != '`' {
		return text
	}
	return token[1 : len(token)-1]
}
