package syntax

import (
	"iter"
	"math"
	"slices"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// maxTraining is how many bytes of the project's other files a model learns from.
const maxTraining = 150 << 10

// A model says how likely a sequence of tokens is in the project's own code.
// It predicts a token's class, and then which word a word is, each from ever
// longer contexts.
type model struct {
	keywords, library map[string]bool
	counts            map[gram]int
}

// A gram is what follows a context. With an empty next, it stands for the context itself.
type gram struct {
	order      uint8
	a, b, next string
}

// A symbol is a token, or the end of a line, as a model sees it.
type symbol struct{ class, text string }

const word = "<word>"

var newline = symbol{"\n", "\n"}

// newModel learns from the files nearest to the one at hand.
func newModel(project *source.Project, pack *lang.Pack, file string) *model {
	m := &model{keywords: set(pack.Syntax.Keywords), library: set(pack.Names.Builtins, pack.Names.Members), counts: map[gram]int{}}
	for _, src := range nearest(project, pack, file) {
		m.learn(m.symbols(pack.Syntax.Lexicon.Code(string(src))), 1)
	}
	return m
}

// nearest yields as many of a file's neighbours as are worth learning from.
func nearest(project *source.Project, pack *lang.Pack, file string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		size := 0
		for _, other := range pack.Neighbours(project, file) {
			src := project.Read(other)
			if size += len(src); size > maxTraining || !yield(other, src) {
				return
			}
		}
	}
}

func set(lists ...[]string) map[string]bool {
	members := map[string]bool{}
	for _, item := range slices.Concat(lists...) {
		members[item] = true
	}
	return members
}

func (m *model) symbols(tokens []lex.Token) []symbol {
	list := make([]symbol, 0, len(tokens)+4)
	for _, t := range tokens {
		if t.First() {
			list = append(list, newline)
		}
		switch {
		case t.Kind == lex.Word && !m.keywords[t.Text], t.Kind == lex.Number && !lex.IsNumber(t.Text):
			list = append(list, symbol{word, t.Text})
		case t.Kind == lex.Number:
			list = append(list, symbol{"0", "0"})
		case t.Kind == lex.String || t.Kind == lex.Unclosed:
			list = append(list, symbol{`"`, `"`})
		default:
			list = append(list, symbol{t.Text, t.Text})
		}
	}
	return list
}

// contexts returns those of a symbol's class, then those of its word, the shortest first.
func contexts(a, b symbol) [8]gram {
	return [8]gram{
		{order: 0}, {order: 1, b: b.class}, {order: 2, a: a.class, b: b.class}, {order: 3, b: b.text}, {order: 4, a: a.text, b: b.text},
		{order: 5}, {order: 6, b: b.text}, {order: 7, a: a.text, b: b.text},
	}
}

const firstOfWord = 5

// learn counts each symbol from the third on. A weight of -1 forgets them.
func (m *model) learn(list []symbol, weight int) {
	for i := 2; i < len(list); i++ {
		for _, g := range contexts(list[i-2], list[i-1]) {
			if g.order >= firstOfWord && list[i].class != word {
				break
			}
			m.counts[g] += weight
			if g.next = list[i].class; g.order >= firstOfWord {
				g.next = list[i].text
			}
			m.counts[g] += weight
		}
	}
}

// surprise returns the cost in nats of each symbol from the third on.
func (m *model) surprise(list []symbol) (nats float64) {
	for i := 2; i < len(list); i++ {
		grams := contexts(list[i-2], list[i-1])
		nats -= math.Log(m.chance(grams[:firstOfWord], list[i].class, 1.0/40))
		if text := list[i].text; list[i].class == word {
			unseen := math.Exp(-4 - 1.2*float64(min(len(text), 20)))
			if m.library[text] {
				unseen = 0.02
			}
			nats -= math.Log(m.chance(grams[firstOfWord:], text, unseen))
		}
	}
	return nats
}

// chance lets each longer context correct the shorter one, as far as it has been seen.
func (m *model) chance(grams []gram, next string, p float64) float64 {
	for _, g := range grams {
		seen := float64(m.counts[g])
		g.next = next
		trust := 4 + seen/3
		p = (float64(m.counts[g]) + trust*p) / (seen + trust)
	}
	return p
}

// knows reports whether a word is the language's, or stands on a line that has been learned.
func (m *model) knows(text string) bool {
	return m.keywords[text] || m.library[text] || lex.IsNumber(text) || m.counts[gram{order: firstOfWord, next: text}] > 0
}
