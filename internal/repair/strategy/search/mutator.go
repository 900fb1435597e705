package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/trial"
)

// maxLines is how many of the suspects get every kind of edit. The rest get only the everyday ones.
const maxLines = 120

// maxWidth is the length in bytes of the longest line that is edited. A longer one is data, and each edit would read all of it.
const maxWidth = 1000

// An edit is a candidate.
type edit struct {
	file  *lang.File // nil if it edits several
	patch patch.Patch
	rule  string
	why   string // completes "The tests pass with …"
	// cost is about the negative logarithm of its chance, of which doubt is owed to its line.
	// frailty is what it has gained for failing on inputs where a rival answers.
	cost, doubt, frailty float64
	takesBack            bool

	result  trial.Result
	further bool              // it fails, and later than the code does without it
	values  map[string]string // what it gives for the nearby inputs
}

// A mutator proposes the edits of one file.
type mutator struct {
	*lang.File
	lang.Search
	kinds  lang.Kinds
	doubts map[int]float64 // by line
	prime  map[int]bool    // the lines that get every kind of edit
	// strings holds the literals of the tests.
	strings  []string
	grams    map[[3]string]int
	scopes   map[*tree.Node]*scope
	passages map[[2]int]*passage // by their start and end

	line  int    // of the node at hand
	rule  string // at work
	scope *scope
	edits []*edit
	seen  map[string]*edit
}

// propose returns the edits of the suspect lines, the likeliest first.
func (s *search) propose(project *source.Project, suspects []locate.Suspect) (edits []*edit) {
	mutators := map[string]*mutator{}
	for i, suspect := range suspects {
		if s.ctx.Err() != nil {
			return nil
		}
		if mutators[suspect.File] == nil {
			mutators[suspect.File] = s.newMutator(s.Packs.Parse(project, suspect.File))
		}
		m := mutators[suspect.File]
		if start, end := m.LineRange(suspect.Line.Line); end-start > maxWidth {
			continue
		}
		// Far down a long list the score says little, and the place in the list more.
		m.doubts[suspect.Line.Line] = min(2.5*math.Log(suspects[0].Score/suspect.Score), reliable(len(suspects), i))
		m.prime[suspect.Line.Line] = i < maxLines && !s.derailed
	}
	for _, m := range mutators {
		s.takingBack(project, m)
		m.run(s.ctx)
		edits = append(edits, m.edits...)
	}
	slices.SortStableFunc(edits, func(a, b *edit) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.file.Path, b.file.Path))
	})
	return edits
}

// reliable returns the most doubt that a suspect is due for its place among so many.
func reliable(suspects, place int) float64 {
	if suspects <= maxLines {
		return math.Inf(1)
	}
	return 0.5 * math.Log(float64(1+place))
}

func (s *search) newMutator(f *lang.File) *mutator {
	m := &mutator{
		File: f, Search: f.Pack.Search, kinds: f.Pack.Kinds, doubts: map[int]float64{}, prime: map[int]bool{},
		scopes: map[*tree.Node]*scope{}, passages: map[[2]int]*passage{}, seen: map[string]*edit{},
	}
	m.grams = trigrams(m.tokens(string(f.Src)))
	for _, file := range s.tests.Files[:min(len(s.tests.Files), 3)] {
		for n := range s.Parse(file).Root.All(m.kinds.String...) {
			if !slices.Contains(m.strings, n.Text()) && len(m.strings) < 500 {
				m.strings = append(m.strings, n.Text())
			}
		}
	}
	return m
}

func (m *mutator) tokens(text string) (tokens []string) {
	for _, t := range m.Pack.Syntax.Lexicon.Code(text) {
		tokens = append(tokens, t.Text)
	}
	return tokens
}

// isComputed reports whether a node is code that an edit may change.
func (m *mutator) isComputed(n *tree.Node) bool {
	static := n.Enclosing(m.Nodes.Static...)
	isDefault := func(param *tree.Node) bool { return lang.DefaultOf(param).Contains(n) }
	return n.Named && n != m.Root && !n.IsComment() && !n.Up().Is(m.kinds.String...) && n.Enclosing(m.kinds.Throw...) == nil &&
		(static == nil || static.Field == "parameters" && slices.ContainsFunc(static.Parts(), isDefault))
}

func (m *mutator) run(ctx context.Context) {
	line, at := 1, 0
	for n := range m.Root.All() {
		if ctx.Err() != nil {
			return
		}
		line, at = line+strings.Count(string(m.Src[at:n.Start]), "\n"), n.Start
		if _, suspect := m.doubts[line]; !suspect || !m.isComputed(n) {
			continue
		}
		// An assertion may share its line with other code.
		if m.Pack.Tests.Assertion.MatchString(m.Statement(n).Text()) {
			continue
		}
		m.line, m.scope = line, m.scopeOf(n)
		for _, t := range templates {
			if t.everyday || m.prime[line] {
				m.rule = t.name
				t.propose(m, n)
			}
		}
	}
}

// add proposes a patch, unless it changes nothing or is known at a lower cost.
func (m *mutator) add(cost float64, why string, edits ...patch.Edit) bool {
	start, end := len(m.Src), 0
	for _, e := range edits {
		start, end = min(start, e.Start), max(end, e.End)
	}
	if start < 0 || len(edits) == 0 || cost > farFetched {
		return false
	}
	start, _ = source.LineAt(m.Src, start)
	_, last := source.LineAt(m.Src, max(end-1, start))
	end = max(end, last)
	moved := slices.Clone(edits)
	for i := range moved {
		moved[i].Start, moved[i].End = moved[i].Start-start, moved[i].End-start
	}
	text, err := patch.Patch(moved).Apply(m.Path, m.Src[start:end])
	was := m.passage(start, end)
	old, now := was.tokens, m.tokens(string(text))
	key := fmt.Sprint(start, end-len(strings.TrimRight(string(m.Src[start:end]), "\r\n")) > start, now)
	if m.Pack.Syntax.Offside && slices.Equal(old, now) {
		key += string(text)
	}
	if err != nil || slices.Equal(old, now) && (!m.Pack.Syntax.Offside || string(text) == string(m.Src[start:end])) {
		return false
	}
	doubt, suspect := m.doubts[m.line]
	if !suspect {
		doubt = 4
	}
	// Of two like places, the later is more often a copy that was not adjusted.
	cost -= 1e-3 * float64(edits[0].Start) / float64(len(m.Src))
	cost += doubt + m.oddness(was, now)
	e := &edit{file: m.File, rule: m.rule, patch: edits, why: fmt.Sprintf("%s (%s:%d)", why, m.Path, m.line), cost: cost, doubt: doubt}
	if known := m.seen[key]; known != nil {
		if e.takesBack = known.takesBack; e.cost < known.cost {
			*known = *e
		}
		return false
	}
	m.seen[key], m.edits = e, append(m.edits, e)
	return true
}

// put proposes a text in place of a node, and in place of all its likes in the function.
func (m *mutator) put(cost float64, n *tree.Node, text string) {
	why := "`" + brief(text) + "` for `" + brief(n.Text()) + "`"
	if !n.Named || len(n.Children) == 0 && n.Parent.End-n.Parent.Start < 60 {
		whole := n.Parent.Text()
		why = "`" + brief(whole[:n.Start-n.Parent.Start]+text+whole[n.End-n.Parent.Start:]) + "` for `" + brief(whole) + "`"
	}
	m.add(cost, why, m.Replace(n, "%s", text))
	likes := m.scope.likes[n.Kind+n.Text()]
	if len(likes) > 1 && len(likes) <= 5 && likes[0] == n && cost < 4.5 && !n.Is(m.kinds.Identifier...) {
		var edits patch.Patch
		for _, like := range likes {
			edits = edits.With(m.Replace(like, "%s", text))
		}
		m.add(cost+1.5, "`"+brief(text)+"` for each `"+brief(n.Text())+"`", edits...)
	}
}

// swap proposes that two nodes change places.
func (m *mutator) swap(cost float64, a, b *tree.Node) {
	if a != nil && b != nil && a.End <= b.Start {
		why := "`" + brief(a.Text()) + "` and `" + brief(b.Text()) + "` swapped"
		m.add(cost, why, m.Replace(a, "%s", b.Text()), m.Replace(b, "%s", a.Text()))
	}
}

func brief(code string) string {
	if runes := []rune(strings.Join(strings.Fields(code), " ")); len(runes) > 60 {
		return string(runes[:59]) + "…"
	}
	return strings.Join(strings.Fields(code), " ")
}
