package syntax

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A use is a name that is called with so many arguments, or not called.
type use struct {
	name      string
	member    bool
	arguments int
}

const notCalled = -1

// A usage is how some code uses and declares its names.
type usage struct {
	uses       map[use]int
	signatures map[string][]func() []lang.Param
}

func newUsage() usage { return usage{map[use]int{}, map[string][]func() []lang.Param{}} }

func (u usage) read(f *lang.File) {
	for n := range f.Root.All(f.Pack.Kinds.Identifier...) {
		if list := lang.ParamList(n.Parent); list != nil && n.Parent.Child("name", "declarator") == n {
			u.signatures[n.Text()] = append(u.signatures[n.Text()], func() []lang.Param { return f.Params(list) })
		} else if call := f.CallOf(n); call != nil {
			u.uses[use{n.Text(), lang.IsMember(n), countArguments(f, call)}]++
		} else if n.Enclosing(f.Pack.Kinds.Import...) == nil {
			u.uses[use{n.Text(), lang.IsMember(n), notCalled}]++
		}
	}
}

func countArguments(f *lang.File, call *tree.Node) int {
	return items(f.Pack.Syntax.Lexicon.Code(strings.TrimPrefix(lang.Arguments(call).Text(), "(")))
}

// weighUses adds to each reading the cost of the uses in which it differs from the others.
func (s *search) weighUses(ctx context.Context, readings []reading) {
	own := make([]usage, len(readings))
	for i, r := range readings {
		own[i] = newUsage()
		own[i].read(r.file)
	}
	shared := maps.Clone(own[0].uses)
	for _, other := range own[1:] {
		for u, count := range shared {
			shared[u] = min(count, other.uses[u])
		}
	}
	known := usage{maps.Clone(shared), own[0].signatures}
	for file, src := range nearest(s.problem.Project, s.pack, s.file) {
		if ctx.Err() == nil {
			known.read(s.pack.Parse(file, src))
		}
	}
	for i := range readings {
		for u, count := range own[i].uses {
			if count > shared[u] {
				readings[i].clues[byUse] += known.oddity(u, &s.pack.Syntax)
			}
		}
	}
}

// oddity is the cost in nats of a use, beside the name's others.
func (u usage) oddity(this use, syntax *lang.Syntax) float64 {
	if u.uses[this] > 0 {
		return 0
	}
	signatures, unary := u.signatures[this.name], !this.member && slices.Contains(syntax.Unary, this.name)
	takes := func(params func() []lang.Param) bool { return fits(params(), this.arguments) }
	switch {
	case slices.ContainsFunc(signatures, takes), signatures == nil && unary && this.arguments == 1:
		return 0
	case signatures == nil && unary && this.arguments == notCalled:
		return decisive
	case signatures == nil && !unary, this.arguments == notCalled: // a function may be passed as a value
	case this.member: // it may be another type's method
		return decisive
	default:
		return implausible
	}
	times, ways := 0, 0
	for other, count := range u.uses {
		if other.name == this.name && other.member == this.member && count > 0 {
			times, ways = times+count, ways+1
		}
	}
	switch {
	case ways == 0:
		return 0
	case times == u.uses[use{this.name, this.member, notCalled}] && signatures == nil: // it is a variable
		return implausible
	case ways > 1 && this.arguments != notCalled: // it takes what it is given
		return 1
	}
	return 3.5 + math.Log(float64(times))
}

func fits(params []lang.Param, arguments int) bool {
	least, most := 0, len(params)
	for _, p := range params {
		if p.Rest {
			most = math.MaxInt
		} else if !p.Optional {
			least++
		}
	}
	return least <= arguments && arguments <= most
}
