package delta

import (
	"cmp"
	"slices"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A Signature is a function that must be called differently.
type Signature struct {
	Old, New Symbol
	Was, Now []lang.Param
	// From holds, for each parameter, its index among the old ones, or -1 if it is new.
	From []int
	// Async is true if the function has become so.
	Async bool
	// Fails, if it can fail now and could not before, is the function that declares how.
	Fails *tree.Node
	// Unfails is true if it could fail before, and cannot now.
	Unfails bool
	// WasResult and NowResult are the result's type as it is written.
	WasResult, NowResult string
}

// Retyped reports whether a parameter has another type.
func (s Signature) Retyped() bool {
	for i, from := range s.From {
		if from >= 0 && s.Was[from].Type != "" && s.Was[from].Type != s.Now[i].Type {
			return true
		}
	}
	return false
}

// Callee returns the name by which the function is called.
func (s Signature) Callee() string {
	if s.New.IsConstructor() {
		return s.New.Owner
	}
	return s.New.Name
}

// Rearranged reports whether the arguments of a call may have to change.
func (s Signature) Rearranged() bool {
	for i, p := range s.Now {
		if from := s.From[i]; from >= 0 && (s.Was[from].Optional && !p.Optional && !p.Rest || p.ByName && !s.Was[from].ByName) {
			return true
		}
		if s.From[i] != i && (s.From[i] >= 0 || !p.Optional && !p.Rest) ||
			s.From[i] >= 0 && p.Name != s.Was[s.From[i]].Name && s.New.File.Pack.Follow.Keyword != "" {
			return true
		}
	}
	return len(s.Now) < len(s.Was) || slices.Contains(s.From[:min(len(s.Was), len(s.From))], -1)
}

// Function returns the function that a declaration has or is.
func Function(declaration *tree.Node) *tree.Node {
	if value := declaration.Child("value", "right"); lang.ParamList(value) != nil {
		return value
	}
	return declaration
}

// resigned records how a function's signature differs, if it does.
func (d *Delta) resigned(old, now Symbol) {
	was, is := lang.ParamList(old.Node), lang.ParamList(now.Node)
	if was == nil || is == nil || old.Node.Text() == now.Node.Text() {
		return
	}
	s := Signature{Old: old, New: now, Was: old.File.Params(was), Now: now.File.Params(is)}
	s.From = origins(s.Was, s.Now)
	s.Async = lang.IsAsync(Function(now.Node)) && !lang.IsAsync(Function(old.Node))
	if fails := now.File.Pack.Follow.Fails; fails != nil && fails(now.Node) && !fails(old.Node) {
		s.Fails = now.Node
	} else if fails != nil {
		s.Unfails = fails(old.Node) && !fails(now.Node)
	}
	if result := lang.ResultOf(old.Node); result != nil || !now.File.Pack.Names.Dynamic {
		s.WasResult, s.NowResult = result.Text(), lang.ResultOf(now.Node).Text()
	}
	// A header and its source tell the same.
	told := slices.ContainsFunc(d.Signatures, func(other Signature) bool { return other.New.same(now) && slices.Equal(other.From, s.From) })
	if (s.Async || s.Fails != nil || s.Rearranged() || s.Retyped() || s.WasResult != s.NowResult) && !told {
		d.Signatures = append(d.Signatures, s)
	}
}

// origins matches parameters by name. Of the rest, one is the same as an old
// one if it has its type and stands in its place between the others.
func origins(was, now []lang.Param) []int {
	from := make([]int, len(now))
	for i, p := range now {
		from[i] = slices.IndexFunc(was, func(old lang.Param) bool { return old.Name == p.Name && p.Name != "" && p.Name != "_" })
	}
	for i, p := range now {
		at := 0
		for _, earlier := range from[:i] {
			at = max(at, earlier+1)
		}
		for ; from[i] < 0 && at < len(was) && !slices.Contains(from, at); at++ {
			named := slices.ContainsFunc(Words(p.Name), func(w string) bool { return slices.Contains(Words(was[at].Name), w) })
			if was[at].Type == p.Type && (len(was) == len(now) || named || cmp.Or(p.Name, p.Type) == p.Type || p.Type != "") {
				from[i] = at
			}
		}
	}
	return from
}
