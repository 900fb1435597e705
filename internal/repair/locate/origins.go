package locate

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

const (
	// used is how much of a line's score goes to a constant or a default that it names. No test runs such a line.
	used = 0.85
	// stored is how much goes to an assignment that the failing test has run.
	stored = 0.6
	// maxUsers is how many lines pass their scores on.
	maxUsers = 600
)

// An origin is code that gives a name its value.
type origin struct {
	file  string
	node  *tree.Node
	share float64
	// scope is the function to which the name belongs, if it does.
	scope *tree.Node
}

// throughOrigins passes the scores of the most suspect lines on to where their values come from, and from there once more.
func (x *index) throughOrigins(scores map[Line]float64) {
	if len(scores) == 0 {
		return
	}
	origins := x.origins(scores)
	for range 2 {
		users := slices.SortedFunc(maps.Keys(scores), func(a, b Line) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.File, b.File), a.Line-b.Line)
		})
		for _, user := range users[:min(len(users), maxUsers)] {
			start, end := x.parse(user.File).LineRange(user.Line)
			for _, t := range x.tokens(user) {
				for _, o := range origins[t.Text] {
					if o.scope != nil && (o.file != user.File || end < o.scope.Start || o.scope.End < start) {
						continue
					}
					// A long table says less of each of its lines.
					first, lines := o.node.Line(), 1+strings.Count(o.node.Text(), "\n")
					for line := first; line < first+lines; line++ {
						at := Line{o.file, line}
						scores[at] = max(scores[at], o.share*scores[user]/math.Pow(float64(lines), 0.2))
					}
				}
			}
		}
	}
}

// origins returns the constants and tables of the source, the defaults of parameters, and the assignments that have run.
func (x *index) origins(ran map[Line]float64) map[string][]origin {
	origins, running := map[string][]origin{}, map[string]bool{}
	for at := range ran {
		running[at.File] = true
	}
	for _, file := range x.markable() {
		if x.isTest(file) || x.parse(file) == nil {
			continue
		}
		f, kinds := x.parse(file), x.Pack.Kinds
		for _, s := range delta.Symbols(f) {
			if !s.Local && !s.IsType() && s.Node.First(kinds.Function...) == nil && f.Function(s.Node) == nil && hasValue(s) {
				origins[s.Name] = append(origins[s.Name], origin{file: file, node: s.Node, share: used})
			}
		}
		if !running[file] {
			continue
		}
		for function := range f.Root.All(kinds.Function...) {
			for _, param := range lang.ParamList(function).Parts() {
				if value := lang.DefaultOf(param); value != nil {
					name := param.First(kinds.Identifier...).Text()
					origins[name] = append(origins[name], origin{file, value, used, function})
				}
			}
		}
		for n := range f.Root.All(kinds.Assignment...) {
			if field := n.Child("left").First(kinds.Member...).Child(kinds.Property); field != nil && ran[Line{file, n.Line()}] > 0 {
				origins[field.Text()] = append(origins[field.Text()], origin{file: file, node: n, share: stored})
			}
		}
	}
	return origins
}

// hasValue tells a constant from a field or a variable that is only declared.
func hasValue(s delta.Symbol) bool {
	return strings.Contains(s.Node.Text(), "=") || s.Node.Child("value") != nil
}
