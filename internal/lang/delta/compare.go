package delta

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// versions is a file before and after.
type versions struct{ old, now *lang.File }

// compare records what has happened within one file. It returns the symbols
// that are gone from it and those that are new in it, for which it has no account.
func (d *Delta) compare(v versions) (gone, fresh []Symbol) {
	olds, nows := Symbols(v.old), Symbols(v.now)
	hunks := patch.Change{Old: v.old.Src, New: v.now.Src}.Edits()
	owners := map[string]string{} // the new names of those that are renamed
	// Owners are settled before what they own.
	isTopLevel, isLocal := func(s Symbol) bool { return s.Owner == "" }, func(s Symbol) bool { return s.Local }
	for _, inTurn := range []func(Symbol) bool{isTopLevel, Symbol.IsMember, isLocal} {
		found := slices.DeleteFunc(slices.Clone(nows), func(s Symbol) bool { return !inTurn(s) })
		unpaired, before := byIdentity(found), byIdentity(olds)
		var lost []Symbol
		paired, kept := map[*tree.Node]bool{}, map[identity]bool{}
		for _, old := range olds {
			if !inTurn(old) {
				continue
			}
			if old.IsConstructor() && old.Name == old.Owner {
				old.Name = cmp.Or(owners[old.Name], old.Name)
			}
			old.Owner = cmp.Or(owners[old.Owner], old.Owner)
			id := old.identity()
			namesakes := unpaired[id]
			at := twinOf(old, namesakes, before[id])
			if at < 0 {
				lost = append(lost, old)
				continue
			}
			d.resigned(old, namesakes[at])
			paired[namesakes[at].At], kept[id] = true, true
			copy(namesakes[1:], namesakes[:at])
			unpaired[id] = namesakes[1:]
		}
		// A variable that is assigned twice is still there while one of the two is.
		isKept := func(s Symbol) bool { return kept[s.identity()] && lang.ParamList(s.Node) == nil }
		lost, found = slices.DeleteFunc(lost, isKept), slices.DeleteFunc(found, func(s Symbol) bool { return paired[s.At] || isKept(s) })
		for _, r := range pairUp(lost, found, func(old, now Symbol) float64 { return renamed(old, now, hunks) }) {
			lost = slices.DeleteFunc(lost, func(s Symbol) bool { return s.At == r.Old.At })
			found = slices.DeleteFunc(found, func(s Symbol) bool { return s.At == r.New.At })
			owners[r.Old.Name], owners[r.Old.Owner+"."+r.Old.Name] = r.New.Name, r.New.Owner+"."+r.New.Name
			d.rename(r)
		}
		gone, fresh = append(gone, slices.DeleteFunc(lost, isLocal)...), append(fresh, slices.DeleteFunc(found, isLocal)...)
	}
	return gone, fresh
}

func byIdentity(symbols []Symbol) map[identity][]Symbol {
	groups := map[identity][]Symbol{}
	for _, s := range symbols {
		groups[s.identity()] = append(groups[s.identity()], s)
	}
	return groups
}

// twinOf returns the index of the one among its namesakes that an old symbol still is, or -1. Of
// overloads, one whose parameters are as they were comes first.
func twinOf(old Symbol, found, olds []Symbol) int {
	params := func(s Symbol) string { return strings.Join(lang.ParamList(s.Node).Tokens(), " ") }
	if at := slices.IndexFunc(found, func(s Symbol) bool { return s.Local || params(s) == params(old) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(found, func(s Symbol) bool {
		return !slices.ContainsFunc(olds, func(other Symbol) bool { return params(other) == params(s) })
	})
}

// maxPairs is how many pairs of symbols are scored. A larger change is a rewrite, in which none are paired.
const maxPairs = 250_000

// pairUp pairs symbols by a score, the best first. Equals pair up in their order.
func pairUp(lost, found []Symbol, score func(old, now Symbol) float64) (pairs []Rename) {
	type scored struct {
		Rename
		score float64
	}
	if len(lost)*len(found) > maxPairs {
		return nil
	}
	var all []scored
	for _, old := range lost {
		for _, now := range found {
			if s := score(old, now); s > 0 {
				all = append(all, scored{Rename{Old: old, New: now}, s})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, p := range all {
		if !slices.ContainsFunc(pairs, func(r Rename) bool { return r.Old.At == p.Old.At || r.New.At == p.New.At }) {
			pairs = append(pairs, p.Rename)
		}
	}
	return pairs
}

// substantial is the number of tokens from which a declaration is known by its content alone.
const substantial = 12

// renamed scores the reading that one symbol has become another. It is 0 where that is far-fetched.
func renamed(old, now Symbol, hunks patch.Patch) float64 {
	isFunction := lang.ParamList(old.Node) != nil
	if old.Owner != now.Owner || old.Name == now.Name || old.IsType() != now.IsType() || isFunction != (lang.ParamList(now.Node) != nil) {
		return 0
	}
	a, b := old.shape(), now.shape()
	like := likeness(a, b)
	// Punctuation is alike in any two.
	if x, y := content(a), content(b); len(x)+len(y) > 0 {
		like = (like + 2*likeness(x, y)) / 3
	}
	kin := likeness(Words(old.Name), Words(now.Name))
	inPlace, alone := replaces(old, now, hunks)
	switch {
	case inPlace && (like >= 0.75 || like >= 0.5 && (kin > 0 || alone && old.IsType() || len(a) >= 2*substantial)) &&
		(alone || kin > 0 || len(a) >= substantial):
		return 1 + like + kin/2
	case len(a) >= substantial && like >= 0.85-kin/4, like == 1 && kin > 0 && len(content(a)) > 1:
		return like + kin/2
	}
	return 0
}

func content(tokens []string) []string {
	return slices.DeleteFunc(slices.Clone(tokens), func(t string) bool { return len(t) <= 2 && strings.ContainsAny(t, "(){}[],;:.=") })
}

// replaces reports whether one hunk takes the old name out and puts the new one
// in, and whether it does so on the same one of its lines.
func replaces(old, now Symbol, hunks patch.Patch) (inPlace, sameLine bool) {
	shift := 0
	for _, h := range hunks {
		start := h.Start + shift
		shift += len(h.Text) - (h.End - h.Start)
		if h.Start <= old.At.Start && old.At.Start < h.End && start <= now.At.Start && now.At.Start < start+len(h.Text) {
			lines := func(src []byte) int { return bytes.Count(src, []byte("\n")) }
			above := lines(old.File.Src[h.Start:old.At.Start]) == lines(now.File.Src[start:now.At.Start])
			below := lines(old.File.Src[old.At.Start:h.End]) == lines(now.File.Src[now.At.Start:start+len(h.Text)])
			return true, above && below || (above || below) && position(old.Node) == position(now.Node) &&
				len(old.Node.Up().Parts()) == len(now.Node.Up().Parts())
		}
	}
	return false, false
}

func position(n *tree.Node) int { return slices.Index(n.Up().Parts(), n) }

var (
	word    = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	acronym = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

// Words returns the words of a name, in lower case.
func Words(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(word.FindAllString(acronym.ReplaceAllString(name, "$1 $2"), -1), " ")))
}

// rename records a pair, unless the new name is plainly a slip.
func (d *Delta) rename(r Rename) {
	if was, is, near := slip(r.Old.Name, r.New.Name); near && !d.knows(r, is, r.New.Name) {
		if r.Doubtful = true; r.Old.Local || d.knows(r, was, r.Old.Name) {
			return
		}
	}
	d.Renames = append(d.Renames, r)
	d.resigned(r.Old, r.New)
}

// slip returns the one word in which two names differ, if it differs as a mistyped one does.
func slip(old, now string) (was, is string, near bool) {
	a, b := Words(old), Words(now)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return a[i], b[i], spell.IsTypo(now, old)
		}
	}
	return "", "", false
}

var identifier = regexp.MustCompile(`\w+`)

// knows reports whether a word stands anywhere but in one name: in the file, or in the language's library.
func (d *Delta) knows(r Rename, word, except string) bool {
	names := r.New.File.Pack.Names
	known := slices.Concat(names.Builtins, names.Members, identifier.FindAllString(string(r.New.File.Src), -1))
	return slices.ContainsFunc(known, func(other string) bool { return other != except && slices.Contains(Words(other), word) })
}

// follow accounts for the symbols that have left their file.
func (d *Delta) follow(gone, fresh []Symbol) {
	moves := pairUp(gone, fresh, func(old, now Symbol) float64 {
		like := likeness(old.shape(), now.shape())
		switch {
		case old.File.Pack != now.File.Pack || old.IsMember() != now.IsMember() || old.IsType() != now.IsType():
		case old.Name == now.Name && (old.Owner == now.Owner || like >= 0.8 && len(old.shape()) >= substantial/2):
			return 1 + like
		case strings.EqualFold(old.Name, now.Name) && strings.EqualFold(old.Owner, now.Owner):
			return 0.5 + like // Go exports what moves to another package
		case old.Owner == now.Owner && len(gone) == 1 && len(fresh) == 1 && like == 1 && len(content(old.shape())) > 1:
			return like
		case old.Owner == now.Owner && len(old.shape()) >= substantial && likeness(content(old.shape()), content(now.shape())) >= 0.85:
			return like
		}
		return 0
	})
	for _, m := range moves {
		if strings.EqualFold(m.Old.Owner, m.New.Owner) {
			m.Old.Owner = m.New.Owner
		}
		if m.Old.Owner == "" && m.Old.File.Path != m.New.File.Path {
			d.Names = append(d.Names, lang.Moved{Name: m.New.Name, From: m.Old.File.Path, To: m.New.File.Path})
		}
		if m.Old.same(m.New) {
			d.resigned(m.Old, m.New)
		} else {
			d.rename(m)
		}
	}
	d.Removed = slices.DeleteFunc(gone, func(s Symbol) bool {
		return slices.ContainsFunc(moves, func(m Rename) bool { return m.Old.same(s) })
	})
	newTypes := map[string]bool{}
	for _, s := range fresh {
		newTypes[s.Name] = newTypes[s.Name] || s.IsType()
	}
	d.Added = slices.DeleteFunc(slices.Clone(fresh), func(s Symbol) bool {
		return !s.IsMember() && !s.Node.Is(role.Enumerator) || newTypes[s.Owner] ||
			slices.ContainsFunc(moves, func(m Rename) bool { return m.New.At == s.At })
	})
}
